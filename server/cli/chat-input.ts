import { createInterface } from 'node:readline';
import { Readable, Writable } from 'node:stream';
import { decoderFor } from '../../shared/text/decode-text.ts';
import { type Encodings, encodingOf } from '../importers/encodings.ts';
import { paint, plain } from './output.ts';

const BLOCK = '"""';

/** The terminal, for readline. What is typed during a reply must not be drawn into the middle of it. */
function echoUnless(isMuted: () => boolean): Writable {
  const echo = new Writable({
    write(chunk: Buffer, _encoding, done) {
      if (!isMuted()) process.stderr.write(chunk);
      done();
    },
  });
  return Object.defineProperty(echo, 'columns', { get: () => process.stderr.columns });
}

/** It is decoded as it comes, since a script may wait for each reply. */
async function* pipedText(encodings: Encodings): AsyncGenerator<string> {
  let decode: ReturnType<typeof decoderFor> | undefined;
  for await (const bytes of process.stdin as AsyncIterable<Buffer>) {
    decode ??= decoderFor(bytes, { file: 'stdin', encoding: encodingOf(bytes, 'stdin', encodings) });
    yield decode(bytes, false);
  }
  if (decode) yield decode(new Uint8Array(), true);
}

/**
 * What the person types or pipes in, a line or a block at a time. Ctrl-C calls `stop` and drops what was
 * typed ahead. With nothing to stop or drop, it ends the input.
 */
export async function* chatInputs(stop: () => void, encodings: Encodings): AsyncGenerator<string> {
  const isTyped = Boolean(process.stdin.isTTY);
  const waiting: { input: string; wasHidden: boolean }[] = [];
  let [isOpen, isBusy] = [true, false];
  let block: string[] | undefined;
  let failure: Error | undefined;
  let wake = (): void => {};
  const input = isTyped ? process.stdin : Readable.from(pipedText(encodings));
  const reader = createInterface({
    input,
    crlfDelay: Number.POSITIVE_INFINITY,
    ...(isTyped && { output: echoUnless(() => isBusy), terminal: Boolean(process.stderr.isTTY) }),
  });

  const queue = (text: string): void => {
    if (text.trim()) waiting.push({ input: text.trim(), wasHidden: isTyped && isBusy });
  };
  const onLine = (line: string): void => {
    if (line.trim() === BLOCK) {
      queue(block?.join('\n') ?? '');
      block = block ? undefined : [];
    } else if (block) block.push(line);
    else queue(line);
    wake();
  };
  const onClose = (): void => {
    queue(block?.join('\n') ?? '');
    isOpen = false;
    wake();
  };
  const interrupt = (): void => {
    if (isBusy) stop();
    else if (!isTyped || (!reader.line && !block)) reader.close();
    if (!isTyped) return;
    [waiting.length, block] = [0, undefined];
    if (isOpen && reader.terminal) for (const name of ['e', 'u']) reader.write(null, { ctrl: true, name });
    wake();
  };
  const onError = (error: Error): void => {
    [failure, block] = [error, undefined];
    reader.close();
  };
  // Closing the reader takes its listener off the input, which may still fail.
  for (const emitter of [reader, input]) emitter.on('error', onError);
  reader.on('line', onLine).on('close', onClose).on('SIGINT', interrupt);
  process.on('SIGINT', interrupt);

  try {
    for (let next = waiting.shift(); next || isOpen; next = waiting.shift()) {
      if (next) {
        if (next.wasHidden) process.stderr.write(`${paint('cyan', '> ')}${plain(next.input)}\n`);
        isBusy = true;
        yield next.input;
        isBusy = false;
      } else {
        reader.setPrompt(paint('cyan', block ? '... ' : '> '));
        if (isTyped) reader.prompt(true);
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    }
    if (failure) throw failure;
    if (isTyped) process.stderr.write('\n');
  } finally {
    process.off('SIGINT', interrupt);
    reader.close();
    // A pipe that is still open would keep the process alive.
    process.stdin.destroy();
  }
}
