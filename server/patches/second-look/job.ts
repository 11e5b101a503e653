import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import { LIMITS } from '../../../shared/limits.ts';
import type { SecondLookItem } from '../../../shared/schemas/second-look.ts';
import { isWithin, parseTimestamp } from '../../../shared/time.ts';
import type { Job } from '../../jobs/job.ts';
import { atOnce, inSpareTime } from '../../jobs/turns.ts';
import type { Model } from '../../models/chat-model.ts';
import { type ChecksEndpoint, checksEndpointOf, revisionKey } from '../../models/checks-endpoint.ts';
import { hasHadSecondLook } from '../../review/checks/second-look.ts';
import { watching } from '../../review/proposals/checking.ts';
import type { Steps } from '../../store/connection/slices.ts';
import { lastSweep } from '../../store/ledger/check-results.ts';
import { getProposal } from '../../store/ledger/proposals.ts';
import type { Store } from '../../store/store.ts';
import { askAbout, modelAt } from './ask.ts';
import { type Due, offeredAs, offeredAt, placeOf, storedFacts, waitingFacts } from './due.ts';
import { packetOf } from './packet.ts';
import { applyVerdicts } from './patch.ts';

const BATCH = { limit: 5, max_chars: 12_000 };
/** A local model may have to load first, and may run on a CPU. */
const TIMEOUT_MS = 180_000;
const MOST_TRIES = 3;
const FIRST_WAIT_MS = 1_000;
const LONGEST_WAIT_MS = 300_000;

const NO_VERDICT =
  'The model answered, but with no verdict that could be used. If that goes on, name a larger one with the setting checks.model.';

/** The requests that brought no verdict on one item. */
interface Tries {
  id: string;
  /** A reply came. */
  unanswered: number;
  /** None came, which may be the endpoint's fault and not the item's. */
  failed: number;
}

const nowMs = (store: Store): number => parseTimestamp(store.now()).getTime();

/** The work with one endpoint. Nothing of it is stored, so what is given up is asked again after a restart. */
class Asking {
  private model: Model | undefined;
  /** By place. */
  private readonly tries = new Map<string, Tries>();
  private noneStoredAt: string | undefined;
  private fruitless = { count: 0, at: 0 };

  constructor(
    private readonly store: Store,
    readonly endpoint: ChecksEndpoint,
    private readonly timeoutMs: number,
  ) {}

  /** Sends at most one batch. Says whether it found nothing to send. */
  async pass(signal: AbortSignal): Promise<boolean> {
    const { store, endpoint, fruitless } = this;
    const waitMs = Math.min(FIRST_WAIT_MS * 2 ** (fruitless.count - 1), LONGEST_WAIT_MS);
    if (fruitless.count > 0 && isWithin(waitMs, fruitless.at, nowMs(store))) return false;
    const batch = await inSpareTime(this.nextBatch(), signal);
    const [first] = batch;
    if (!first) return true;
    // With a request that holds no item, a dead endpoint is told from an item that makes a live one fail.
    const isSuspect = (this.triesAt(first.place)?.failed ?? 0) >= MOST_TRIES - 1;
    try {
      if (isSuspect) await this.ask([], signal);
    } catch (error) {
      return this.fail(error, true);
    }
    const { items } = store.read(() => packetOf(store, batch, {}, BATCH));
    if (items.length === 0 || checksEndpointOf(store) !== endpoint) return false;
    let verdicts: unknown[];
    try {
      verdicts = await this.ask(items, signal);
    } catch (error) {
      this.count(items, isSuspect ? { unanswered: MOST_TRIES } : { failed: 1 });
      return this.fail(error, !isSuspect);
    }
    const patch = { verdicts: verdicts.slice(0, LIMITS.changes) };
    await store.writeWhenFree(() => applyVerdicts(store, {}, patch, 'apply'));
    return this.settle(items);
  }

  private async ask(items: SecondLookItem[], signal: AbortSignal): Promise<unknown[]> {
    this.model ??= modelAt(this.endpoint);
    return askAbout(this.model, items, AbortSignal.any([signal, this.endpoint.inUse.signal]), this.timeoutMs);
  }

  /** They count only for the wording that was sent. */
  private triesAt(place: string): Tries | undefined {
    const tries = this.tries.get(place);
    return tries && tries.id === offeredAt(this.store, place)?.id ? tries : undefined;
  }

  private isGivenUp({ place }: Due): boolean {
    return (this.triesAt(place)?.unanswered ?? 0) >= MOST_TRIES;
  }

  private noteGivenUp(waiting: Due[]): void {
    const open = new Set(waiting.filter((due) => !this.isGivenUp(due)).map(({ origin }) => origin));
    const closed = waiting.flatMap(({ origin }) => (open.has(origin) ? [] : (getProposal(this.store, origin) ?? [])));
    this.endpoint.givenUp = new Set(closed.map(revisionKey));
  }

  /** An item that has been tried goes alone, so that it spoils no other's answer. */
  private *nextBatch(): Steps<Due[]> {
    const waiting = yield* waitingFacts(this.store);
    this.noteGivenUp(waiting);
    const open = waiting.filter((due) => !this.isGivenUp(due));
    const due = open.length > 0 ? open : yield* this.nextStored();
    const fresh = due.filter(({ place }) => !this.triesAt(place));
    const retry = due.find(({ place }) => this.triesAt(place));
    // New arrivals go first. But while requests fail, they would only be used up one batch after another.
    const isRetryNext = fresh.length === 0 || open.length === 0 || this.endpoint.isFailing;
    return retry && isRetryNext ? [retry] : fresh.slice(0, BATCH.limit);
  }

  /** Finding none takes a pass over all of history, so that is not done again for every turn that is captured. */
  private *nextStored(): Steps<Due[]> {
    const state = `${this.store.memoryVersion()} ${lastSweep(this.store)}`;
    if (state === this.noneStoredAt) return [];
    const due = yield* storedFacts(this.store, (one) => !this.isGivenUp(one), BATCH.limit);
    if (due.length === 0) this.noneStoredAt = state;
    return due;
  }

  private count(items: SecondLookItem[], { unanswered = 0, failed = 0 }: Partial<Tries>): void {
    for (const { id } of items) {
      const last = this.tries.get(placeOf(id));
      const before = last?.id === id ? last : { unanswered: 0, failed: 0 };
      this.tries.set(placeOf(id), { id, unanswered: before.unanswered + unanswered, failed: before.failed + failed });
    }
  }

  /** After a reply. An item that was edited or decided meanwhile is not the model's fault. */
  private settle(items: SecondLookItem[]): false {
    const left = items.filter(({ id }) => {
      const offered = offeredAs(this.store, id);
      return offered && !hasHadSecondLook(this.store, offered.statement);
    });
    for (const item of items) if (!left.includes(item)) this.tries.delete(placeOf(item.id));
    this.count(left, { unanswered: 1 });
    if (left.length === items.length)
      return this.fail(new MemdeskError('unavailable', NO_VERDICT), this.fruitless.count + 1 >= MOST_TRIES);
    this.fruitless = { count: 0, at: 0 };
    Object.assign(this.endpoint, { failure: null, isFailing: false });
    return false;
  }

  /** It throws only a failure that is new, so that the log has each once. */
  private fail(error: unknown, isFailing: boolean): false {
    const { endpoint, store } = this;
    if (endpoint.inUse.signal.aborted) return false;
    const isNew = messageOf(error) !== endpoint.failure;
    this.fruitless = { count: this.fruitless.count + 1, at: nowMs(store) };
    Object.assign(endpoint, { failure: messageOf(error), isFailing });
    this.noteGivenUp(store.read(() => atOnce(waitingFacts(store))));
    if (isNew) throw error;
    return false;
  }
}

/** Sends the facts that are due to the endpoint in `checks.url`, if the person has named one. */
export function secondLooking(timeoutMs = TIMEOUT_MS): Job {
  let asking: Asking | undefined;
  const job = watching(async (store, signal) => {
    const endpoint = checksEndpointOf(store);
    if (!endpoint) return true;
    if (asking?.endpoint !== endpoint) asking = new Asking(store, endpoint, timeoutMs);
    return asking.pass(signal);
  });
  // It does its own waiting after a failure, which a change of the settings ends.
  return { ...job, longestWaitMs: 2_000 };
}
