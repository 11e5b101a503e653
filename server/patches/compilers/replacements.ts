import type { ChangeOf, NewFactChange } from '../../../shared/changes/changes.ts';
import { isLive, samePair } from '../../../shared/schemas/rows.ts';
import { quoted } from '../../../shared/text/text.ts';
import { assess, batchOf } from '../../review/assess.ts';
import { replacesProblem } from '../../review/edits-in-place.ts';
import { datingProblems } from '../../review/ops/dating.ts';
import { replacing } from '../../review/ops/new-facts.ts';
import { askOf, keyOf } from '../../review/proposals/asks.ts';
import type { PatchReader } from '../reader.ts';

export interface NewFactEntry {
  at: string;
  added: ChangeOf<'add_fact'>;
  replaces: string | undefined;
}

function replacement(reader: PatchReader, { at, added, replaces }: NewFactEntry): NewFactChange {
  const named = replaces === undefined ? undefined : reader.fact(replaces);
  // Another agent's fact is not so much as admitted to exist.
  const old = named?.observer_peer_id === added.observer_peer_id ? named : undefined;
  // A patch that is sent twice has replaced it already. That is no error: it adds nothing.
  const isDone = old?.status === 'superseded' && samePair(old, added);
  if (isDone && assess(reader.store, added, batchOf([])).write === null) return added;

  const problem = replaces === undefined ? null : replacesProblem(added, replaces, old);
  if (problem) reader.fail(`${at}.${problem}; use an id from the packet, or leave it out`);
  const replaced = problem ? undefined : old;
  for (const why of datingProblems(reader.store, added, replaced)) reader.fail(`${at}.${why}`);
  if (!replaced) return added;
  if (!isLive(added.status))
    reader.fail(`${at}.status: a ${added.status} fact can replace none; leave out one of them`);
  // A candidate would leave memory with neither.
  return replacing({ ...added, status: 'active' }, replaced);
}

/** A patch's new facts, with their dates checked, and each in the place of the fact that it names. */
export function withReplacements(reader: PatchReader, entries: readonly NewFactEntry[]): NewFactChange[] {
  const replacedAt = new Map<string, string>();
  const said = new Map<string, NewFactEntry>();
  const hasReplacement = entries.some(({ replaces }) => replaces !== undefined);
  return entries.map((entry) => {
    const { at, added, replaces } = entry;
    const key = hasReplacement ? keyOf(askOf(added)) : at;
    const twin = said.get(key);
    if (replaces !== undefined && replacedAt.has(replaces))
      reader.fail(
        `${at}.replaces: the fact ${quoted(replaces)} is already replaced at ${replacedAt.get(replaces)}; name it once, and add the other fact without replaces`,
      );
    else if (twin && (replaces ?? twin.replaces) !== undefined)
      reader.fail(`${at} says the same as ${twin.at}, and would be stored twice; send it once, with one replaces`);
    if (replaces !== undefined && !replacedAt.has(replaces)) replacedAt.set(replaces, at);
    said.set(key, entry);
    return replacement(reader, entry);
  });
}
