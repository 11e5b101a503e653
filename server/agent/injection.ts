import { pairOf } from '../../shared/schemas/rows.ts';
import { speechIn } from '../importers/conversation-text.ts';
import { endpointOf } from '../models/embeddings.ts';
import { type Meaning, meaningOf } from '../recall/meaning/meaning.ts';
import { agentScope } from '../recall/scope.ts';
import { visibleFacts } from '../recall/visibility.ts';
import { linkConclusions } from '../review/proposals/turn-evidence.ts';
import type { Store } from '../store/store.ts';
import { forgetSentLines, saveSent } from '../store/tables/injections.ts';
import { logShadowRecord } from '../store/tables/shadow-log.ts';
import { pruneTurnIds, takeConclusions } from '../store/tables/turns.ts';
import type { Caller } from './caller.ts';
import { scopeOf } from './claims.ts';
import { noteReminded } from './reminder.ts';
import { compareLiveTurn } from './shadow/live.ts';
import { storable } from './storable.ts';
import { contextOfTurn } from './turn-context.ts';
import { isAcknowledgement, isShadowed, keepLog, logTurn, logTurnWithoutMemory, threadOf } from './turn-log.ts';
import { noteUses, saveUses, toldIn } from './uses.ts';

export interface Injection {
  text: string;
  /** The conversation has nothing of an earlier one. */
  isFirst: boolean;
  /** Why it was searched by keywords alone. */
  warning?: string;
  /** Logs it as sent. It is apart from building it so that a turn never waits for the write lock. */
  record(): void;
}

const SENT_KEPT_DAYS = 30;

function getsMemory(store: Store, caller: Caller, query: string): boolean {
  return !isAcknowledgement(query) && visibleFacts(store, agentScope(store, caller), caller.user.id) !== null;
}

/**
 * What to put in front of this turn or, if the message is `null`, at the session's start.
 * With `afresh`, the host has lost the earlier ones, so everything goes again.
 */
export function injectionFor(
  store: Store,
  caller: Caller,
  message: string | null,
  afresh: boolean,
  meaning?: Meaning,
): Injection {
  const { session, hermesHome, isUnattended, isGuest = false } = caller;
  const [query, thread] = [speechIn(message ?? ''), threadOf(caller)];
  const recording = (log: () => void) => (): void =>
    store.write(() => {
      if (afresh) forgetSentLines(store, session.id);
      // Any that are left belong to a turn that was interrupted, and must not cite this one.
      linkConclusions(store, takeConclusions(store, session.id), null);
      // A host sends a turn again within minutes, if at all.
      pruneTurnIds(store, store.daysAgo(1));
      log();
      saveUses(store);
    });
  if (isShadowed(store, caller) && getsMemory(store, caller, query)) {
    const compared = compareLiveTurn(store, caller, pairOf(thread), query);
    return {
      text: '',
      isFirst: false,
      record: recording(() => keepLog(store, () => logShadowRecord(store, compared))),
    };
  }

  // A guest's turn must not take back what the conversation has been told about its own person.
  const request = {
    thread,
    query: message === null ? null : query,
    meaning,
    hermesHome,
    isUnattended,
    afresh: afresh || isGuest,
  };
  const turn = store.read(() =>
    contextOfTurn(store, { ...request, scope: scopeOf(store, caller), platform: session.platform }),
  );
  const log = (): void => {
    // A request with no message only says that the host has lost what it was sent.
    if (!turn) return message === '' ? undefined : logTurnWithoutMemory(store, caller, storable(store, query));
    if (!isGuest) saveSent(store, thread, turn.sent, store.daysAgo(SENT_KEPT_DAYS));
    if (turn.reminds) noteReminded(store);
    logTurn(store, caller, storable(store, query), turn.lines, turn.isFirst && !isGuest);
    noteUses(store, toldIn(turn.lines));
  };
  const text = turn?.lines.map((line) => line.text).join('\n') ?? '';
  return { text, isFirst: turn?.isFirst ?? false, record: recording(log) };
}

/** The same, searching by meaning too if that is set up. A turn that gets no memory is sent nowhere. */
export async function recallFor(store: Store, caller: Caller, message: string, afresh: boolean): Promise<Injection> {
  const query = endpointOf(store) ? speechIn(message) : '';
  const meaning =
    query && getsMemory(store, caller, query)
      ? await meaningOf(store, storable(store, query), caller.user.id)
      : undefined;
  return {
    ...injectionFor(store, caller, message, afresh, meaning),
    ...(meaning && 'failure' in meaning && { warning: meaning.failure }),
  };
}
