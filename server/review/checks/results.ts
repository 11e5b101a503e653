import manifest from '../../../package.json' with { type: 'json' };
import type { Change } from '../../../shared/changes/changes.ts';
import type { Flag } from '../../../shared/schemas/proposals.ts';
import { basisOfContext } from '../../recall/context/context.ts';
import { hasLongBacklog } from '../../recall/search/fact-corpus.ts';
import { cached } from '../../store/cached.ts';
import type { Steps } from '../../store/connection/slices.ts';
import { digest } from '../../store/ids.ts';
import {
  type CheckResult,
  checkResultsOf,
  deleteCheckResults,
  type Group,
  type Stamp,
  type StoredFlag,
  saveCheckResult,
} from '../../store/ledger/check-results.ts';
import { getProposal, type StoredChange, type StoredProposal } from '../../store/ledger/proposals.ts';
import type { Store } from '../../store/store.ts';
import { storedCases } from '../../store/tables/golden-cases.ts';
import { heldNow, type Moment } from '../../store/tables/validity.ts';
import { acceptedOf } from '../apply.ts';
import { casesBrokenBy } from './broken-cases.ts';
import { basisOfChecks, flagsOn, gravestFirst } from './report.ts';
import { CHECKS } from './table.ts';

type Stamps = Record<Group, Stamp>;

const stampsAt = cached('any write', (store, _held: Moment): Stamps => {
  const stamp = (...read: unknown[]): Stamp => ({
    memory_version: store.memoryVersion(),
    basis: digest(manifest.version, JSON.stringify([hasLongBacklog(store), ...read])),
  });
  return {
    now: stamp(CHECKS, basisOfChecks(store)),
    rehearsed: stamp(storedCases(store), basisOfContext(store)),
  };
});

export function stampsOf(store: Store): Stamps {
  return stampsAt(store, heldNow(store));
}

function isCurrent(result: Stamp | undefined, stamp: Stamp): boolean {
  return result?.memory_version === stamp.memory_version && result.basis === stamp.basis;
}

/** What one result is about. */
interface Subject {
  changes: Change[];
  digest: string;
  results: Map<Group, CheckResult>;
}

/** What the checks have said of one waiting proposal: the stored results, and any that were worked out since. */
export class CheckResults {
  /** A new object whenever a result comes or goes. */
  edition = {};
  private readonly unsaved = new Map<string, CheckResult>();
  /** Each change as it is, and as its author wrote it. */
  private readonly wordings = new Map<Change, Subject>();
  /** What is rehearsed is the accepted changes together, and then all of them as proposed. */
  private readonly subjects: Record<Group, Subject[]>;

  constructor(
    private readonly store: Store,
    readonly proposal: StoredProposal,
    readonly changes: readonly StoredChange[],
  ) {
    const byDigest = new Map<string, Subject>();
    const subjectOf = (some: Change[]): Subject => {
      const key = digest(JSON.stringify(some));
      const subject = byDigest.get(key) ?? { changes: some, digest: key, results: new Map() };
      byDigest.set(key, subject);
      return subject;
    };
    for (const stored of changes)
      for (const change of [stored.change, stored.proposed]) if (change) this.wordings.set(change, subjectOf([change]));
    const rehearsed = [acceptedOf(changes), changes.map(({ change, proposed }) => proposed ?? change)];
    this.subjects = {
      now: [...byDigest.values()],
      rehearsed: storedCases(store).length > 0 ? rehearsed.map(subjectOf) : [],
    };
    for (const result of checkResultsOf(store, proposal.id))
      byDigest.get(result.change_digest)?.results.set(result.check_name, result);
  }

  /** Inside a write: stores what has been worked out, unless its proposal or the store has moved since. */
  static save(store: Store, all: readonly CheckResults[]): void {
    const stamps = stampsOf(store);
    for (const { proposal, unsaved, subjects } of all.filter((results) => !results.hasMoved())) {
      for (const result of unsaved.values())
        if (isCurrent(result, stamps[result.check_name])) saveCheckResult(store, proposal.id, result);
      unsaved.clear();
      const digests = [...subjects.now, ...subjects.rehearsed].map((subject) => subject.digest);
      deleteCheckResults(store, proposal.id, digests);
    }
  }

  /** Whether the proposal has been edited or decided since it was read. */
  hasMoved(): boolean {
    const now = getProposal(this.store, this.proposal.id);
    return now?.status !== 'pending' || now.revision !== this.proposal.revision;
  }

  hasUnsaved(): boolean {
    return this.unsaved.size > 0;
  }

  areCurrent(group: Group, stamps: Stamps): boolean {
    return this.subjects[group].every((subject) => isCurrent(subject.results.get(group), stamps[group]));
  }

  /** The memory version of the oldest result, and -1 if one is missing. */
  oldest(group: Group): number {
    const versions = this.subjects[group].map((subject) => subject.results.get(group)?.memory_version ?? -1);
    return versions.reduce((a, b) => Math.min(a, b), Infinity);
  }

  /** Works out the results that are missing or outdated, or all of them. It stores nothing. */
  *redo(group: Group, which: 'outdated' | 'all' = 'outdated'): Steps {
    const { store } = this;
    const stamp = stampsOf(store)[group];
    for (const subject of this.subjects[group]) {
      if (which === 'outdated' && isCurrent(subject.results.get(group), stamp)) continue;
      const flags =
        group === 'now'
          ? store.read(() => subject.changes.flatMap((change) => flagsOn(store, change)))
          : yield* casesBrokenBy(store, subject.changes);
      if (flags) this.add(group, subject, stamp, flags);
      else if (subject.results.delete(group)) this.edition = {};
      yield;
    }
  }

  /** For each change, its flags as it is now, gravest first. */
  flags(): Flag[][] {
    const broken = this.subjects.rehearsed[0]?.results.get('rehearsed')?.flags ?? [];
    let acceptedSoFar = 0;
    return this.changes.map(({ change, decision }) => {
      const place = decision === 'accept' ? acceptedSoFar++ : null;
      const breaks = broken.flatMap(({ index, ...flag }) => (index === place ? flag : []));
      return gravestFirst([...this.flagsOnWording(change), ...breaks]);
    });
  }

  /** Each change as its author wrote it, with its own flags; and the golden cases that they would break together. */
  asProposed(): { changes: { change: Change; flags: Flag[] }[]; breaks: Flag[] } {
    const changes = this.changes.map(({ change, proposed }) => proposed ?? change);
    return {
      changes: changes.map((change) => ({ change, flags: this.flagsOnWording(change) })),
      breaks: this.subjects.rehearsed[1]?.results.get('rehearsed')?.flags ?? [],
    };
  }

  private flagsOnWording(change: Change): Flag[] {
    return this.wordings.get(change)?.results.get('now')?.flags ?? [];
  }

  private add(check_name: Group, subject: Subject, stamp: Stamp, flags: StoredFlag[]): void {
    const result = { check_name, change_digest: subject.digest, ...stamp, flags };
    subject.results.set(check_name, result);
    this.unsaved.set(`${check_name} ${subject.digest}`, result);
    this.edition = {};
  }
}
