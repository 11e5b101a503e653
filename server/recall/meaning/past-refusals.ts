import { shorten } from '../../../shared/text/text.ts';
import { type Endpoint, embed, InputRefused } from '../../models/embeddings.ts';
import { embeddedPart } from '../../models/vectors.ts';
import { PassingFailure, withRetries } from '../../net/retry.ts';
import type { Store } from '../../store/store.ts';

const TIMEOUT_MS = 120_000;
/** A text that is refused at this length is refused for some other reason. */
const SHORTEST = 32;
/** No shorter than that, so an endpoint that takes it has no quarrel with the shortest length. */
const TRIAL = 'This is a test of the embeddings endpoint.';

export interface Outcome {
  /** All zeros if the text is skipped. */
  vector: Float32Array;
  isSkipped: boolean;
}

/**
 * One outcome for each text. One that is too long fails its whole request, so a refused batch is split, a refused text
 * is halved, and one that is refused even then is skipped. It fails if the endpoint refuses any text at all.
 */
export function embedPastRefusals(
  store: Store,
  endpoint: Endpoint,
  texts: readonly string[],
  signal?: AbortSignal,
): Promise<Outcome[]> {
  const ask = (some: readonly string[]): Promise<Float32Array[]> =>
    embed(store, endpoint, some, { timeoutMs: TIMEOUT_MS, signal });

  function unlessRefused(some: readonly string[]): Promise<Float32Array[] | null> {
    const once = (): Promise<Float32Array[] | null> =>
      ask(some).catch((error: unknown) => {
        if (error instanceof InputRefused) return null;
        throw error;
      });
    return withRetries(once, { signal });
  }

  /** Gives the size of the endpoint's vectors. Here a 500 is the server's own trouble, which may pass. */
  async function proveItWorks(): Promise<number> {
    const once = (): Promise<Float32Array[]> =>
      ask([TRIAL]).catch((error: unknown) => {
        const mayPass = error instanceof InputRefused && error.status === 500;
        throw mayPass ? new PassingFailure(error.code, error.message) : error;
      });
    return (await withRetries(once, { signal }))[0]?.length ?? 0;
  }

  async function embedOne(text: string): Promise<Outcome> {
    let [vector] = (await unlessRefused([text])) ?? [];
    // The text is blamed only if it is refused again just after the endpoint has taken another.
    if (!vector) await proveItWorks();
    vector ??= (await unlessRefused([text]))?.[0];
    if (vector) return { vector, isSkipped: false };
    if (text.length > SHORTEST) return embedOne(shorten(text, Math.ceil(text.length / 2)));
    return { vector: new Float32Array(await proveItWorks()), isSkipped: true };
  }

  async function embedSome(some: readonly string[]): Promise<Outcome[]> {
    if (some.length <= 1) return Promise.all(some.map(embedOne));
    const vectors = await unlessRefused(some);
    if (vectors) return vectors.map((vector) => ({ vector, isSkipped: false }));
    const half = Math.ceil(some.length / 2);
    return [...(await embedSome(some.slice(0, half))), ...(await embedSome(some.slice(half)))];
  }

  return embedSome(texts.map(embeddedPart));
}
