import { randomUUID } from 'node:crypto';
import { type Caller, type Conversation, callerOf, conversationSchema } from '../agent/caller.ts';
import type { ChatMessage } from '../models/chat-api.ts';
import { Model } from '../models/chat-model.ts';
import type { Store } from '../store/store.ts';
import { listMessages } from '../store/tables/messages.ts';
import { listSessions, tookPart } from '../store/tables/sessions.ts';
import type { ChatSettings } from './settings.ts';
import type { Meter } from './window.ts';

/** Where a chat shows things as they happen. Both are given untrusted text. */
export interface Screen {
  /** A piece of the model's reply. */
  stream(text: string): void;
  /** A line about what Memdesk is doing. */
  remark(text: string): void;
}

export interface Chat {
  store: Store;
  settings: ChatSettings;
  model: Model;
  screen: Screen;
  conversation: Conversation;
  /** The context that the last turn was sent, and how full the window then was. */
  last?: { context: string; meter: Meter } | undefined;
}

/** What came of one line of input. */
export interface Outcome {
  /** For `--json`. */
  result: object;
  lines: string[];
  isLast?: true;
}

export function newSessionId(): string {
  return `chat-${randomUUID()}`;
}

/** The chat in which these two spoke last. Sessions' times are whole seconds, so message ids decide. */
function lastSessionId(store: Store, { agentId, user }: Caller): string | undefined {
  const { items } = listSessions(store, { platform: 'chat', peer_id: agentId }, { limit: -1 });
  const theirs = items.filter(({ id }) => tookPart(store, id, user.id));
  return theirs
    .filter(({ updated_at }) => updated_at === theirs[0]?.updated_at)
    .flatMap(({ id }) => listMessages(store, { session_id: id }, 'desc', { limit: 1 }).items)
    .sort((a, b) => b.id - a.id)[0]?.session_id;
}

/** Resumes the last conversation between the two peers, or begins their first. */
export function openChat(
  store: Store,
  settings: ChatSettings,
  peers: { agent?: string | undefined; user?: string | undefined },
  screen: Screen,
): Chat {
  const fresh = conversationSchema.parse({
    platform: 'chat',
    session_id: newSessionId(),
    agent: peers.agent,
    user_peer: peers.user,
  });
  const session_id = lastSessionId(store, callerOf(store, fresh)) ?? fresh.session_id;
  return {
    store,
    screen,
    settings,
    model: new Model(settings, (text) => screen.remark(text)),
    conversation: { ...fresh, session_id },
  };
}

/** The conversation's latest messages, oldest first. They are read each turn, so that what is forgotten is sent no more. */
export function historyOf({ store, conversation }: Chat, limit: number): { messages: ChatMessage[]; total: number } {
  const { items, total } = listMessages(store, { session_id: conversation.session_id }, 'desc', { limit });
  const messages = items.map(
    ({ role, content }): ChatMessage => ({ role: role === 'user' ? role : 'assistant', content }),
  );
  return { messages: messages.reverse(), total };
}
