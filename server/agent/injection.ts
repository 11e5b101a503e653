import { LIMITS } from '../../shared/limits.ts';
import type { ContextLine } from '../../shared/schemas/context.ts';
import { speechIn } from '../importers/conversation-text.ts';
import { endpointOf } from '../models/embeddings.ts';
import { buildContext } from '../recall/context/context.ts';
import { type Meaning, meaningOf } from '../recall/meaning/meaning.ts';
import { agentScope } from '../recall/scope.ts';
import { type VisibleFacts, visibleFacts } from '../recall/visibility.ts';
import type { Store } from '../store/store.ts';
import { forgetSentLines, saveSentLines, sentLines } from '../store/tables/injections.ts';
import { getSetting } from '../store/tables/settings.ts';
import { logShadowRecord } from '../store/tables/shadow-log.ts';
import { pruneTurnIds, takeConclusions } from '../store/tables/turns.ts';
import type { Caller } from './caller.ts';
import { scopeOf } from './claims.ts';
import { isHeldByHermes } from './mirror.ts';
import { noteReminded, reminderLines } from './reminder.ts';
import { updateFor } from './sent-lines.ts';
import { compareLiveTurn } from './shadow/live.ts';
import { storable } from './storable.ts';
import { isAcknowledgement, keepLog, logTurn, logTurnWithoutMemory, threadOf } from './turn-log.ts';

export interface Injection {
  text: string;
  /** Why it was searched by keywords alone. */
  warning?: string;
  /** Logs it as sent. It is apart from building it so that a turn never waits for the write lock. */
  record(): void;
}

const SENT_KEPT_DAYS = 30;

function factsForTurn(store: Store, caller: Caller): VisibleFacts | null {
  return visibleFacts(store, agentScope(store, caller), caller.user.id);
}

/** What to put in front of this turn. With `afresh`, the host has lost the earlier ones, so everything goes again. */
export function injectionFor(
  store: Store,
  caller: Caller,
  message: string,
  afresh: boolean,
  meaning?: Meaning,
): Injection {
  const { session } = caller;
  const query = speechIn(message);
  const pair = { subject_peer_id: caller.user.id, observer_peer_id: caller.agentId };
  const visible = factsForTurn(store, caller);
  const beginTurn = (): void => {
    if (afresh) forgetSentLines(store, session.id);
    // Any that are left belong to a turn that was interrupted, and must not cite this one.
    takeConclusions(store, session.id);
    // A host sends a turn again within minutes, if at all.
    pruneTurnIds(store, store.daysAgo(1));
  };
  if (!visible || isAcknowledgement(query)) {
    const recordEmpty = (): void => {
      beginTurn();
      // A request with no message only says that the host has lost what it was sent.
      if (message !== '') logTurnWithoutMemory(store, caller, storable(store, query));
    };
    return { text: '', record: () => store.write(recordEmpty) };
  }
  if (getSetting(store, 'recall.shadow')) {
    const compared = compareLiveTurn(store, caller, pair, query);
    const recordShadow = (): void => {
      beginTurn();
      keepLog(store, () => logShadowRecord(store, compared));
    };
    return { text: '', record: () => store.write(recordShadow) };
  }

  const thread = threadOf(caller);
  const { earlier, update, reminder } = store.read(() => {
    const sent = afresh ? null : sentLines(store, thread);
    const context = buildContext(store, pair, {
      session: session.id,
      query,
      meaning,
      scope: scopeOf(store, caller),
      without: isHeldByHermes(store, caller),
    });
    return {
      earlier: sent,
      update: updateFor(store, pair, visible, context.lines, sent),
      reminder: reminderLines(store, caller),
    };
  });
  const lines = withinLimit([...update.lines, ...(update.lines.length > 0 ? reminder : reminder.slice(1))]);
  const record = (): void =>
    store.write(() => {
      beginTurn();
      saveSentLines(store, thread, update.sent, store.daysAgo(SENT_KEPT_DAYS));
      if (reminder.length > 0) noteReminded(store);
      logTurn(store, caller, storable(store, query), lines, earlier === null);
    });
  return { text: lines.map((line) => line.text).join('\n'), record };
}

/** The same, searching by meaning too if that is set up. A turn that gets no memory is sent nowhere. */
export async function recallFor(store: Store, caller: Caller, message: string, afresh: boolean): Promise<Injection> {
  const query = endpointOf(store) && factsForTurn(store, caller) ? speechIn(message) : '';
  const meaning =
    query && !isAcknowledgement(query) ? await meaningOf(store, storable(store, query), caller.user.id) : undefined;
  return {
    ...injectionFor(store, caller, message, afresh, meaning),
    ...(meaning && 'failure' in meaning && { warning: meaning.failure }),
  };
}

/** The context is under the limit by itself, but what is added to it may not be. */
function withinLimit(lines: ContextLine[]): ContextLine[] {
  let length = 0;
  return lines.filter(({ text }) => {
    length += text.length + 1;
    return length < LIMITS.contextCharacters;
  });
}
