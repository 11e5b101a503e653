import { realpathSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { digest } from '../../store/ids.ts';
import type { Store } from '../../store/store.ts';

/** Stands for one store file. An id kept inside would need a write, and would be the same in a copy of the file. */
export function originOf({ path }: Store): string {
  return digest(hostname(), realpathSync(path), String(statSync(path).ino));
}
