import { nameIn } from '../../../shared/changes/describe.ts';
import type { DiffItem } from '../../../shared/schemas/history.ts';
import { describeShare } from '../../../shared/schemas/sharing.ts';
import { describeValidity } from '../../../shared/schemas/validity.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import { plural, shorten } from '../../../shared/text/text.ts';
import { isRepointing, type RowWrite } from '../../store/ledger/journal.ts';
import { wordingsOf } from '../../store/ledger/provenance.ts';
import { keptMark } from '../../store/ledger/unreviewed.ts';
import type { Row, Table } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { readCardLines } from '../../store/tables/cards.ts';
import { factState } from '../../store/tables/facts.ts';
import { namesInShares } from '../sharing/readers.ts';

export type NameOf = (peerId: string) => string;

export const VALIDITY_TABLES: readonly Table[] = ['desk_fact_dates', 'desk_pins'];

const LINE_LENGTH = 20_000;

const text = (row: Row | null, column: string): string => shorten(String(row?.[column] ?? ''), LINE_LENGTH);

function verbOf({ before, after }: RowWrite): string {
  if (!before) return 'added';
  return after ? 'changed' : 'removed';
}

/** Shown as the prompt feels it: a fact that stops being active is a removed line. */
function describeFact(edit: RowWrite, row: Row, name: NameOf): DiffItem {
  const [was, now] = [edit.before?.status, edit.after?.status];
  const counts = (status: unknown, other: unknown): boolean =>
    status === 'active' || status === other || (status === 'candidate' && other !== 'active');
  const lines = (side: Row | null, other: unknown): string[] =>
    side && (other === undefined || counts(side.status, other)) ? [text(side, 'content')] : [];
  const noun = row.status === 'candidate' && (!was || !now) ? 'Candidate' : 'Fact';
  const kinds =
    edit.before && edit.after && edit.before.kind !== edit.after.kind ? `, now of kind ${text(row, 'kind')}` : '';
  const outcome = was && now && was !== now ? `went from ${was} to ${now}` : verbOf(edit);
  const gainedEvidence = was && now && edit.before?.evidence_json !== edit.after?.evidence_json;
  return {
    label: `${noun} about ${name(text(row, 'subject_peer_id'))} ${gainedEvidence ? 'has other evidence' : outcome}${kinds}`,
    before: lines(edit.before, now),
    after: lines(edit.after, was),
    fact_id: text(row, 'id'),
    peer_id: text(row, 'subject_peer_id'),
  };
}

type Describe = (edit: RowWrite, row: Row, name: NameOf, store: Store) => DiffItem;

function describer(
  label: (row: Row, name: NameOf) => string,
  lines: (row: Row, name: NameOf) => string[],
  link: (row: Row) => Partial<DiffItem>,
): Describe {
  return (edit, row, name) => ({
    label: `${label(row, name)} ${verbOf(edit)}`,
    before: edit.before ? lines(edit.before, name) : [],
    after: edit.after ? lines(edit.after, name) : [],
    ...link(row),
  });
}

/** A date or a pin, beneath the words of its fact. Those stay out of the label, which an undo's notes may keep. */
function besideFact(label: (row: Row) => string, line: (row: Row) => string): Describe {
  return (edit, row, _name, store) => {
    const fact_id = text(row, 'fact_id');
    const content = factState(store, fact_id)?.content ?? wordingsOf(store, fact_id).at(-1) ?? fact_id;
    const lines = (side: Row | null): string[] => [shorten(content, LINE_LENGTH), ...(side ? [line(side)] : [])];
    return { label: `${label(row)} ${verbOf(edit)}`, before: lines(edit.before), after: lines(edit.after), fact_id };
  };
}

/** Tables that are not here are bookkeeping, which a person has no need to see. */
const DESCRIBERS: Partial<Record<Table, Describe>> = {
  facts: describeFact,
  cards: describer(
    (row, name) => `${name(text(row, 'observer_peer_id'))}'s card of ${name(text(row, 'subject_peer_id'))}`,
    (row) => readCardLines(String(row.content_json)).items,
    (row) => ({ peer_id: text(row, 'subject_peer_id') }),
  ),
  summaries: describer(
    () => 'Summary',
    (row) => [text(row, 'content')],
    (row) => ({ session_id: text(row, 'scope_id') }),
  ),
  peer_aliases: describer(
    () => 'Alias',
    (row, name) => [
      `${text(row, 'alias')} is ${name(text(row, 'peer_id'))} (${row.verified ? 'verified' : 'unverified'})`,
    ],
    (row) => ({ peer_id: text(row, 'peer_id') }),
  ),
  desk_peer_marks: describer(
    (row, name) => `Standing of ${name(text(row, 'peer_id'))}`,
    (row) => [...(row.owner ? ['An owner'] : []), ...(row.settled ? ['Identity confirmed'] : [])],
    (row) => ({ peer_id: text(row, 'peer_id') }),
  ),
  desk_grants: describer(
    () => 'Share of a fact',
    (row, name) => [`Shared with ${describeShare(text(row, 'share'), name)}`],
    (row) => ({ fact_id: text(row, 'fact_id') }),
  ),
  desk_fact_dates: besideFact(
    (row) => (row.side === 'valid_from' ? 'Start of a fact' : 'End of a fact'),
    (row) => `Holds ${describeValidity({ [text(row, 'side')]: text(row, 'date') })}`,
  ),
  desk_pins: besideFact(
    () => 'Pin of a fact',
    () => 'Always in the prompt',
  ),
  desk_dismissals: (edit, row, name, store) => {
    const label = (): string =>
      text(row, 'id') === keptMark(text(row, 'fact_id')) ? 'Mark as kept' : 'Dismissal of a finding';
    if (row.fact_id) return besideFact(label, () => 'Not listed again')(edit, row, name, store);
    return describer(
      label,
      () => [],
      () => ({ peer_id: text(row, 'subject_peer_id') }),
    )(edit, row, name, store);
  },
  desk_teams: describer(
    (row) => (row.team_id === null ? 'Team' : 'Project'),
    (row) => [text(row, 'share')],
    () => ({}),
  ),
  desk_members: describer(
    () => 'Member',
    (row, name) => [`${name(text(row, 'agent_id'))} is in ${describeShare(text(row, 'share'), name)}`],
    (row) => ({ peer_id: text(row, 'agent_id') }),
  ),
  // The default share is the only setting that an entry writes.
  desk_settings: describer(
    () => 'Default share',
    (row) => [`New conclusions: ${String(parseStored(text(row, 'value_json')))}`],
    () => ({}),
  ),
  desk_recall_weights: describer(
    (row, name) => `Recall weight of ${name(text(row, 'agent_id'))}`,
    (row) => [`${text(row, 'kind')} counts ${text(row, 'weight')} times`],
    (row) => ({ peer_id: text(row, 'agent_id') }),
  ),
  desk_distinct_peers: describer(
    () => 'Note',
    (row, name) => [`${name(text(row, 'peer_id'))} and ${name(text(row, 'other_peer_id'))} are different people`],
    (row) => ({ peer_id: text(row, 'peer_id') }),
  ),
  desk_questions: describer(
    () => 'Question',
    (row) => [text(row, 'question'), ...(row.answer ? [`Answer: ${text(row, 'answer')}`] : [])],
    () => ({}),
  ),
  peers: describer(
    () => 'Peer',
    (row) => [`${text(row, 'display_name')} (${text(row, 'id')}, ${text(row, 'kind')})`],
    (row) => ({ peer_id: text(row, 'id') }),
  ),
};

const REPOINTED_NOUNS: Partial<Record<Table, string>> = { facts: 'fact', messages: 'message' };

/** An edit in a person's terms. `rows` is how many like rows a repointing stands for. */
export function describeEdit(store: Store, edit: RowWrite, name: NameOf, rows = 1): DiffItem | null {
  const row = edit.after ?? edit.before;
  if (!row) return null;
  const nameOrRepo: NameOf = (id) => (edit.table === 'desk_grants' ? nameIn(namesInShares(store), id) : name(id));
  if (!isRepointing(edit)) return DESCRIBERS[edit.table]?.(edit, row, nameOrRepo, store) ?? null;
  const noun = REPOINTED_NOUNS[edit.table];
  const [from = '', to = ''] = [edit.before, edit.after].map((side) => String(Object.values(side ?? {})[0]));
  return noun ? { label: `${plural(rows, noun)} moved`, before: [name(from)], after: [name(to)], peer_id: to } : null;
}
