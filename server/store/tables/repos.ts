import type { Store } from '../store.ts';

export interface Repo {
  id: string;
  name: string;
}

export function allRepos(store: Store): Repo[] {
  return store.all<Repo>('SELECT id, name FROM desk_repos ORDER BY name, id');
}

export interface RepoState extends Repo {
  version: string | null;
  reader: string | null;
}

export function getRepo(store: Store, id: string): RepoState | undefined {
  return store.get<RepoState>('SELECT * FROM desk_repos WHERE id = ?', id);
}

/** People choose a repository by name, so a second `app` becomes `app-2`. */
function freeName(store: Store, wanted: string): string {
  const taken = new Set(allRepos(store).map(({ name }) => name));
  let name = wanted;
  for (let number = 2; taken.has(name); number += 1) name = `${wanted}-${number}`;
  return name;
}

/** Gives a repository its name before anything of it has been read. */
export function addRepo(store: Store, { id, name }: Repo): void {
  if (!getRepo(store, id)) store.run('INSERT INTO desk_repos VALUES (?, ?, NULL, NULL)', id, freeName(store, name));
}

/** Registers the repository if it is new, and takes over from any reading that is under way. */
export function beginReading(store: Store, { id, name }: Repo, reader: string): void {
  store.run(
    'INSERT INTO desk_repos VALUES (?, ?, NULL, ?) ON CONFLICT DO UPDATE SET version = NULL, reader = excluded.reader',
    id,
    freeName(store, name),
    reader,
  );
}

export function endReading(store: Store, id: string, version: string): void {
  store.run('UPDATE desk_repos SET version = ?, reader = NULL WHERE id = ?', version, id);
}

export function deleteRepo(store: Store, id: string): void {
  store.run('DELETE FROM desk_repos WHERE id = ?', id);
}
