import type { ContextLine } from '../../shared/context.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { Pair } from '../../shared/rows.ts';
import { lightForm, plural, shorten } from '../../shared/text.ts';
import { DAY_MS, parseTimestamp, toTimestamp } from '../../shared/time.ts';
import { speechIn } from '../importers/conversation-text.ts';
import { buildContext } from '../recall/context.ts';
import { cardLine, factLine } from '../recall/context-lines.ts';
import { endpointOf } from '../recall/meaning/endpoint.ts';
import { type Meaning, meaningOf } from '../recall/meaning/meaning.ts';
import { isVisible, type VisibleFacts, visibleFacts } from '../recall/visibility.ts';
import { waitingProposals } from '../review/queue.ts';
import { cardLines } from '../store/cards.ts';
import { getFact } from '../store/facts.ts';
import { forgetSentLines, logInjection, pruneInjections, saveSentLines, sentLines } from '../store/injections.ts';
import { getMemo, setMemo } from '../store/memos.ts';
import { getSetting } from '../store/settings.ts';
import { logShadowRecord, pruneShadowLog } from '../store/shadow-log.ts';
import type { Store } from '../store/store.ts';
import { pruneTurnIds, takeConclusions } from '../store/turns.ts';
import type { Caller } from './caller.ts';
import { withholdingFor } from './claims.ts';
import { isHeldByHermes } from './mirror.ts';
import { compareLiveTurn } from './shadow/live.ts';
import { storable } from './turns.ts';
import { statementOf, unsent } from './unsent.ts';

export interface Injection {
  text: string;
  /** Why it was searched by keywords alone. */
  warning?: string;
  /** Logs it as sent. It is apart from building it so that a turn never waits for the write lock. */
  record(): void;
}

const ACKNOWLEDGEMENTS = ['', 'ok', 'okay', 'yes', 'no', 'thanks', 'thank you', 'continue'];
const REMIND_AFTER_DAYS = 3;
const REMINDED_AT = 'reminded at';
const LOGGED_QUERY_LENGTH = 2_000;
const SENT_KEPT_DAYS = 30;

function daysAgo(store: Store, days: number): string {
  return toTimestamp(new Date(parseTimestamp(store.now()).getTime() - days * DAY_MS));
}

/** Counts only: a proposal's text has not been approved, so it must not reach a prompt. */
function reminderLines(store: Store, { audience, isUnattended }: Caller): ContextLine[] {
  if (audience.kind !== 'owner' || isUnattended || (getMemo<string>(store, REMINDED_AT) ?? '') > daysAgo(store, 1))
    return [];
  const waiting = waitingProposals(store);
  const days = Math.floor(
    (parseTimestamp(store.now()).getTime() - parseTimestamp(waiting[0]?.created_at ?? store.now()).getTime()) / DAY_MS,
  );
  if (days < REMIND_AFTER_DAYS) return [];
  const text = `Tell the user once, in a sentence: ${plural(waiting.length, 'memory proposal')} waiting for review, the oldest for ${plural(days, 'day')}. Running \`memdesk\` opens the queue.`;
  return [{ text: '' }, { text: '## Reminder' }, { text }];
}

type Standing = 'true' | 'untrue' | 'no longer shared';

function knownStandings(store: Store, { reader }: VisibleFacts): Map<string, Standing> {
  return store.untilMemoryChanges(`standings ${JSON.stringify(reader)}`, () => new Map<string, Standing>());
}

function standingTest(store: Store, pair: Pair, scope: VisibleFacts): (line: ContextLine) => Standing {
  const standingOf = (line: ContextLine): Standing => {
    if (line.section === 'card')
      return cardLines(store, pair).some((item) => cardLine(item).text === line.text) ? 'true' : 'untrue';
    if (!line.fact_id) return 'true';
    const fact = getFact(store, line.fact_id);
    if (!fact) return 'untrue';
    if (isVisible(store, scope, fact.id))
      return statementOf(factLine(store, fact, scope.reader, 'durable')) === statementOf(line) ? 'true' : 'untrue';
    // Taking it back would say it once more, to someone who may no longer hear it.
    const isShared = fact.observer_peer_id !== pair.observer_peer_id || scope.reader.subject_id === null;
    return isShared && fact.status === 'active' ? 'no longer shared' : 'untrue';
  };
  // Every turn asks again about all that the conversation has been sent.
  const known = knownStandings(store, scope);
  return (line) => known.get(line.text) ?? known.set(line.text, standingOf(line)).get(line.text) ?? 'true';
}

export function isAcknowledgement(query: string): boolean {
  return ACKNOWLEDGEMENTS.includes(lightForm(query));
}

/** Drops what is too old from both logs of turns, then calls `log` unless none is kept. */
function logTurn(store: Store, log: () => void): void {
  const days = getSetting(store, 'injections.keep_days');
  for (const prune of [pruneInjections, pruneShadowLog]) prune(store, daysAgo(store, days === 0 ? -1 : days));
  if (days > 0) log();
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
  const scope = visibleFacts(store, caller, caller.user.id);
  const beginTurn = (): void => {
    if (afresh) forgetSentLines(store, session.id);
    // Any that are left belong to a turn that was interrupted, and must not cite this one.
    takeConclusions(store, session.id);
    // A host sends a turn again within minutes, if at all.
    pruneTurnIds(store, daysAgo(store, 1));
  };
  if (!scope || isAcknowledgement(query)) return { text: '', record: () => store.write(beginTurn) };
  if (getSetting(store, 'recall.shadow')) {
    const compared = compareLiveTurn(store, caller, pair, query);
    const recordShadow = (): void => {
      beginTurn();
      logTurn(store, () => logShadowRecord(store, compared));
    };
    return { text: '', record: () => store.write(recordShadow) };
  }

  const thread = { ...pair, session_id: session.id };
  const { earlier, update, reminder } = store.read(() => {
    const standingOf = standingTest(store, pair, scope);
    const sent =
      (afresh ? null : sentLines(store, thread))?.filter((line) => standingOf(line) !== 'no longer shared') ?? null;
    const context = buildContext(store, pair, {
      session: session.id,
      query,
      meaning,
      requester: caller,
      claims: withholdingFor(store, caller),
      without: isHeldByHermes(caller),
    });
    const known = knownStandings(store, scope);
    for (const { text, fact_id } of context.lines) if (fact_id) known.set(text, 'true');
    return {
      earlier: sent,
      update: unsent(context.lines, sent, (line) => standingOf(line) === 'true'),
      reminder: reminderLines(store, caller),
    };
  });
  const lines = withinLimit([...update.lines, ...(update.lines.length > 0 ? reminder : reminder.slice(1))]);
  const record = (): void =>
    store.write(() => {
      beginTurn();
      saveSentLines(store, thread, update.sent, daysAgo(store, SENT_KEPT_DAYS));
      if (reminder.length > 0) setMemo(store, REMINDED_AT, store.now());
      logTurn(store, () =>
        logInjection(store, thread, shorten(storable(store, query), LOGGED_QUERY_LENGTH), lines, earlier === null),
      );
    });
  return { text: lines.map((line) => line.text).join('\n'), record };
}

/** The same, searching by meaning too if that is set up. A turn that gets no memory is sent nowhere. */
export async function recallFor(store: Store, caller: Caller, message: string, afresh: boolean): Promise<Injection> {
  const query = endpointOf(store) && visibleFacts(store, caller, caller.user.id) ? speechIn(message) : '';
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
