import type { ContextLine } from '../../shared/schemas/context.ts';
import type { Pair } from '../../shared/schemas/rows.ts';
import { cardLine, factStatement, statementIn } from '../recall/context/context-lines.ts';
import { isVisible, type VisibleFacts } from '../recall/visibility.ts';
import { mergedInto } from '../review/ops/duplicates.ts';
import { cached } from '../store/cached.ts';
import type { Store } from '../store/store.ts';
import { cardLines } from '../store/tables/cards.ts';
import { getFact } from '../store/tables/facts.ts';
import { asItStands } from '../store/tables/validity.ts';
import { type Update, unsent } from './unsent.ts';

type Standing = 'true' | 'untrue' | 'no longer shared';

/** By line. Every turn asks again about all that the conversation has been sent. */
const standingsFor = cached('memory changes', (_store, _visible: VisibleFacts) => new Map<string, Standing>());

function standingOf(store: Store, pair: Pair, visible: VisibleFacts, line: ContextLine): Standing {
  if (line.section === 'card')
    return cardLines(store, pair).some((item) => cardLine(item).text === line.text) ? 'true' : 'untrue';
  if (!line.fact_id) return 'true';
  const fact = getFact(store, line.fact_id);
  if (!fact) return 'untrue';
  if (isVisible(store, visible, fact.id)) return factStatement(fact) === statementIn(line) ? 'true' : 'untrue';
  if (isVisible(store, visible, mergedInto(store, fact) ?? '')) return 'true';
  // Taking it back would say it once more, to someone who may no longer hear it.
  const isShared = fact.observer_peer_id !== pair.observer_peer_id || visible.reader.subject_id === null;
  const isReadable = isVisible(store, { ...visible, held: { when: 'ever' } }, fact.id);
  return isShared && !isReadable && asItStands(store, fact).status === 'active' ? 'no longer shared' : 'untrue';
}

/** What a conversation needs of the context, given the lines that it has been sent and how each stands now. */
export function updateFor(
  store: Store,
  pair: Pair,
  visible: VisibleFacts,
  context: ContextLine[],
  sent: ContextLine[] | null,
): Update {
  const known = standingsFor(store, visible);
  for (const { text, fact_id } of context) if (fact_id) known.set(text, 'true');
  for (const line of sent ?? [])
    if (!known.has(line.text)) known.set(line.text, standingOf(store, pair, visible, line));
  const heard = sent?.filter(({ text }) => known.get(text) !== 'no longer shared') ?? null;
  return unsent(context, heard, ({ text }) => known.get(text) === 'true');
}
