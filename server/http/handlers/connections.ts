import type { Host } from '../../../shared/coding-hosts.ts';
import { MemdeskError } from '../../../shared/errors.ts';
import type { connectionRoutes } from '../../../shared/routes/connections.ts';
import type { RouteRequest } from '../../../shared/routes/table.ts';
import { installCommand, mcpConnections } from '../../../shared/schemas/connections.ts';
import { quoted } from '../../../shared/text/text.ts';
import { planConnection } from '../../hosts/coding/connect/plan.ts';
import { hookFailures } from '../../hosts/coding/hook/failures.ts';
import { countKeptTurns } from '../../hosts/coding/hook/kept.ts';
import { applyPlan, describePlan, enrolAgent, hermesStates, hostStates, launchOf } from '../../hosts/connection.ts';
import { planHermes } from '../../hosts/hermes/connect.ts';
import type { Plan } from '../../hosts/plan.ts';
import { hermesProfiles } from '../../importers/hermes/discover.ts';
import { storePath } from '../../store/connection/location.ts';
import { type Handlers, notInDemo, type Served } from './handler.ts';

function planFor({ store, demo }: Served, host: Host, { action, profile }: RouteRequest<'changeHost'>['body']): Plan {
  if (demo) throw notInDemo('invalid');
  const [launch, isRemoval] = [launchOf(store.path), action === 'remove'];
  if (host !== 'hermes') return planConnection(host, store, launch, isRemoval);
  const found = hermesProfiles().find((one) => one.profile === profile);
  if (!found) throw new MemdeskError('not_found', `Hermes has no profile ${quoted(profile)}. Reload the page.`);
  return planHermes(found.home, launch, isRemoval);
}

export const connectionHandlers: Handlers<typeof connectionRoutes> = {
  connections({ store, demo }) {
    const launch = launchOf(demo ? undefined : store.path);
    // Hermes may be started without this process's MEMDESK_DB.
    const isDefault = !process.env.MEMDESK_DB && store.path === storePath();
    return {
      install_shim: installCommand(isDefault ? { ...launch, db: undefined } : launch),
      clients: mcpConnections(launch),
      hosts: demo ? [] : hostStates(store),
      hermes: demo ? [] : hermesStates(store),
      hook_failures: hookFailures(store.path),
      kept_turns: countKeptTurns(store.path),
    };
  },
  previewHost: (served, { params, query }) => describePlan(planFor(served, params.host, query), query.action),
  changeHost(served, { params, body }) {
    const plan = planFor(served, params.host, body);
    if (body.action === 'connect') enrolAgent(served.store, plan);
    return describePlan(plan, body.action, applyPlan(plan));
  },
};
