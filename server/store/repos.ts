import type { Store } from './store.ts';

export interface Repo {
  id: string;
  name: string;
}

export function allRepos(store: Store): Repo[] {
  return store.all<Repo>('SELECT id, name FROM desk_repos ORDER BY name, id');
}
