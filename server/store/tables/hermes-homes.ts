import type { Store } from '../store.ts';

/** The folder of the Hermes profile that last ran as this agent. */
export function hermesHomeOf(store: Store, agentId: string): string | undefined {
  return store.column<string>('SELECT home FROM desk_hermes_homes WHERE agent_id = ?', agentId)[0];
}

export function noteHermesHome(store: Store, agentId: string, home: string): void {
  if (hermesHomeOf(store, agentId) === home) return;
  store.run(
    'INSERT INTO desk_hermes_homes VALUES (?, ?) ON CONFLICT DO UPDATE SET home = excluded.home',
    agentId,
    home,
  );
}
