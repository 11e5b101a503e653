import { factsOf } from '../../../shared/changes/table.ts';
import { MemdeskError } from '../../../shared/errors.ts';
import { type Fact, MIRROR_SOURCE } from '../../../shared/schemas/rows.ts';
import { plural, quoted } from '../../../shared/text/text.ts';
import { findingsOfFact } from '../../store/findings/findings.ts';
import { contentsOf } from '../../store/ledger/history.ts';
import { Journal } from '../../store/ledger/journal.ts';
import { keptMark, type LearnedFact, learnedAfter } from '../../store/ledger/unreviewed.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { getMemo, setMemo } from '../../store/tables/memos.ts';
import { requireFact } from '../../store/tables/unknown-names.ts';
import { requireSame } from '../as-seen.ts';
import { REVIEWER } from '../draft.ts';
import { editDraft } from '../edits-in-place.ts';
import { undo } from '../history/undo.ts';
import { rewording, statusChange } from '../ops/facts.ts';
import { record } from '../record.ts';
import { submit } from '../submit.ts';
import { checked, factText } from '../validation.ts';
import { writeDismissal } from './decide.ts';

// What the policy let in since the person's last visit. None of it waits: what they pass over stays in memory.

/** In numbers of history entries. */
interface Visit {
  since: number;
  through: number;
  at: string;
}

/** A fact as the person was shown it. */
type Seen = Pick<Fact, 'id' | 'content'>;

const VISIT = 'last visit';
/** A reload or a second tab within this time is the same visit, and shows the same facts. */
const VISIT_DAYS = 4 / 24;

export function presentVisit(store: Store): Omit<Visit, 'at'> {
  const { since = 0, through = 0, at = '' } = getMemo<Visit>(store, VISIT) ?? {};
  return { since: at < store.daysAgo(VISIT_DAYS) ? through : since, through };
}

export function noteVisit(store: Store, through: number): void {
  store.write(() => {
    const visit = presentVisit(store);
    setMemo(store, VISIT, { since: visit.since, through: Math.max(through, visit.through), at: store.now() });
  });
}

function requireLearned(store: Store, seen: Seen[]): (LearnedFact & { fact: Fact })[] {
  const learned = new Map(learnedAfter(store, 0).map((one) => [one.fact_id, one]));
  return seen.map(({ id, content }) => {
    const one = learned.get(id);
    if (!one)
      throw new MemdeskError('conflict', `${quoted(content)} has been decided already, so nothing was written.`);
    const fact = requireFact(store, id);
    requireSame('The fact has been reworded since.', [content], [fact.content]);
    return { ...one, fact };
  });
}

/** A candidate becomes active, since the person has now reviewed it. A fact's flags were shown with it, and are settled too. */
export function keepLearned(store: Store, seen: (Seen & { wording?: string | undefined })[]): string {
  return store.write(() => {
    const facts = requireLearned(store, seen).map(({ fact }) => fact);
    const changes = facts.map((fact, index) => {
      const content = checked(factText.optional(), 'wording', seen[index]?.wording) ?? fact.content;
      return fact.status === 'candidate' ? { ...statusChange(fact, 'active'), content } : rewording(fact, content);
    });
    const written = submit(store, editDraft(changes), REVIEWER, 'apply').history_id;
    const peers = facts.map((fact) => fact.subject_peer_id);
    const journal = written
      ? new Journal(store, written)
      : record(store, { kind: 'edit', title: `Kept ${plural(facts.length, 'fact')}`, peers, ...REVIEWER });
    for (const fact of facts) {
      const flagged = findingsOfFact(store, fact.id).filter(({ kind }) => kind === 'unsupported');
      for (const id of [keptMark(fact.id), ...flagged.map((finding) => finding.id)])
        writeDismissal(journal, { ...fact, id, fact_id: fact.id });
    }
    return journal.historyId;
  });
}

/** Undoes the fact's entry or, if that wrote other things too, retracts the fact and brings back the one that it replaced. */
export function takeBackLearned(store: Store, seen: Seen): string | null {
  const [learned] = requireLearned(store, [seen]);
  if (!learned) return null;
  const { fact, history_id } = learned;
  const written = contentsOf(store, history_id).changes.filter(({ noop }) => !noop);
  // Hermes' file still has the entry, and only a retracted fact lets the prompt disown it.
  if (written.length === 1 && fact.source !== MIRROR_SOURCE) return undo(store, history_id, REVIEWER);
  const roles = written.map(({ change }) => factsOf(change)).find(({ heir }) => heir === fact.id);
  const old = getFact(store, roles?.outgoing?.id ?? '');
  const changes = [
    statusChange(fact, 'retracted'),
    ...(old?.status === 'superseded' ? [statusChange(old, 'active')] : []),
  ];
  return submit(store, editDraft(changes), REVIEWER, 'apply').history_id;
}
