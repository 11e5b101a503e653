import type { ChangeEdit } from '../schemas/proposals.ts';
import type { Pair } from '../schemas/rows.ts';
import type { Change, FactState } from './changes.ts';

/** A change in words: what it does, whom it concerns, and its text before and after. */
export interface ChangeDescription {
  title: string;
  about: string;
  before: string[];
  after: string[];
}

/** A verb, and the noun that is counted after it. */
export type Action = [verb: string, noun: string, nouns?: string];

export type NameOf = (id: string) => string;

export type EditableField = Exclude<keyof ChangeEdit, 'decision' | 'revision' | 'allow_empty' | 'base'>;

/** The fields of a change that hold a peer's id, by name. */
export type PeerFields = Partial<Pair> & Record<string, string | null>;

/** The parts that facts play in a change. */
export interface FactRoles {
  /** The one that it stores or alters. */
  heir?: string;
  /** The one whose place the heir takes. */
  outgoing?: { id: string; content: string };
  /** The stored one that it was written against. */
  stored?: string;
}

/** What can be told from one kind of change alone. What needs the store is in the server's `Rules`. */
export interface Kind<C extends Change> {
  /** How much it can break, from 0 to 5, for the order of the queue. Any flag outranks it. */
  risk: number;
  describe(change: C, name: NameOf): ChangeDescription;
  /** Its part in a title such as "add 3 facts, retract 1". */
  action(change: C): Action;
  /** Every peer that it refers to. Each must exist, and a rebase follows it into a merge. */
  peers(change: C): PeerFields;
  facts(change: C): FactRoles;
  /** The facts that it supersedes or retracts, and that so no longer make a new one a duplicate. */
  retires(change: C): string[];
  /** The messages that it rests on, or `null` for a kind that cannot cite any. */
  cites(change: C): number[] | null;
  /** What a person may edit while it waits. */
  editable(change: C): readonly EditableField[];
}

export function aboutPair({ subject_peer_id, observer_peer_id }: Pair, name: NameOf): string {
  return `${name(subject_peer_id)}, as known to ${name(observer_peer_id)}`;
}

export function oneFact({ fact_id, base }: { fact_id: string; base: FactState | null }): FactRoles {
  return { heir: fact_id, stored: base ? fact_id : undefined };
}

/** Two names at most: "Ada and Bo", or "Ada and 2 others". */
export function listOf(ids: string[], name: NameOf): string {
  return ids.length <= 2 ? ids.map(name).join(' and ') : `${name(ids[0] ?? '')} and ${ids.length - 1} others`;
}
