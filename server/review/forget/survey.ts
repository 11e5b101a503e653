import { createHash } from 'node:crypto';
import { MemdeskError } from '../../../shared/errors.ts';
import type { ForgetItem, ForgetPreview, ForgetRequest, ForgetTarget } from '../../../shared/schemas/forget.ts';
import { quoted, shorten } from '../../../shared/text/text.ts';
import { copiesOf, doubtfulCopies } from '../../store/safekeeping/copies.ts';
import type { Store } from '../../store/store.ts';
import { findBookkeeping } from './bookkeeping.ts';
import { findInMemory, type Match } from './memory.ts';
import { type Erasure, findRecords, type TracedRecord } from './records.ts';
import { resolveTarget } from './target.ts';
import { traceTest } from './traces.ts';

// One reading gives both the preview and what is erased, so that the two cannot differ.

const TEXT_LENGTH = 500;

const NO_UNDO = 'Forgetting has no undo.';
const INDEXES: ForgetItem = {
  key: 'index:all',
  kind: 'index',
  reason: 'copy',
  count: 1,
  text: 'The search indexes, which are built again, and the vectors of what goes',
  where: '',
  optional: false,
  ticked: true,
};

export type Choices = Pick<ForgetRequest, 'keep' | 'also'>;

export interface Survey {
  preview: ForgetPreview;
  erasure: Erasure;
  going: Match[];
  records: TracedRecord[];
}

export function recordsFor(store: Store, erasure: Erasure): TracedRecord[] {
  return [...findRecords(store, erasure), ...findBookkeeping(store, erasure)];
}

export function copyWarnings({ path }: Store): string[] {
  return doubtfulCopies(path).map(
    (copy) => `${copy} may be a copy of this store, and keeps what it holds. Delete it if it is.`,
  );
}

/** Moves with anything that any choice of ticks would erase. */
function digestOf(heading: string[], matches: Match[], records: TracedRecord[]): string {
  const hash = createHash('sha256').update(JSON.stringify(heading));
  for (const { key, ticked, text, cuts } of matches) {
    hash.update(JSON.stringify([key, ticked, text]));
    for (const { table, id, row, text: held } of cuts)
      hash.update(JSON.stringify([id, table === 'messages' ? null : (held ?? row.content_json ?? row.alias)]));
  }
  for (const { key, count, where } of records) hash.update(JSON.stringify([key, count, where]));
  return hash.digest('hex').slice(0, 20);
}

function requireChoices(optional: Set<string>, { keep, also }: Choices): void {
  const unknown = [...keep, ...also].find((key) => !optional.has(key));
  if (unknown !== undefined)
    throw new MemdeskError(
      'invalid',
      `${quoted(unknown)} is not an item that can be ticked or unticked. Nothing was erased. The preview lists the keys.`,
    );
}

/** It only reads. With `seen`, it refuses unless that preview still holds. */
export function survey(store: Store, request: ForgetTarget & Choices & { seen?: string | undefined }): Survey {
  const target = resolveTarget(store, request);
  const matches = findInMemory(store, target);
  const [keep, also] = [new Set(request.keep), new Set(request.also)];
  const isChosen = ({ key, ticked }: Match): boolean => !keep.has(key) && (ticked || also.has(key));

  const outcomes = new Map<string, Omit<Survey, 'preview'>>();
  const outcomeOf = (goes: (match: Match) => boolean): Omit<Survey, 'preview'> => {
    const [going, kept] = [matches.filter(goes), matches.filter((match) => !goes(match))];
    const ticks = JSON.stringify(kept.map(({ key }) => key));
    const known = outcomes.get(ticks);
    if (known) return known;
    const erasure = { target, cuts: going.flatMap(({ cuts }) => cuts), trace: traceTest(target, going, kept) };
    const outcome = { going, erasure, records: recordsFor(store, erasure) };
    outcomes.set(ticks, outcome);
    return outcome;
  };
  const [most, usual, chosen] = [outcomeOf(() => true), outcomeOf(({ ticked }) => ticked), outcomeOf(isChosen)];

  const seen = digestOf([target.title, ...target.warnings], matches, most.records);
  if (request.seen !== undefined && request.seen !== seen)
    throw new MemdeskError(
      'conflict',
      'The store has changed since the preview, so nothing was erased. Look at the preview again.',
    );
  const optional = new Set([
    ...matches.flatMap(({ key, reason }) => (reason === 'target' ? [] : key)),
    ...[...usual.records, ...chosen.records].flatMap(({ key, reason }) => (reason === 'mention' ? key : [])),
  ]);
  requireChoices(optional, request);

  // A record that only an unticked item would take is listed too, so that ticking one erases nothing unseen.
  const traced = new Map(chosen.records.map((record) => [record.key, record]));
  const listed = new Map([...most.records.map((record) => [record.key, record] as const), ...traced]);
  const items = [
    ...matches.map((match): ForgetItem => {
      const { cuts, ...item } = match;
      return { ...item, count: cuts.length, ticked: isChosen(match), optional: optional.has(item.key) };
    }),
    ...[...listed.values()].map(({ erase: _erase, ...item }): ForgetItem => {
      if (traced.has(item.key)) return { ...item, ticked: !keep.has(item.key), optional: optional.has(item.key) };
      const where = ['Goes only with an item that is not ticked', item.where].filter(Boolean).join(': ');
      return { ...item, where, ticked: false, optional: false };
    }),
    INDEXES,
  ].map((item) => ({ ...item, text: shorten(item.text, TEXT_LENGTH) }));
  const warnings = [...target.warnings, ...copyWarnings(store), NO_UNDO];
  return {
    ...chosen,
    records: chosen.records.filter(({ key }) => !keep.has(key)),
    preview: { title: target.title, items, warnings, backups: copiesOf(store.path), seen },
  };
}
