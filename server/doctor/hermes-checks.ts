import type { Platform } from '../../shared/schemas/status.ts';
import { plural } from '../../shared/text/text.ts';
import { hermesStatus } from '../agent/hermes-status.ts';
import { platformsWithoutSender } from '../review/identity/platforms.ts';
import { allStandings, doubtfulAliases } from '../review/identity/standing.ts';
import type { Store } from '../store/store.ts';
import { sendingAliases } from '../store/tables/messages.ts';
import type { Problem } from './problem.ts';

/** Who has written to an agent and was not given the memory that they may expect. Only a person can say who they are. */
export function checkSenders(store: Store): Problem[] {
  const met = platformsWithoutSender(store);
  const named = (user: Platform['used_by']): string[] =>
    met.flatMap(({ name, used_by }) => (used_by === user ? name : []));
  const platforms = named('unknown').map((name) => ({
    problem: `${name} does not say who is writing, so it gets none of your private memory.`,
    fix: `If only you use it, run "memdesk config set owner.platforms ${[...named('owner'), name].join()}". If others do too, say so in the dashboard.`,
  }));
  const senders = sendingAliases(store);
  const accounts = allStandings(store)
    .flatMap(doubtfulAliases)
    .filter(({ alias }) => senders.has(alias))
    .map(({ alias }) => ({
      problem: `Nobody has said who ${alias} is, so it is told nothing that is known from another account.`,
      fix: 'Run "memdesk serve", and answer under Identity.',
    }));
  return [...platforms, ...accounts].map((problem) => ({ ...problem, warning: true }));
}

export function checkPendingInHermes(store: Store): Problem[] {
  const { pending_writes } = hermesStatus(store);
  const problem = `${plural(pending_writes, 'write waits', 'writes wait')} for approval in Hermes.`;
  return pending_writes > 0 ? [{ problem, fix: 'Send /memory pending to Hermes.', warning: true }] : [];
}
