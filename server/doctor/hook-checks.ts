import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { CODING_HOST_IDS, CODING_HOSTS, type CodingHost } from '../../shared/coding-hosts.ts';
import { MemdeskError } from '../../shared/errors.ts';
import { plural } from '../../shared/text/text.ts';
import { HOST_SETTINGS } from '../hosts/coding/connect/host-settings.ts';
import { readSettings } from '../hosts/coding/connect/settings-file.ts';
import { clearFailures, hookFailures } from '../hosts/coding/hook/failures.ts';
import { countKeptTurns } from '../hosts/coding/hook/kept.ts';
import { storeAllKept } from '../hosts/coding/hook/store-event.ts';
import { type Problem, type Repair, RUN_FIX } from './problem.ts';

/** What the hooks could not do. They tell their host nothing. */
export function checkHooks(db: string): Problem[] {
  const kept = countKeptTurns(db);
  const repair: Repair = async (writer) => {
    if (kept > 0) await storeAllKept(await writer());
    clearFailures(db);
  };
  const lines = [
    ...hookFailures(db).map(({ host, message, at, count }) => {
      const when = count > 1 ? `${plural(count, 'time')}, last at` : 'at';
      return `A hook${host ? ` of ${CODING_HOSTS[host]}` : ''} failed ${when} ${at} UTC: ${message}`;
    }),
    ...(kept > 0 ? [`${plural(kept, 'turn is', 'turns are')} kept until the store can be written.`] : []),
  ];
  const fix = `Mend the cause, if it lasts. ${RUN_FIX} to store what was kept and clear this list.`;
  return lines.map((problem) => ({ problem, fix, repair, warning: true }));
}

function hostProblems(host: CodingHost): Problem[] {
  const { hooks, server, offSwitch } = HOST_SETTINGS[host]();
  if (!hooks.isIn(readSettings(hooks.path))) return [];
  const { command, args } = server.entryIn(readSettings(server.path)) ?? {};
  const missing = [command, args?.[0]].find(
    (path) => typeof path === 'string' && isAbsolute(path) && !existsSync(path),
  );
  const off = offSwitch();
  const fix = `Run "memdesk connect ${host} --apply".`;
  return [
    ...(missing ? [{ problem: `${CODING_HOSTS[host]} starts Memdesk with ${missing}, which is missing.`, fix }] : []),
    ...(off
      ? [
          {
            problem: `${CODING_HOSTS[host]} runs no hooks, because of ${off}.`,
            fix: 'Switch them on there.',
            warning: true,
          },
        ]
      : []),
  ];
}

/** What would keep a connected host from running its hooks, which could then leave no line. */
export function checkHosts(): Problem[] {
  return CODING_HOST_IDS.flatMap((host) => {
    try {
      return hostProblems(host);
    } catch (error) {
      // The host itself complains of settings that it cannot read.
      if (error instanceof MemdeskError) return [];
      throw error;
    }
  });
}
