import type { Message } from '../../../shared/schemas/rows.ts';
import type { Speaker } from '../../review/identity/whose-turn.ts';
import { digest } from '../../store/ids.ts';
import type { Store } from '../../store/store.ts';
import { latestMessages } from '../../store/tables/messages.ts';
import { joinSession } from '../../store/tables/sessions.ts';
import { markTurnSeen, wasTurnSeen } from '../../store/tables/turns.ts';
import { type Caller, enrol } from '../caller.ts';
import { appendSpeech, withinLimit } from '../capture.ts';
import { storable } from '../storable.ts';
import { logReply } from '../turn-log.ts';

// A host's hooks tell of a turn in two halves, and the second may never come, or come twice. Call these inside a write.

export interface HalfTurn {
  text: string;
  /** The host's name for the turn. Without one, the halves are paired by their order. */
  turnId: string | undefined;
  /** When it was said, which is earlier than now if it had to be kept. */
  at: string;
}

/** Whether the session's last prompt is still being answered, or was interrupted. */
export function isOpen(store: Store, sessionId: string): boolean {
  return latestMessages(store, { session_id: sessionId }, 1)[0]?.role === 'user';
}

function lastBy(store: Store, { session }: Caller, speaker: Speaker): Message | undefined {
  return latestMessages(store, { session_id: session.id, peer_id: speaker.id }, 1)[0];
}

/** Whether these are the speaker's last words in the session. */
export function isLastBy(store: Store, caller: Caller, speaker: Speaker, text: string): boolean {
  return lastBy(store, caller, speaker)?.content === withinLimit(storable(store, text));
}

function isNewPrompt(store: Store, caller: Caller, { text, turnId }: HalfTurn): boolean {
  const { id } = caller.session;
  if (turnId === undefined) return !(isOpen(store, id) && isLastBy(store, caller, caller.user, text));
  markTurnSeen(store, digest(id, turnId));
  // What is typed while the agent works may join the turn that is under way.
  return markTurnSeen(store, digest(id, turnId, storable(store, text)));
}

export function capturePrompt(store: Store, caller: Caller, prompt: HalfTurn): void {
  if (prompt.text.trim() === '' || !isNewPrompt(store, caller, prompt)) return;
  const { session, user, agentId } = caller;
  enrol(store, caller);
  appendSpeech(store, { session, speaker: user, content: storable(store, prompt.text), at: prompt.at });
  joinSession(store, session.id, agentId, 'assistant');
}

/** A turn has one reply, and more only if it `goesOn` with other words. That to a prompt which no person sent is left out. */
export function captureReply(store: Store, caller: Caller, { text, turnId, at }: HalfTurn, goesOn = false): void {
  const { session, agent } = caller;
  if (text.trim() === '') return;
  const turn = turnId && digest(session.id, turnId);
  const isFirst = turn && wasTurnSeen(store, turn) ? markTurnSeen(store, `${turn} reply`) : isOpen(store, session.id);
  const prompt = lastBy(store, caller, caller.user);
  if (!prompt || !(isFirst || (goesOn && !isLastBy(store, caller, agent, text)))) return;
  enrol(store, caller);
  const replyId = appendSpeech(store, { session, speaker: agent, content: storable(store, text), at });
  if (isFirst) logReply(store, caller, prompt.content, replyId);
}
