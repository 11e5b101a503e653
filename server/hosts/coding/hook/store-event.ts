import { basename } from 'node:path';
import { type Caller, type Conversation, callerOf, conversationSchema } from '../../../agent/caller.ts';
import { hookedSessionId, inSession } from '../../../agent/hooked/sessions.ts';
import { capturePrompt, captureReply, isLastBy } from '../../../agent/hooked/turns.ts';
import type { Job } from '../../../jobs/job.ts';
import type { Store } from '../../../store/store.ts';
import { forgetSentLines } from '../../../store/tables/injections.ts';
import { noteHostContact } from '../../../store/tables/memos.ts';
import { noteInSession } from '../../../store/tables/sessions.ts';
import { markTurnSeen } from '../../../store/tables/turns.ts';
import type { HookEvent } from './event.ts';
import { dropKept, keptFiles, readKept } from './kept.ts';

const KEPT_IN_A_WRITE = 100;

function conversationOf({ agent, user, sessionId, host, folder }: HookEvent): Conversation {
  const id = hookedSessionId(agent, sessionId);
  const base = conversationSchema.parse({
    session_id: id,
    agent,
    user_peer: user,
    session_title: basename(folder ?? ''),
  });
  return inSession(base, id, host, folder);
}

export function callerIn(store: Store, event: HookEvent): Caller {
  return callerOf(store, conversationOf(event));
}

/** Whether the model no longer has what it was sent. Gemini CLI drops it from a session that it resumes, too. */
export function losesContext({ kind, source, host }: HookEvent): boolean {
  return kind === 'compaction' || (kind === 'start' && (source !== 'resume' || host === 'gemini'));
}

/** Stores what the event tells. Call it inside a write. */
export function storeEvent(store: Store, caller: Caller, event: HookEvent): void {
  const { kind, host, at, turnId, prompt, reply, folder } = event;
  noteHostContact(store, host, at);
  if (losesContext(event)) forgetSentLines(store, caller.session.id);
  // Gemini CLI gives the prompt again with the reply, which is of use if the first hook never ran.
  if (prompt && (kind === 'prompt' || !isLastBy(store, caller, caller.user, prompt))) {
    capturePrompt(store, caller, { text: prompt, turnId, at });
    noteInSession(store, caller.session.id, { folder, repo_id: caller.repoId });
  }
  if (reply) captureReply(store, caller, { text: reply, turnId, at }, event.goesOn);
}

/** Stores the oldest events that were kept, and says whether there may be more. */
async function storeKept(store: Store, lockWaitMs?: number): Promise<boolean> {
  const files = keptFiles(store.path).slice(0, KEPT_IN_A_WRITE);
  if (files.length === 0) return false;
  // Finding a caller's repository runs git, which must not hold the lock.
  const kept = files.flatMap((file) => {
    const event = readKept(file);
    return event ? { file, event, caller: callerIn(store, event) } : [];
  });
  await store.writeWhenFree(() => {
    // A file outlasts its commit for a moment, in which another process may read it.
    for (const { file, event, caller } of kept)
      if (markTurnSeen(store, basename(file))) storeEvent(store, caller, event);
  }, lockWaitMs);
  dropKept(files);
  return true;
}

export async function storeAllKept(store: Store, lockWaitMs?: number): Promise<void> {
  while (await storeKept(store, lockWaitMs));
}

export const STORING_KEPT: Job = {
  step: (store) => storeKept(store),
  firstMs: 0,
  pauseMs: 100,
  idleMs: 2_000,
  longestWaitMs: 30_000,
};
