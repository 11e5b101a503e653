// Set-up runs this too, before anything is built, so it is JavaScript and uses Node's own modules only.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * From Node 24.19 on, the headers make an addon call this as its objects are collected, which aborts every Node 24
 * before 24.22. A prebuilt addon does not import it. node-gyp's own record would not do: it names a folder of headers,
 * whose contents an upgrade replaces.
 */
const FATAL_CALL = 'RemoveEnvironmentCleanupHook';

/**
 * Why better-sqlite3 may abort in this Node, and what to do. `null` if it will not.
 * @param {string} folder The package's.
 * @param {string} nodeVersion
 * @returns {{ problem: string, fix: string } | null}
 */
export function addonHazard(folder, nodeVersion) {
  const [major, minor = 0] = nodeVersion.split('.').map(Number);
  const addon = join(folder, 'build/Release/better_sqlite3.node');
  if (major !== 24 || minor >= 22 || !existsSync(addon) || !readFileSync(addon).includes(FATAL_CALL)) return null;
  return {
    problem: `The SQLite addon was compiled with the headers of Node 24.19 or later, so Node ${nodeVersion} can abort at any moment.`,
    fix: 'Use Node 24.22 or a later 24, which runs the same addon safely. If that moves Node to another path, connect your agents again.',
  };
}
