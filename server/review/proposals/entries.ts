import { kindOf } from '../../../shared/changes/table.ts';
import type { Flag, ProposalSummary } from '../../../shared/schemas/proposals.ts';
import { cached } from '../../store/cached.ts';
import { lastSweep } from '../../store/ledger/check-results.ts';
import { changesOf, pendingProposals, type StoredChange, type StoredProposal } from '../../store/ledger/proposals.ts';
import { RESTORED, type Store } from '../../store/store.ts';
import { storedCases } from '../../store/tables/golden-cases.ts';
import { getMemo } from '../../store/tables/memos.ts';
import { isChecking } from '../checks/coverage.ts';
import { basisOfChecks, gravityOf, inputOf } from '../checks/report.ts';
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
  summarised?: { basis: string; summary: ProposalSummary };
}

/**
 * A pending proposal at one revision. A long queue is gone over after every change to memory, so an entry works out
 * each thing when it is first needed, and keeps what that change leaves true.
 */
export class Entry {
  private stored: StoredChange[] | undefined;
  private standing: Standing | undefined;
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

  /** The texts of the facts that it states, accepted or not. */
  statedTexts(): string[] {
    this.stated ??= this.now().changes.flatMap(({ change }) => inputOf(this.store, change).statement?.content ?? []);
    return this.stated;
  }

  risk(): number {
    return this.flags().risk;
  }

  summary(): ProposalSummary {
    const { store } = this;
    const standing = this.now();
    const { flag_keys } = this.flags();
    const basis = basisOfChecks(store);
    if (standing.summarised?.summary.flag_keys !== flag_keys || standing.summarised.basis !== basis) {
      const summary = summariseWaiting(store, this.proposal, assessAll(store, standing.changes), flag_keys);
      standing.summarised = { basis, summary };
    }
    const { summary } = standing.summarised;
    // A model may start to fail with no write.
    return { ...summary, checking: isChecking(store, summary, summary.coverage, () => this.statedTexts()) };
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
