import type { Change } from '../../../shared/changes/changes.ts';
import type { Flag } from '../../../shared/schemas/proposals.ts';
import type { Message, Pair } from '../../../shared/schemas/rows.ts';
import type { Store } from '../../store/store.ts';

/** What is put forward as a fact. */
export interface Statement extends Pair {
  /** The fact that it is, or will be. */
  factId: string;
  content: string;
  quote?: string | undefined;
  /** The dates that its change gives it. */
  valid_from?: string | null | undefined;
  valid_until?: string | null | undefined;
  /** The cited messages that its observer may read, or `null` if its evidence stays in another store. */
  evidence: Message[] | null;
  /** It should cite a message, since nothing else says where it came from. */
  needsEvidence?: boolean;
  /** The stored fact that it replaces, which it may well resemble. */
  replacedId?: string | undefined;
}

/** What the checks look at. It needs no change, so a stored fact or an imported row can be checked too. */
export interface CheckInput {
  /** Each new text that may reach a prompt. */
  texts: string[];
  statement?: Statement;
  /** A fact that is taken back. */
  withdrawn?: Pair & { content: string };
  /** The newer fact for which one is ended, on a check's guess. */
  successor?: Statement;
  /** A card before and after. `texts` are then its new lines. */
  card?: { subject_peer_id: string; base: string[]; items: string[] };
  widensSharing?: boolean;
  /** The messages that the person is shown beside it. */
  cited?: number[];
  change?: Change;
  /** Given for a change that no longer waits. */
  proposedAt?: string;
}

interface Row {
  name: string;
  /** The codes of the flags that it raises, gravest first. */
  codes: string[];
}

/** Runs wherever a change is judged, also under the write lock, so it only reads and takes milliseconds. */
interface NowCheck extends Row {
  when: 'now';
  /** What it says of the `input` alone still holds once the change is decided. What it says of `memory` does not. */
  reads: 'input' | 'memory';
  run(store: Store, input: CheckInput): Flag[];
}

export type Check = NowCheck | (Row & { when: 'rehearsed' });
