import { MemdeskError } from '../../shared/errors.ts';
import { lightForm, quoted } from '../../shared/text/text.ts';
import { parseTimestamp, toTimestamp } from '../../shared/time.ts';
import { claimsAround, hasWords, topicTest, Withholding } from '../recall/claims.ts';
import { agentScope, type Scope } from '../recall/scope.ts';
import { newId } from '../store/ids.ts';
import type { Store } from '../store/store.ts';
import { type Claim, deleteClaims, liveClaims, saveClaim } from '../store/tables/claims.ts';
import type { Caller } from './caller.ts';
import { storable } from './storable.ts';

const LASTS_MS = 30 * 60_000;

/** So that a process which ends cleanly can release what its callers hold. */
const holdersHere = new Set<string>();

function overlap(a: string, b: string): boolean {
  return topicTest(a)(b) || topicTest(b)(a);
}

/** A claim withholds from everyone but its holder, other instances of the same agent included. */
export function scopeOf(store: Store, caller: Caller): Scope<Caller> {
  return agentScope(store, caller, new Withholding(store, caller, ({ holder_id }) => holder_id === caller.holderId));
}

/** Returns the claim that now covers the topic: the caller's, new or renewed, or a rival's. Call it inside a write. */
export function claim(store: Store, caller: Caller, text: string): Claim {
  const topic = storable(store, text);
  if (!hasWords(topic))
    throw new MemdeskError(
      'invalid',
      `The topic ${quoted(topic)} has no word to match by. Name the work, as in "risk guard".`,
    );
  const around = claimsAround(store, caller);
  const rival = around.find((other) => other.holder_id !== caller.holderId && overlap(other.topic, topic));
  if (rival) return rival;
  const held = around.find((own) => own.holder_id === caller.holderId && lightForm(own.topic) === lightForm(topic));
  const now = store.now();
  const saved = {
    ...(held ?? {
      id: newId('claim'),
      topic,
      repo_id: caller.repoId ?? '',
      agent_id: caller.agentId,
      holder_id: caller.holderId,
      claimed_at: now,
    }),
    lapses_at: toTimestamp(new Date(parseTimestamp(now).getTime() + LASTS_MS)),
  };
  saveClaim(store, saved);
  holdersHere.add(caller.holderId);
  return saved;
}

/** Ends the caller's claims on a topic, or all of them, and returns their topics. */
export function release(store: Store, { holderId }: Caller, topic?: string): string[] {
  const own = liveClaims(store).filter(({ holder_id }) => holder_id === holderId);
  const exact = own.filter((held) => topic === undefined || lightForm(held.topic) === lightForm(topic));
  const ending = exact.length > 0 ? exact : own.filter((held) => overlap(held.topic, topic ?? ''));
  deleteClaims(
    store,
    ending.map(({ id }) => id),
  );
  return ending.map((held) => held.topic);
}

export function releaseAllHere(store: Store): void {
  const ids =
    holdersHere.size > 0
      ? liveClaims(store)
          .filter(({ holder_id }) => holdersHere.has(holder_id))
          .map(({ id }) => id)
      : [];
  if (ids.length > 0) store.write(() => deleteClaims(store, ids));
}
