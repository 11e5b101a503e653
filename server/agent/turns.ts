import { speechIn, withoutScaffolding } from '../importers/conversation-text.ts';
import type { Speaker } from '../review/identity/whose-turn.ts';
import { linkConclusions, mayComeFrom } from '../review/proposals/turn-evidence.ts';
import type { Store } from '../store/store.ts';
import { joinSession } from '../store/tables/sessions.ts';
import { markTurnSeen, takeConclusions } from '../store/tables/turns.ts';
import { type Caller, enrol } from './caller.ts';
import { appendSpeech } from './capture.ts';
import { storable } from './storable.ts';
import { logReply } from './turn-log.ts';
import { saveUses } from './uses.ts';

export interface Turn {
  user: string;
  assistant: string;
  /** Lets a host send a turn again when it does not know whether the first try arrived. */
  turn_id?: string | undefined;
}

/** Stores both sides of a turn in one commit, and returns the ids of the messages. */
export function captureTurn(store: Store, caller: Caller, turn: Turn): number[] {
  if (caller.isUnattended) return [];
  const { session } = caller;
  const capture = (speaker: Speaker, content: string): number | null =>
    content === '' ? null : appendSpeech(store, { session, speaker, content });
  return store.write(() => {
    if (turn.turn_id && !markTurnSeen(store, turn.turn_id)) return [];
    enrol(store, caller);
    saveUses(store);
    const words = storable(store, speechIn(turn.user));
    const said = capture(caller.user, words);
    const replied = capture(caller.agent, storable(store, withoutScaffolding(turn.assistant)));
    // It heard the turn, even if it said nothing.
    if (said !== null) joinSession(store, session.id, caller.agentId, 'assistant');
    const conclusions = takeConclusions(store, session.id);
    // An MCP client records only some turns, so a conclusion may be left from one that it did not.
    const own = conclusions.filter((one) => caller.via !== 'mcp' || mayComeFrom(store, one, turn));
    if (said !== null) linkConclusions(store, own, said);
    if (replied !== null) logReply(store, caller, words, replied);
    return [said, replied].filter((id) => id !== null);
  });
}
