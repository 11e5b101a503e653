import { type Change, isNewFact } from '../../../shared/changes/changes.ts';
import type { Flag } from '../../../shared/schemas/proposals.ts';
import type { Pair } from '../../../shared/schemas/rows.ts';
import { quoted, statementForm } from '../../../shared/text/text.ts';
import { factsStating, likenessTo } from '../../recall/similar.ts';
import { termsOf } from '../../recall/text/analyse.ts';
import { cached } from '../../store/cached.ts';
import { type AskScope, rejectionStamp } from '../../store/ledger/asks.ts';
import type { Store } from '../../store/store.ts';
import { hasPassed, validityOf } from '../../store/tables/validity.ts';
import { effectsOfLine, ends, says } from '../ops/effects.ts';
import { rulesFor } from '../ops/table.ts';
import { askOf, type EarlierAsk, earlierAsks, wordingIn } from '../proposals/asks.ts';
import type { CheckInput } from './check.ts';
import { NEARLY_THE_SAME } from './likeness.ts';

const WORDINGS_COMPARED = 500;

interface Rejections {
  byEffect: Map<string, EarlierAsk>;
  /** The newest rejected facts. */
  wordings: { ask: EarlierAsk; terms: readonly string[] }[];
}

/** A card's ask is for one line, and a replacement's for one of its wordings. */
function rejectedEffectsOf(ask: EarlierAsk): string[] {
  if (ask.op === 'replace_card') return ask.line ? effectsOfLine(ask.line) : [];
  const { asked, applied } = ask.changes();
  if (asked.op !== 'replace_fact') return rulesFor(asked).effects(asked);
  return [says(wordingIn(ask)), ...(applied ? [] : [ends(asked.fact_id)])];
}

/** The person took its words, and overruled only its dates or its pin. */
function wasOnlyRedated(ask: EarlierAsk): boolean {
  const applied = ask.op === 'add_fact' || ask.op === 'replace_fact' ? ask.changes().applied : null;
  return (
    applied !== null &&
    isNewFact(applied) &&
    applied.subject_peer_id === ask.subject_peer_id &&
    statementForm(applied.content) === statementForm(wordingIn(ask))
  );
}

const rejectionsIn = cached('memory changes', (store, scope: AskScope, _rejectionStamp: string): Rejections => {
  const asks = earlierAsks(store, scope, 'rejected').filter((ask) => !wasOnlyRedated(ask));
  const facts = asks.filter(({ op }) => op === 'add_fact' || op === 'replace_fact').slice(0, WORDINGS_COMPARED);
  return {
    byEffect: new Map(asks.toReversed().flatMap((ask) => rejectedEffectsOf(ask).map((effect) => [effect, ask]))),
    wordings: facts.map((ask) => ({ ask, terms: termsOf(wordingIn(ask)) })),
  };
});

function rejectionsAbout(store: Store, { subject_peer_id, observer_peer_id }: AskScope): Rejections {
  return rejectionsIn(store, { subject_peer_id, observer_peer_id }, rejectionStamp(store));
}

/** The rejection that a change would undo by another route, such as superseding a fact that was not to be retracted. */
export function rejectionOverruledBy(store: Store, change: Change): EarlierAsk | undefined {
  const { byEffect } = rejectionsAbout(store, askOf(change));
  if (byEffect.size === 0) return undefined;
  return rulesFor(change)
    .effects(change)
    .flatMap((effect) => byEffect.get(effect) ?? [])
    .find((rejected) => !isBesideThePoint(store, change, rejected));
}

/** Another wording may well replace the same fact, and a fact that has been accepted since may go on the card. */
function isBesideThePoint(store: Store, change: Change, rejected: EarlierAsk): boolean {
  if (change.op === 'replace_fact')
    return rejected.op === 'replace_fact' && statementForm(wordingIn(rejected)) !== statementForm(change.content);
  // It has ended all the same, by a date that the person gave or let stand.
  if (change.op === 'set_fact_status' && change.status === 'superseded')
    return hasPassed(store, validityOf(store, change.fact_id).valid_until);
  if (change.op !== 'replace_card' || rejected.op === 'replace_card') return false;
  return factsStating(store, change, wordingIn(rejected)).some(({ status }) => status === 'active');
}

function rejectionCloseTo(store: Store, statement: Pair & { content: string }): EarlierAsk | undefined {
  const { wordings } = rejectionsAbout(store, statement);
  if (wordings.length === 0) return undefined;
  const likeness = likenessTo(store, statement, statement.content);
  return wordings.find(({ terms }) => likeness(terms) >= NEARLY_THE_SAME)?.ask;
}

export function rejectedFlags(store: Store, { change, statement }: CheckInput): Flag[] {
  const rejected = (change && rejectionOverruledBy(store, change)) ?? (statement && rejectionCloseTo(store, statement));
  if (!rejected) return [];
  const why = rejected.reason ? ` The reason was ${quoted(rejected.reason)}.` : '';
  return [{ code: 'similar_rejected', message: `It is close to ${quoted(rejected.text)}, which was rejected.${why}` }];
}
