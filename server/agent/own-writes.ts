import type { Store } from '../store/store.ts';
import { type Conversation, isMcp } from './caller.ts';

// What each conversation has written through this process, so that it is not asked to check its own work.

const MOST_CONVERSATIONS = 200;

/** The ids of proposals and history entries. The conversation that wrote last comes last. */
const written = new Map<string, Set<unknown>>();

const keyOf = (store: Store, sessionId: string): string => JSON.stringify([store.path, sessionId]);

export function noteWrite(store: Store, { platform, session_id }: Conversation, result: Record<string, unknown>): void {
  const id = result.proposal_id ?? result.history_id;
  // One MCP connection serves all of a client's chats and subagents, so it says nothing of who wrote what.
  if (!id || isMcp(platform)) return;
  const key = keyOf(store, session_id);
  const ids = written.get(key) ?? new Set();
  written.delete(key);
  written.set(key, ids.add(id));
  const [oldest = ''] = written.keys();
  if (written.size > MOST_CONVERSATIONS) written.delete(oldest);
}

export function writtenBy(store: Store, sessionId: string): ReadonlySet<unknown> {
  return written.get(keyOf(store, sessionId)) ?? new Set();
}
