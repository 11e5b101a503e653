import { kindOf } from '../../../shared/changes/table.ts';
import type { Coverage, Flag, ProposalSummary } from '../../../shared/schemas/proposals.ts';
import { cached } from '../../store/cached.ts';
import { lastSweep } from '../../store/ledger/check-results.ts';
import { changesOf, pendingProposals, type StoredChange, type StoredProposal } from '../../store/ledger/proposals.ts';
import { RESTORED, type Store } from '../../store/store.ts';
import { storedCases } from '../../store/tables/golden-cases.ts';
import { getMemo } from '../../store/tables/memos.ts';
import { coverageOf, isChecking, statedIn } from '../checks/coverage.ts';
import { basisOfChecks, gravityOf } from '../checks/report.ts';
import { CheckResults } from '../checks/results.ts';
import { areNoop, assessAll, followingStore } from './standing.ts';
import { acceptedFlags, summariseWaiting } from './summary.ts';

const RISK_OF_FLAG = 10;

/** Judged on every change as proposed, so that deciding does not move a proposal in the list. */
function riskOf(results: CheckResults): number {
  const riskOfFlags = (flags: Flag[]): number => Math.max(0, ...flags.map(gravityOf)) * RISK_OF_FLAG;
  const { changes, breaks } = results.asProposed();
  return changes.reduce(
    (most, { change, flags }) => Math.max(most, riskOfFlags(flags) + kindOf(change).risk),
    riskOfFlags(breaks),
  );
}

/** What holds until memory changes. */
interface Standing {
  version: number;
  changes: readonly StoredChange[];
  isNoop?: boolean;
  summary?: ProposalSummary;
}

/**
 * A pending proposal at one revision. A long queue is gone over after every change to memory, so an entry works out
 * each thing when it is first needed, and keeps what that change leaves true.
 */
export class Entry {
  private stored: StoredChange[] | undefined;
  private standing: Standing | undefined;
  private covered: { basis: string; coverage: Coverage } | undefined;
  private stated: string[] | undefined;
  private checked: CheckResults | undefined;
  private flagged: { edition: object; flag_keys: string[]; risk: number } | undefined;

  constructor(
    private readonly store: Store,
    readonly proposal: StoredProposal,
  ) {}

  /** Whether the store has come to say all of it. */
  isNoop(): boolean {
    const standing = this.now();
    standing.isNoop ??= areNoop(this.store, standing.changes);
    return standing.isNoop;
  }

  /** As of the last `follow`. */
  get results(): CheckResults {
    this.checked ??= new CheckResults(this.store, this.proposal, this.now().changes);
    return this.checked;
  }

  /** Reads what ranking needs. Lines added to a card follow that card, and are then other changes with other results. */
  follow(): this {
    if (this.checked?.changes !== this.now().changes) this.checked = undefined;
    this.flags();
    return this;
  }

  statedTexts(): string[] {
    this.stated ??= statedIn(this.store, this.now().changes);
    return this.stated;
  }

  risk(): number {
    return this.flags().risk;
  }

  summary(): ProposalSummary {
    const { store, proposal } = this;
    const standing = this.now();
    const [{ flag_keys }, coverage] = [this.flags(), this.coverage()];
    // A model may start to fail with no write.
    const checking = isChecking(store, proposal, standing.changes, coverage);
    const last = standing.summary;
    if (last?.flag_keys === flag_keys && last.coverage === coverage && last.checking === checking) return last;
    standing.summary = summariseWaiting(store, proposal, assessAll(store, standing.changes), flag_keys, coverage);
    return standing.summary;
  }

  private coverage(): Coverage {
    const basis = basisOfChecks(this.store);
    if (this.covered?.basis !== basis) this.covered = { basis, coverage: coverageOf(this.store, this.now().changes) };
    return this.covered.coverage;
  }

  private flags(): { flag_keys: string[]; risk: number } {
    const { results } = this;
    if (this.flagged?.edition !== results.edition)
      this.flagged = { edition: results.edition, flag_keys: [...acceptedFlags(results).keys()], risk: riskOf(results) };
    return this.flagged;
  }

  private now(): Standing {
    const { store } = this;
    const version = store.memoryVersion();
    if (this.standing?.version === version) return this.standing;
    this.stored ??= changesOf(store, this.proposal.id);
    const standing = { version, changes: followingStore(store, this.stored) };
    // After a rollback, the same version is handed out again.
    if (!store.isWriting) this.standing = standing;
    return standing;
  }
}

const lastRead = new WeakMap<Store, { era: string; byId: Map<string, Entry> }>();

/** Oldest first, with those that have become no-ops. */
export const queueEntries = cached('any write', (store): Entry[] => {
  // These outdate an entry without a new revision.
  const era = [getMemo<string>(store, RESTORED), lastSweep(store), storedCases(store).length > 0].join();
  const last = lastRead.get(store);
  const entries = pendingProposals(store).map((proposal) => {
    const known = last?.era === era ? last.byId.get(proposal.id) : undefined;
    return known?.proposal.revision === proposal.revision ? known : new Entry(store, proposal);
  });
  if (!store.isWriting) lastRead.set(store, { era, byId: new Map(entries.map((entry) => [entry.proposal.id, entry])) });
  return entries;
});
