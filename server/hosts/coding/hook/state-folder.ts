import { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { realFile } from '../../../store/connection/location.ts';
import { digest } from '../../../store/ids.ts';

// What the hooks keep outside the store, since it is needed most when the store cannot be used.

/** It ignores XDG_STATE_HOME: Codex gives its hooks that variable, but not its MCP servers. */
export function stateFolder(): string {
  return join(homedir(), '.local', 'state', 'memdesk');
}

export function stateFile(db: string, name: string): string {
  return join(stateFolder(), digest(realFile(db)), name);
}

/** In the order of their names. */
export function stateFiles(db: string, ending: string): string[] {
  const folder = stateFile(db, '');
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.flatMap((name) => (name.endsWith(ending) ? join(folder, name) : [])).sort();
}

export function makeFolderFor(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
}

/** No reader sees half of it. */
export function writeWhole(path: string, content: string | Uint8Array): void {
  const partial = `${path}.${process.pid}.partial`;
  makeFolderFor(path);
  writeFileSync(partial, content, { mode: 0o600, flush: true });
  renameSync(partial, path);
}
