import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import { describeIssues, plainWords } from '../../../shared/text/issues.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import { isObject } from '../../../shared/text/read-json.ts';
import { type Caller, callerOf, enrol } from '../../agent/caller.ts';
import { release } from '../../agent/claims.ts';
import { noteEpisode } from '../../agent/episodes.ts';
import { recallFor } from '../../agent/injection.ts';
import { type BuiltInWrite, mirrorBuiltIn } from '../../agent/mirror.ts';
import { repoWatcher } from '../../agent/repository.ts';
import { callToolWhenReady } from '../../agent/tools/call-when-ready.ts';
import { captureTurn } from '../../agent/turns.ts';
import { saveUses } from '../../agent/uses.ts';
import { type StoreAccess, writerWithin } from '../../store/connection/access.ts';
import { explainFailure } from '../../store/connection/failures.ts';
import type { Store } from '../../store/store.ts';
import { type Request, requestSchema } from './protocol.ts';
import { notePrivateChat } from './reminder/chat.ts';

export interface BridgeOptions {
  input: Readable;
  output: Writable;
  /** Asked on each request, so that a store which could not be opened is tried again. */
  open: () => Promise<StoreAccess>;
  /** Called when the last open request has been answered. */
  onIdle: () => void;
  onError: (error: unknown) => void;
  onWarning?: (message: string) => void;
}

/** The share of a caller's deadline that may go on waiting, which leaves time to do the work and answer. */
const WAITING_SHARE = 0.7;
const RECORDING_MS = 50;

/** Answers the Hermes plugin until its pipe closes. A request that waits for the write lock holds up no other. */
export async function serveBridge({
  input,
  output,
  open: openStore,
  onIdle,
  onError,
  onWarning,
}: BridgeOptions): Promise<void> {
  const open = new Set<Promise<void>>();
  let lastWrite: Promise<unknown> = Promise.resolve();
  let storePath = 'the store';
  const watchRepo = repoWatcher(onError);
  const warned = new Set<string>();

  /** The files are read after every turn, and one warning about each is enough. */
  function mirror(store: Store, caller: Caller, reported?: BuiltInWrite): void {
    mirrorBuiltIn(store, caller, reported, (warning) => {
      if (!warned.has(warning)) onWarning?.(warning);
      warned.add(warning);
    });
  }

  /** In order of arrival, so that turns are stored as they were said. */
  function inTurn<T>(store: Store, waitUntil: number, work: () => T): Promise<T> {
    const result = lastWrite.then(() => store.writeWhenFree(work, waitUntil - Date.now()));
    lastWrite = result.catch(() => {});
    return result;
  }

  async function handle(request: Request): Promise<object> {
    const waitUntil = Date.now() + request.deadline_ms * WAITING_SHARE;
    const access = await openStore();
    storePath = access.current().path;
    void watchRepo(access, request.conversation.repo);
    const afterwards = (store: Store, work: () => void): void => {
      // Lets the reply go out first, so that it does not wait for this commit to reach the disk.
      lastWrite = lastWrite.then(() => setImmediate());
      inTurn(store, waitUntil, work).catch(onError);
    };
    const write = async (work: (store: Store, caller: Caller) => object | void): Promise<object> => {
      const store = await writerWithin(access, waitUntil - Date.now());
      const caller = callerOf(store, request.conversation);
      return inTurn(store, waitUntil, () => work(store, caller) ?? {});
    };
    switch (request.method) {
      case 'start':
        return write((store, caller) => {
          enrol(store, caller);
          mirror(store, caller);
        });
      case 'end':
        return write((store, caller) => {
          release(store, caller);
          saveUses(store);
        });
      case 'recall': {
        // The last turn's record goes first, if it is only waiting for its reply to leave.
        await setImmediate();
        const store = access.current();
        const injection = await recallFor(store, callerOf(store, request.conversation), request.query, request.afresh);
        if (injection.warning) onWarning?.(`Recalled by keywords alone: ${injection.warning}`);
        // What is sent while the store is being prepared goes unrecorded, so the next turn sends it again.
        if (!store.readOnly) afterwards(store, () => injection.record());
        return { text: injection.text };
      }
      case 'capture':
        return write((store, caller) => {
          const message_ids = captureTurn(store, caller, request);
          notePrivateChat(store, caller, request.conversation);
          afterwards(store, () => mirror(store, caller));
          return { message_ids };
        });
      case 'tool':
        // Recording a turn drops the conclusions before it, so this turn's record goes first, unless it waits for the lock.
        await Promise.race([lastWrite, sleep(RECORDING_MS)]);
        return callToolWhenReady(access, request.conversation, request, waitUntil);
      case 'mirror':
        return write((store, caller) => mirror(store, caller, request));
      case 'episode':
        return write((store, caller) => noteEpisode(store, caller, request));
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
    const error = explainFailure(failure, storePath);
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
