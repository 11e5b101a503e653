import { chmodSync, existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { installPlugin, isInstalled, PYTHON_FILES, pluginFolder } from '../hosts/hermes/install.ts';
import { readProfile } from '../hosts/hermes/install-profile.ts';
import { foreignHome, pluginFaults } from '../hosts/hermes/plugin-health.ts';
import { realFile } from '../store/connection/location.ts';
import { isWritable } from '../store/connection/open.ts';
import { copiesOf } from '../store/safekeeping/copies.ts';
import { snapshotsOf } from '../store/safekeeping/snapshot-owners.ts';
import { restoreCommand } from '../store/safekeeping/ways-back.ts';
import { type Problem, type Repair, RUN_FIX } from './problem.ts';

function othersMayEnter(folder: string): boolean {
  return (statSync(folder).mode & 0o011) !== 0 && (dirname(folder) === folder || othersMayEnter(dirname(folder)));
}

function exposure(path: string): Problem[] {
  const mode = (statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o777;
  // Windows has access lists, and reports the same mode for every file.
  if ((mode & 0o077) === 0 || process.platform === 'win32') return [];
  const isExposed = othersMayEnter(dirname(realpathSync(path)));
  return [
    {
      problem: `${path} has mode ${mode.toString(8)}, so ${isExposed ? 'it is open to other users' : 'only its folder keeps other users out'}.`,
      fix: `${RUN_FIX} to keep it to its owner.`,
      warning: !isExposed,
      repair: () => chmodSync(path, mode & 0o700),
    },
  ];
}

export function checkPermissions(db: string): Problem[] {
  const file = realFile(db);
  const copies = new Set([...snapshotsOf(db).map(({ path }) => path), ...copiesOf(db)]);
  const sealed = [db, dirname(file)].filter((path) => !isWritable(path));
  return [
    ...sealed.map((path) => ({
      problem: `${path} cannot be written, so nothing new can be remembered.`,
      fix: 'Give your user write access to it, or use "memdesk serve --read-only".',
    })),
    ...[db, `${file}-wal`, `${file}-shm`, ...copies].flatMap(exposure),
  ];
}

/** An agent that finds no store makes an empty one, so a loss can go unnoticed. */
export function checkSnapshots(db: string): Problem[] {
  const problems = {
    earlier: 'is the snapshot of a store that was lost or replaced, and may hold what this one lacks',
    unknown: 'does not say which store it is the snapshot of, and is not of any store beside it',
  };
  return snapshotsOf(db).flatMap(({ path, kind }) =>
    kind === 'current'
      ? []
      : {
          problem: `${path} ${problems[kind]}.`,
          fix: `Delete it if you do not need it. If it is this store's, you can go back with: ${restoreCommand(path, db)}`,
          warning: true,
        },
  );
}

export function checkPlugin(home: string): Problem[] {
  const folder = pluginFolder(home);
  if (!existsSync(folder)) return [];
  if (!isInstalled(home)) {
    const problem = `${folder} has no record of being installed by Memdesk.`;
    return [{ problem, fix: 'Move it away, and run "memdesk install-shim".' }];
  }
  // An install from here would record paths that a container lacks.
  const foreign = foreignHome(home);
  const repair: Repair | undefined = foreign ? undefined : () => installPlugin(readProfile(home));
  const fix = foreign
    ? `It was installed where this home is ${foreign}. Run "memdesk install-shim" where Hermes runs, then restart Hermes.`
    : `${RUN_FIX} to install the plugin again, then restart Hermes.`;
  const faults = pluginFaults(home);
  if (faults.length > 0) return faults.map((problem) => ({ problem, fix, repair }));
  const isCurrent = Object.entries(PYTHON_FILES).every(
    ([name, text]) => existsSync(join(folder, name)) && readFileSync(join(folder, name), 'utf8') === text,
  );
  const problem = 'The plugin works, but is not the one that this Memdesk installs, and may lack its corrections.';
  return isCurrent ? [] : [{ problem, fix, repair, warning: true }];
}
