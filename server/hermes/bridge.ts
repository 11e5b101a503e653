import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { MemdeskError, messageOf } from '../../shared/errors.ts';
import { describeIssues, plainWords } from '../../shared/issues.ts';
import { isObject } from '../../shared/read-json.ts';
import { callerOf, enrol } from '../agent/caller.ts';
import { noteEpisode } from '../agent/episodes.ts';
import { injectionFor } from '../agent/injection.ts';
import { mirrorBuiltIn } from '../agent/mirror.ts';
import { callTool } from '../agent/tools/call.ts';
import { captureTurn } from '../agent/turns.ts';
import { explainFailure } from '../store/failures.ts';
import { parseStored } from '../store/query.ts';
import type { Store } from '../store/store.ts';
import { type Request, requestSchema } from './protocol.ts';

export interface BridgeOptions {
  input: Readable;
  output: Writable;
  /** Asked on each request, so that a store which could not be opened is tried again. */
  store: () => Promise<Store>;
  /** Called when the last open request has been answered. */
  onIdle: () => void;
  onError: (error: unknown) => void;
}

/** The share of a caller's deadline that may go on waiting, which leaves time to do the work and answer. */
const WAITING_SHARE = 0.7;

/** Answers the Hermes plugin until its pipe closes. A request that waits for the write lock holds up no other. */
export async function serveBridge({ input, output, store: storeOf, onIdle, onError }: BridgeOptions): Promise<void> {
  const open = new Set<Promise<void>>();
  let lastWrite: Promise<unknown> = Promise.resolve();

  /** In order of arrival, so that turns are stored as they were said. */
  function inTurn<T>(store: Store, waitUntil: number, work: () => T): Promise<T> {
    const result = lastWrite.then(() => store.whenUnlocked(waitUntil - Date.now())).then(work);
    lastWrite = result.catch(() => {});
    return result;
  }

  async function handle(request: Request): Promise<object> {
    const waitUntil = Date.now() + request.deadline_ms * WAITING_SHARE;
    const store = await orBusy(storeOf(), waitUntil);
    const caller = callerOf(store, request.conversation);
    const write = (work: () => object | void): Promise<object> => inTurn(store, waitUntil, () => work() ?? {});
    const afterwards = (work: () => void): void => void inTurn(store, waitUntil, work).catch(onError);
    switch (request.method) {
      case 'start':
        return write(() => {
          enrol(store, caller);
          mirrorBuiltIn(store, caller);
        });
      case 'recall': {
        const injection = injectionFor(store, caller, request.query, request.afresh);
        afterwards(() => injection.record());
        return { text: injection.text };
      }
      case 'capture': {
        const captured = await write(() => ({ message_ids: captureTurn(store, caller, request) }));
        afterwards(() => mirrorBuiltIn(store, caller));
        return captured;
      }
      case 'tool':
        return callTool(store, request.conversation, request.name, request.args, waitUntil - Date.now());
      case 'mirror':
        return write(() => mirrorBuiltIn(store, caller, request));
      case 'episode':
        return write(() => noteEpisode(store, caller, request));
    }
  }

  async function answer(line: string): Promise<void> {
    const message = parseStored(line);
    const parsed = requestSchema.safeParse(message, { error: plainWords });
    const outcome = parsed.success
      ? await handle(parsed.data).then((result) => ({ result }), failureOf)
      : failureOf(new MemdeskError('invalid', describeIssues(parsed.error, 'request').join('; ')));
    output.write(`${JSON.stringify({ id: isObject(message) ? (message.id ?? null) : null, ...outcome })}\n`);
  }

  function failureOf(failure: unknown): object {
    const error = explainFailure(failure, 'the store');
    if (!(error instanceof MemdeskError)) onError(error);
    return { error: { code: error instanceof MemdeskError ? error.code : 'internal', message: messageOf(error) } };
  }

  for await (const line of createInterface({ input })) {
    if (line.trim() === '') continue;
    const answering = answer(line).finally(() => open.delete(answering) && open.size === 0 && onIdle());
    open.add(answering);
  }
  await Promise.all(open);
  await lastWrite;
}

async function orBusy(opening: Promise<Store>, waitUntil: number): Promise<Store> {
  const timer = new AbortController();
  const timeUp = sleep(Math.max(0, waitUntil - Date.now()), null, { signal: timer.signal }).catch(() => null);
  const store = await Promise.race([opening, timeUp]).finally(() => timer.abort());
  if (store) return store;
  throw new MemdeskError('busy', 'The store is being prepared for its first use. Try again shortly.');
}
