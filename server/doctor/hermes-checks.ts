import { namesIn } from '../../shared/schemas/settings.ts';
import { plural } from '../../shared/text/text.ts';
import { hermesStatus } from '../agent/hermes-status.ts';
import { allStandings, doubtfulAliases } from '../review/identity/standing.ts';
import type { Store } from '../store/store.ts';
import { sendingAliases } from '../store/tables/messages.ts';
import { getSetting } from '../store/tables/settings.ts';
import type { Problem } from './problem.ts';

/** Who has written to an agent and was not given the memory that they may expect. Only a person can say who they are. */
export function checkSenders(store: Store): Problem[] {
  const owners = namesIn(getSetting(store, 'owner.platforms'));
  const platforms = hermesStatus(store).unknown_platforms.map((platform) => ({
    problem: `${platform} does not say who is writing, so its turns get no private memory.`,
    fix: `If only you use it, run "memdesk config set owner.platforms ${[...owners, platform].join()}".`,
  }));
  const senders = sendingAliases(store);
  const accounts = allStandings(store)
    .flatMap(doubtfulAliases)
    .filter(({ alias }) => senders.has(alias))
    .map(({ alias }) => ({
      problem: `Nobody has said who ${alias} is, so it is told nothing that is known from another account.`,
      fix: 'Run "memdesk", and answer under Identity.',
    }));
  return [...platforms, ...accounts].map((problem) => ({ ...problem, warning: true }));
}

export function checkPendingInHermes(store: Store): Problem[] {
  const { pending_writes } = hermesStatus(store);
  const problem = `${plural(pending_writes, 'write waits', 'writes wait')} for approval in Hermes.`;
  return pending_writes > 0 ? [{ problem, fix: 'Send /memory pending to Hermes.', warning: true }] : [];
}
