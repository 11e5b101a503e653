import { MemdeskError } from '../../shared/errors.ts';
import { NOT_RECEIVED, type Receipt, WRITE_ID_HEADER } from '../../shared/routes/receipts.ts';
import { createCell } from '../ui/cell.ts';
import { type Answer, answerIn, exchange, requestFor } from './exchange.ts';
import { keepInTab, keptInTab } from './tab-storage.ts';

// A write ends in one of two ways: with Memdesk's reply, or with the certainty that it was not made. After a silence
// the page asks which, and does not send again, so that nothing happens by itself hours later.

/** How long a reply may take before the page asks after it. */
export const PATIENCE_MS = 8_000;
const SLOWEST_BYTES_PER_MS = 20;
const ASK_AGAIN_MS = 1_000;

interface Sent {
  id: string;
  at: number;
}

/** The person's last act, while it is on its way and after it has failed to arrive. */
export const undelivered = createCell((keptInTab('act') as Sent | undefined) ?? null);
undelivered.subscribe(() => keepInTab('act', undelivered.get() ?? undefined));

/** The ids of the acts whose outcome the page is waiting to learn. */
export const inDoubt = createCell<string[]>([]);

/** Why the act that a reload cut short was not done. */
export const cutShort = createCell<MemdeskError | null>(null);

function pause(ms: number): Promise<undefined> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

async function askAfter({ id, at }: Sent, onSilence: () => void, over?: AbortSignal): Promise<Answer> {
  for (;;) {
    over?.throwIfAborted();
    const request = requestFor('receipt', { params: { id }, query: { age_ms: Date.now() - at } });
    const asked = await exchange(request, AbortSignal.timeout(PATIENCE_MS));
    // Signed out, the page can ask no more.
    if (asked && 'error' in asked && asked.error.code === 'unauthorized') return asked;
    const answer = asked && 'reply' in asked && answerIn(asked.reply as Receipt);
    if (answer) return answer;
    if (!over?.aborted) onSilence();
    await pause(ASK_AGAIN_MS);
  }
}

function newWrite(): Sent {
  // `randomUUID` is missing from a page that a proxy serves without TLS.
  return { id: crypto.getRandomValues(new Uint32Array(4)).join('-'), at: Date.now() };
}

/** Sends a write, and resolves once its outcome is known. `onSilence` is called while that takes long. */
export async function deliver(request: Request, onSilence: () => void, sent = newWrite()): Promise<Answer> {
  request.headers.set(WRITE_ID_HEADER, sent.id);
  const wasOffline = !navigator.onLine;
  const copy = request.clone();
  const over = new AbortController();
  const direct = exchange(request, over.signal);
  let answer = await Promise.race([direct, pause(PATIENCE_MS)]);
  // Asking refuses a write that has not arrived, so an upload gets the time that it needs.
  if (answer === undefined)
    answer = await Promise.race([direct, pause((await copy.blob()).size / SLOWEST_BYTES_PER_MS)]);
  if (answer) return answer;
  if (answer === null && wasOffline && !navigator.onLine)
    return { error: new MemdeskError('unavailable', NOT_RECEIVED) };

  if (answer === undefined) onSilence();
  const asking = askAfter(sent, onSilence, over.signal);
  return Promise.race([asking, direct.then((late) => late ?? asking)]).finally(() => over.abort());
}

async function follow(sent: Sent, outcome: (onSilence: () => void) => Promise<Answer>): Promise<Answer> {
  const others = (): string[] => inDoubt.get().filter((id) => id !== sent.id);
  const answer = await outcome(() => inDoubt.set([...others(), sent.id])).finally(() => inDoubt.set(others()));
  const isLost = 'error' in answer && answer.error.code === 'unavailable';
  if (!isLost && undelivered.get() === sent) undelivered.set(null);
  return answer;
}

/** Delivers an act of the person's, and lets the page say how it stands, even after a reload. */
export function deliverAct(request: Request): Promise<Answer> {
  const sent = newWrite();
  cutShort.set(null);
  undelivered.set(sent);
  return follow(sent, (onSilence) => deliver(request, onSilence, sent));
}

/** Learns what became of the act that was on its way when the page last went. True if it was done. */
export async function followUpLastAct(): Promise<boolean> {
  const sent = undelivered.get();
  const answer = sent && (await follow(sent, (onSilence) => askAfter(sent, onSilence)).catch(() => null));
  if (answer && 'error' in answer) cutShort.set(answer.error);
  return answer !== null && 'reply' in answer;
}
