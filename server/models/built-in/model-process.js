// The child process that runs the model. It is JavaScript so that Node starts it as it is, from source too.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Tokenizer } from '@huggingface/tokenizers';
import { env, InferenceSession, Tensor } from 'onnxruntime-web/wasm';

/** @import { ModelFile } from './model-files.ts' */
/** @import { Answer, Start } from './runner.ts' */

const WASM = 'ort-wasm-simd-threaded.wasm';
/** What sentence models are trained on. It also bounds how long a query waits behind one text. */
const MOST_TOKENS = 256;

/** @returns {Buffer} */
function runtime() {
  const built = join(import.meta.dirname, WASM);
  return readFileSync(existsSync(built) ? built : createRequire(import.meta.url).resolve(`onnxruntime-web/${WASM}`));
}

/**
 * @param {ModelFile} file
 * @returns {Buffer}
 */
function read({ path, pin }) {
  const bytes = readFileSync(path);
  if (pin && createHash('sha256').update(bytes).digest('hex') !== pin.sha256) throw new Error(`${path} is damaged`);
  return bytes;
}

/**
 * @param {ModelFile} file
 * @returns {{ model_max_length?: number }}
 */
function readObject(file) {
  /** @type {unknown} */
  const parsed = JSON.parse(read(file).toString());
  return parsed ?? {};
}

/**
 * @param {Tensor | undefined} tokens A vector for each token
 * @returns {number[]}
 */
function meanOf(tokens) {
  const [, count, size] = tokens?.dims ?? [];
  if (!(tokens?.data instanceof Float32Array) || !count || !size) throw new Error('it gives no vector for each token');
  const mean = new Float64Array(size);
  tokens.data.forEach((number, index) => {
    mean[index % size] = (mean[index % size] ?? 0) + number / count;
  });
  return [...mean];
}

/**
 * @param {Start} files
 * @returns {Promise<(text: string) => Promise<number[]>>}
 */
async function load(files) {
  const config = readObject(files.config);
  const tokenizer = new Tokenizer(readObject(files.tokenizer), config);
  const most = Math.min(config.model_max_length ?? MOST_TOKENS, MOST_TOKENS);
  // By default V8 optimises code that only loading runs, which doubles the start and adds 170 MB.
  setFlagsFromString('--wasm-tiering-budget=200000000');
  env.wasm.numThreads = 1;
  env.wasm.wasmBinary = runtime();
  const session = await InferenceSession.create(read(files.weights));

  // One text at a time: a quantised model scales by its whole input, so a batch would change each vector.
  return async (text) => {
    const all = tokenizer.encode(text).ids;
    const ids = all.length > most ? [...all.slice(0, most - 1), ...all.slice(-1)] : all;
    const inputs = session.inputNames.map((name) => {
      const values = name === 'input_ids' ? ids : ids.map(() => Number(name === 'attention_mask'));
      return /** @type {const} */ ([name, new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length])]);
    });
    const outputs = await session.run(Object.fromEntries(inputs));
    return meanOf(outputs.last_hidden_state ?? Object.values(outputs)[0]);
  };
}

/**
 * @param {Promise<Answer>} work
 * @returns {void}
 */
function answerWith(work) {
  void work
    .catch((/** @type {unknown} */ error) => ({ error: error instanceof Error ? error.message : String(error) }))
    .then((answer) => process.send?.(answer));
}

process.on('disconnect', () => process.exit());
// Ctrl-C reaches the whole process group, and the parent may live through it.
process.on('SIGINT', () => {});
process.once('message', (/** @type {Start} */ files) => {
  answerWith(
    load(files).then((embed) => {
      process.on('message', (/** @type {string} */ text) => answerWith(embed(text).then((vector) => ({ vector }))));
      return { ready: true };
    }),
  );
});
