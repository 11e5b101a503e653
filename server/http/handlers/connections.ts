import { MemdeskError } from '../../../shared/errors.ts';
import type { connectionRoutes } from '../../../shared/routes/connections.ts';
import { type HostChange, installCommand, mcpConnections } from '../../../shared/schemas/connections.ts';
import { type Plan, planConnection } from '../../hosts/coding/connect/plan.ts';
import { hookFailures } from '../../hosts/coding/hook/failures.ts';
import { countKeptTurns } from '../../hosts/coding/hook/kept.ts';
import { applyPlan, describePlan, enrolAgent, hostStates, launchOf } from '../../hosts/connection.ts';
import { storePath } from '../../store/connection/location.ts';
import type { Handlers, Served } from './handler.ts';

function planFor({ store, demo }: Served, { host, action }: Pick<HostChange, 'host' | 'action'>): Plan {
  if (demo)
    throw new MemdeskError('invalid', `The demo does not look at your files. Run "memdesk connect ${host} --apply".`);
  return planConnection(host, store, launchOf(store.path), action === 'remove');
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
      hook_failures: hookFailures(store.path),
      kept_turns: countKeptTurns(store.path),
    };
  },
  previewHost: (served, { params, query }) => describePlan(planFor(served, { ...params, ...query }), query.action),
  changeHost(served, { params, body }) {
    const plan = planFor(served, { ...params, ...body });
    if (body.action === 'connect') enrolAgent(served.store, plan);
    return describePlan(plan, body.action, applyPlan(plan));
  },
};
