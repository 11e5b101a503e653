import { z } from 'zod';
import { MemdeskError, messageOf } from '../../shared/errors.ts';
import { KEY_VARIABLE, LOCAL } from '../../shared/schemas/meaning.ts';
import { quoted, shorten } from '../../shared/text/text.ts';
import { request, TooLate, withoutKey } from '../net/request.ts';
import { PassingFailure, waitAskedFor } from '../net/retry.ts';
import { dimensionsOf } from '../store/indexes/vectors.ts';
import type { Store } from '../store/store.ts';
import { getSetting } from '../store/tables/settings.ts';
import { builtInModel, cannotRun, firstFault } from './built-in/model-files.ts';
import { type Patience, runModel, StillLoading } from './built-in/runner.ts';
import { errorIn } from './error-body.ts';
import { embeddedPart, unitVector } from './vectors.ts';

export interface Endpoint {
  url: string;
  model: string;
}

const LONGEST_WAIT_MS = 60_000;

/** How servers answer a text that is too long. So is a 500 that asks for no wait. Each has other causes too. */
const REFUSALS = [400, 413, 422];

/** The fault may lie with one of the texts, and not with the endpoint. */
export class InputRefused extends MemdeskError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super('unavailable', message);
  }
}

const replySchema = z.object({
  data: z.array(z.object({ index: z.int().optional(), embedding: z.array(z.number()).min(1) })),
});

/** `null` unless the built-in model is chosen, or both settings are set. Nothing is sent anywhere until then. */
export function endpointOf(store: Store): Endpoint | null {
  const url = getSetting(store, 'embeddings.url');
  if (url === LOCAL) return { url, model: builtInModel(getSetting(store, 'embeddings.model')) };
  const model = url && getSetting(store, 'embeddings.model');
  return model ? { url, model } : null;
}

/** OpenAI's own key goes to OpenAI alone. */
function keyFor(url: URL): string | undefined {
  const key = (
    process.env[KEY_VARIABLE] || (url.hostname === 'api.openai.com' ? process.env.OPENAI_API_KEY : '')
  )?.trim();
  if (key && /[^!-~]/.test(key))
    throw new MemdeskError('invalid', `The key in ${KEY_VARIABLE} holds a character that no key has. Copy it again.`);
  return key || undefined;
}

function addressOf({ url }: Endpoint): URL {
  const address = new URL(url);
  const path = address.pathname.replace(/\/$/, '').replace(/\/embeddings$/, '');
  address.pathname = `${path || '/v1'}/embeddings`;
  return address;
}

function refusalOf({ url, model }: Endpoint, response: Response, said: string): MemdeskError {
  const { status } = response;
  const answered = `${url} answered ${status}${said && ` (${shorten(said, 200)})`}.`;
  const waitMs = waitAskedFor(response);
  if (status === 500 && waitMs === undefined) return new InputRefused(status, `${answered} Try again later.`);
  if (status === 429 || status >= 500) {
    return new PassingFailure(
      'unavailable',
      `${answered} Try again later.`,
      waitMs && Math.min(waitMs, LONGEST_WAIT_MS),
    );
  }
  const advice =
    status === 401 || status === 403
      ? `Put its key in the environment variable ${KEY_VARIABLE}.`
      : `Check embeddings.url, and that it has the embedding model ${quoted(model)}; for Ollama, run "ollama pull ${model}".`;
  const message = `${answered} ${advice}`;
  return REFUSALS.includes(status) ? new InputRefused(status, message) : new MemdeskError('unavailable', message);
}

async function post(endpoint: Endpoint, input: string[], { timeoutMs, signal }: Patience): Promise<unknown> {
  const url = addressOf(endpoint);
  const key = keyFor(url);
  const body = { model: endpoint.model, input, encoding_format: 'float' };
  const { response, json } = await request({ url, key, body, signal }, timeoutMs).catch((error: unknown) => {
    const why =
      error instanceof TooLate
        ? `did not answer within ${timeoutMs / 1000} s. It may be busy, or loading its model.`
        : `cannot be reached (${messageOf(error)}). Check that its server is running.`;
    throw new MemdeskError('unavailable', `${endpoint.url} ${why}`);
  });
  if (response.ok) return json;
  throw refusalOf(endpoint, response, withoutKey(errorIn(json) ?? '', key, '…'));
}

async function askServer(endpoint: Endpoint, texts: string[], patience: Patience): Promise<number[][]> {
  const data = replySchema.safeParse(await post(endpoint, texts, patience)).data?.data;
  if (data?.length !== texts.length)
    throw new MemdeskError(
      'unavailable',
      `${endpoint.url} did not answer with one vector for each text. Check that it is an OpenAI-compatible endpoint.`,
    );
  return data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => embedding);
}

const failures = new Map<string, string>();

/** Why this process's last request to the endpoint failed, or why the next one would. Otherwise `null`. */
export function lastFailureOf(endpoint: Endpoint): string | null {
  const fault = endpoint.url === LOCAL && firstFault(endpoint.model, 'glance');
  return fault ? cannotRun(endpoint.model, fault) : (failures.get(JSON.stringify(endpoint)) ?? null);
}

/** One vector for each text, of the size that the model's stored vectors have. */
export async function embed(
  store: Store,
  endpoint: Endpoint,
  texts: readonly string[],
  patience: Patience,
): Promise<Float32Array[]> {
  try {
    const vectors = await vectorsFrom(store, endpoint, texts, patience);
    failures.delete(JSON.stringify(endpoint));
    return vectors;
  } catch (error) {
    if (!patience.signal?.aborted && !(error instanceof StillLoading))
      failures.set(JSON.stringify(endpoint), messageOf(error));
    throw error;
  }
}

async function vectorsFrom(
  store: Store,
  endpoint: Endpoint,
  texts: readonly string[],
  patience: Patience,
): Promise<Float32Array[]> {
  const storedSize = dimensionsOf(store, endpoint.model);
  const parts = texts.map(embeddedPart);
  const isBuiltIn = endpoint.url === LOCAL;
  const answer = isBuiltIn ? runModel(endpoint.model, parts, patience) : askServer(endpoint, parts, patience);
  const vectors = (await answer).map(unitVector);
  const size = storedSize || vectors[0]?.length;
  const odd = vectors.find(({ length }) => length !== size);
  if (!odd) return vectors;
  throw new MemdeskError(
    'unavailable',
    `${isBuiltIn ? 'The built-in model' : endpoint.url} gave a vector of ${odd.length} numbers, where the others of ${quoted(endpoint.model)} have ${size}. If the model behind that name has changed, run "memdesk embed --reset".`,
  );
}
