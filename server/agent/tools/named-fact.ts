import { MemdeskError } from '../../../shared/errors.ts';
import { type Fact, type Pair, samePair } from '../../../shared/schemas/rows.ts';
import { describeValidity } from '../../../shared/schemas/validity.ts';
import { quoted, statementForm } from '../../../shared/text/text.ts';
import { type Scope, scopeAt } from '../../recall/scope.ts';
import { factsMatching, factsStating } from '../../recall/similar.ts';
import { asDataLine } from '../../recall/text/prompt-text.ts';
import { isVisible, visibleFacts } from '../../recall/visibility.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { asItStands, periodOf } from '../../store/tables/validity.ts';
import type { Caller } from '../caller.ts';

// An agent names a fact by its id, or by its line in the prompt, which has no id.

const BULLET = /^-\s+/;
/** A line's dates, or the labels that a chat may have been sent before an upgrade. */
const BRACKET = /\((?:\d{4}-\d\d-\d\d|undated|until |kind=)[^()]*\)$/;
/** The prompt cuts only a longer line than this, so a shorter one that ends in an ellipsis is a guess. */
const SHORTEST_CUT = 1_000;
const MOST_COMPARED = 20;

/** Whether the fact is the caller's own, and one that it may be told in this chat, whenever it holds. */
export function isWithinReach(store: Store, scope: Scope<Caller>, fact: Fact): boolean {
  const visible = visibleFacts(store, scopeAt(store, scope, { include_ended: true }), fact.subject_peer_id);
  return (
    fact.observer_peer_id === scope.requester.agentId &&
    isVisible(store, visible, fact.id) &&
    !scope.withheld?.withholds(fact.content)
  );
}

function factsShownAs(store: Store, pair: Pair, text: string): Fact[] {
  const length = text.endsWith('…') && text.length >= SHORTEST_CUT ? text.length : Number.POSITIVE_INFINITY;
  const unescaped = text
    .replaceAll('&lt;', '<')
    .replace(/\\([`~#])/g, '$1')
    .replace(/⟨U\+([\dA-F]{4,5})⟩/gi, (_, code: string) => String.fromCodePoint(Number.parseInt(code, 16)));
  const cut = Number.isFinite(length) ? factsMatching(store, pair, unescaped, MOST_COMPARED) : [];
  const ids = [
    ...[text, unescaped].flatMap((wording) => factsStating(store, pair, wording)),
    ...cut.filter(({ content }) => statementForm(asDataLine(content, length)) === statementForm(text)),
  ].map(({ id }) => id);
  return [...new Set(ids)].flatMap((id) => getFact(store, id) ?? []);
}

/** The likeliest reading first, since a fact's own words may end in a date. */
function readingsOf(store: Store, pair: Pair, name: string): Fact[][] {
  const byId = getFact(store, name);
  const line = name.replace(BULLET, '');
  const texts = new Set([name, line, line.replace(BRACKET, '').trim()]);
  return [byId ? [byId] : [], ...[...texts].map((text) => factsShownAs(store, pair, text))];
}

/** The one active fact of the pair that `name` stands for. A fact that is out of reach is refused as if there were none. */
export function namedFact(store: Store, scope: Scope<Caller>, pair: Pair, field: string, name: string): Fact {
  const refusal = (cause: string): MemdeskError =>
    new MemdeskError('invalid', `Nothing was saved: ${field} is ${quoted(name)}, ${cause}.`);
  const readings = readingsOf(store, pair, name).map((facts) =>
    facts.filter((fact) => isWithinReach(store, scope, fact)),
  );
  const [active = []] = readings
    .map((facts) => facts.filter((fact) => fact.status === 'active' && samePair(fact, pair)))
    .filter((facts) => facts.length > 0);
  const unended = active.filter((fact) => asItStands(store, fact) === fact);
  const matches = unended.length > 0 ? unended : active;
  const [match] = matches;
  if (match && matches.length === 1) return match;
  if (match) {
    const listed = matches.map(({ id }) => `${id} (${describeValidity(periodOf(store, id))})`);
    throw refusal(`which matches ${matches.length} facts. Give the id of one: ${listed.join(', ')}`);
  }
  const [other] = readings.flat();
  if (!other)
    throw refusal(
      "which names no active fact of yours about this peer. Give its whole text, or its id from memory_search. Another agent's fact and a card's line cannot be corrected this way",
    );
  throw refusal(
    samePair(other, pair)
      ? 'which has already ended or been replaced. Find what holds now with memory_search, or state it afresh with memory_conclude'
      : `which is about ${other.subject_peer_id}. Give that as peer`,
  );
}
