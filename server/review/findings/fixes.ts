import type { Change, ChangeOf } from '../../../shared/changes/changes.ts';
import type { Fix } from '../../../shared/findings/schemas.ts';
import { isLive, pairOf } from '../../../shared/schemas/rows.ts';
import { statementForm } from '../../../shared/text/text.ts';
import { findingsOfFact } from '../../store/findings/findings.ts';
import type { Store } from '../../store/store.ts';
import { cardLines } from '../../store/tables/cards.ts';
import { getFact } from '../../store/tables/facts.ts';
import { cardReplacement } from '../ops/cards.ts';
import { linesRelatedTo } from './card-lines.ts';
import { type OpenFinding, opened } from './findings.ts';

// A fix with all that has to go with it, so that mending one fault leaves no other behind.

type CardChange = ChangeOf<'replace_card'>;

/** A fact stands for its copies, so they are merged into it first. Otherwise one of them would take over its fault. */
function mergesOfCopies(store: Store, { facts, stored }: OpenFinding): Change[] {
  return facts
    .flatMap(({ id }) => findingsOfFact(store, id))
    .filter(({ id, kind, safe }) => kind === 'duplicate' && safe && id !== stored.id)
    .flatMap((copies) => opened(store, copies)?.fixes[0]?.changes ?? []);
}

/** The lines that say what a change ends or rewords, each with what the card should have in its place. */
function linesMovedBy(store: Store, change: Change, card: string[]): [line: string, instead: string[]][] {
  if (change.op === 'edit_fact')
    return card
      .filter((line) => statementForm(line) === statementForm(change.base.content))
      .map((line) => [line, [change.content]]);
  const ends = change.op === 'set_fact_validity' || (change.op === 'set_fact_status' && !isLive(change.status));
  const fact = ends ? getFact(store, change.fact_id) : undefined;
  if (fact?.status !== 'active') return [];
  const successor = change.op === 'set_fact_status' ? getFact(store, change.successor_id ?? '') : undefined;
  const isThere = successor && linesRelatedTo(store, successor, 'repeats_fact').length > 0;
  return linesRelatedTo(store, fact, 'repeats_fact').map((line) => [
    line,
    successor && !isThere ? [successor.content] : [],
  ]);
}

/** The card may say it too, and from there it would stay in every prompt. */
function cardInStep(store: Store, finding: OpenFinding, changes: Change[]): Change[] {
  const base = cardLines(store, finding);
  const moved = new Map(changes.flatMap((change) => linesMovedBy(store, change, base)));
  if (moved.size === 0) return [];
  const items = [...new Set(base.flatMap((line) => moved.get(line) ?? line))];
  return [cardReplacement(finding, base, items)];
}

export function completed(store: Store, finding: OpenFinding, changes: Change[]): Change[] {
  if (changes.every(({ op }) => op === 'replace_card')) return changes;
  return [...mergesOfCopies(store, finding), ...changes, ...cardInStep(store, finding, changes)];
}

export function fixesOf(store: Store, finding: OpenFinding): Fix[] {
  return finding.fixes.map((fix) => ({ ...fix, changes: completed(store, finding, fix.changes) }));
}

/** Makes a fix on a card that may have had others. */
function withLineFixed(lines: string[], fix: CardChange): CardChange {
  const gone = fix.base.filter((line) => !fix.items.includes(line));
  const added = fix.items.filter((line) => !fix.base.includes(line) && !lines.includes(line));
  return { ...fix, items: lines.flatMap((line) => (line === gone[0] ? added : gone.includes(line) ? [] : line)) };
}

/** The suggested fixes as one list of changes. Each was written against the store as it is, so no two may alter one fact. */
export function combined(store: Store, findings: readonly OpenFinding[]): { changes: Change[]; mended: OpenFinding[] } {
  const [changes, mended, taken] = [new Map<string, Change>(), [] as OpenFinding[], new Set<string>()];
  const cards = new Map<string, CardChange>();
  for (const finding of findings) {
    const [suggested] = fixesOf(store, finding);
    const isCopies = finding.kind === 'duplicate' && finding.isSafe;
    const ids = isCopies || finding.line !== undefined ? [] : finding.facts.map(({ id }) => id);
    if (!suggested || ids.some((id) => taken.has(id))) continue;
    for (const id of ids) taken.add(id);
    mended.push(finding);
    for (const change of suggested.changes) {
      if (change.op !== 'replace_card') changes.set(JSON.stringify(change), change);
      else {
        const key = JSON.stringify(pairOf(change));
        cards.set(key, withLineFixed(cards.get(key)?.items ?? change.base, change));
      }
    }
  }
  return { changes: [...changes.values(), ...cards.values()], mended };
}
