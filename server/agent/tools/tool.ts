import { z } from 'zod';
import type { Pair } from '../../../shared/schemas/rows.ts';
import { needsApproval } from '../../importers/hermes/settings.ts';
import type { Meaning } from '../../recall/meaning/meaning.ts';
import type { Scope } from '../../recall/scope.ts';
import { refusal, type VisibleFacts, visibleFacts, visiblePair } from '../../recall/visibility.ts';
import type { Actor } from '../../review/draft.ts';
import type { Delivery } from '../../review/submit.ts';
import type { Store } from '../../store/store.ts';
import { resolvePeer } from '../../store/tables/peers.ts';
import { requirePeer } from '../../store/tables/unknown-names.ts';
import type { Caller } from '../caller.ts';

/** What is settled before a tool runs. */
export interface Call {
  scope: Scope<Caller>;
  /** Of its `query`, if it has one. */
  meaning: Meaning;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject, Result extends object = object> {
  name: string;
  description: string;
  input: Input;
  /** Whether a call with these arguments may write. Without this, the tool only reads. */
  writes?(input: z.output<Input>): boolean;
  /** The new facts in its arguments, which are embedded first so that they can be checked by meaning. */
  statements?(input: z.output<Input>): string[];
  /** For everyday conversation, where the others are for the owner's maintenance runs. */
  everyday?: true;
  run(store: Store, caller: Caller, input: z.output<Input>, call: Call): Result;
  /** Its `query` searches the words of several peers. */
  searchesAcrossPeers?: true;
  /** Bookkeeping that follows a read. */
  afterwards?(store: Store, result: Result): void;
}

export function tool<Input extends z.ZodObject, Result extends object>(definition: Tool<Input, Result>): Tool {
  return definition;
}

export const peer = z.string().optional().describe('Id or alias, if not the user; "ai" is you');

export function most(what: string, byDefault: number): z.ZodDefault<z.ZodInt> {
  return z.int().default(byDefault).describe(`The most ${what}`);
}

/** `user` and `ai` are this conversation's own two, whatever the stored aliases say. */
export function peerIdFor(store: Store, caller: Caller, name = 'user'): string | undefined {
  if (name === 'user') return caller.user.id;
  if (name === 'ai') return caller.agentId;
  // Only the owner is told which names exist.
  return caller.audience.kind === 'owner' ? requirePeer(store, name).id : resolvePeer(store, name)?.id;
}

export function pairFor(store: Store, caller: Caller, name: string | undefined): Pair {
  const pair = visiblePair(caller, peerIdFor(store, caller, name));
  if (!pair) throw refusal(caller);
  return pair;
}

export function factsFor(store: Store, scope: Scope<Caller>, name: string | undefined): VisibleFacts {
  const visible = visibleFacts(store, scope, peerIdFor(store, scope.requester, name));
  if (!visible) throw refusal(scope.requester);
  return visible;
}

export function actorOf({ agentId, via, hermesHome }: Caller): Actor {
  return { actor: agentId, via, ...(hermesHome !== undefined && needsApproval(hermesHome) && { alwaysWaits: true }) };
}

/** Why something was dropped may quote the owner's reason for rejecting it, which is not for others. */
export function toldTo({ audience }: Caller, delivery: Delivery): Delivery {
  return audience.kind === 'owner' ? delivery : { ...delivery, dropped: [] };
}

/** Says what became of a write, so that a model never reports as saved what is only waiting. */
export function outcomeOf({
  status,
  proposal_id,
  history_id,
  dropped = [],
  question_ids = [],
}: Partial<Delivery>): object {
  if (status === 'applied' && history_id === null && question_ids.length === 0) {
    return { status: 'nothing_new', message: 'Memory already says this.' };
  }
  const reasons = dropped.map(({ message }) => message);
  if (status === 'pending_review') {
    return {
      status,
      proposal_id,
      message: ['Not saved yet: it is waiting for the owner to review it. Do not send it again.', ...reasons].join(' '),
    };
  }
  return status === 'nothing_new'
    ? { status, message: ['Nothing was saved.', ...reasons].join(' ') }
    : {
        status,
        history_id,
        ...(reasons.length > 0 && { message: ['Some of it was left out.', ...reasons].join(' ') }),
      };
}
