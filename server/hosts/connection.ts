import { chmodSync, constants, copyFileSync, existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { structuredPatch } from 'diff';
import { CODING_HOST_IDS } from '../../shared/coding-hosts.ts';
import { MemdeskError, messageOf } from '../../shared/errors.ts';
import type { HostChange, HostState, Launch } from '../../shared/schemas/connections.ts';
import { redactSecrets } from '../../shared/text/secrets.ts';
import { shorten } from '../../shared/text/text.ts';
import { identify } from '../agent/capture.ts';
import { hermesProfiles } from '../importers/hermes/discover.ts';
import { agentName, agentPeerId } from '../review/identity/accounts.ts';
import { realFile } from '../store/connection/location.ts';
import type { Store } from '../store/store.ts';
import { lastContactOf } from '../store/tables/counts.ts';
import { hermesHomeOf, hostContact } from '../store/tables/memos.ts';
import { allAgents } from '../store/tables/peers.ts';
import { HOST_SETTINGS } from './coding/connect/host-settings.ts';
import { planConnection } from './coding/connect/plan.ts';
import { writeWhole } from './coding/hook/state-folder.ts';
import { isUsed, planHermes } from './hermes/connect.ts';
import { ownCommand } from './own-command.ts';
import type { FileEdit, Plan } from './plan.ts';

const SHOWN_LINE_LENGTH = 500;

export function launchOf(db: string | undefined): Launch {
  return { ...ownCommand(), db, isWindows: process.platform === 'win32' };
}

/** The lines around a change may hold another server's key. */
function hunksOf({ before, after }: FileEdit): HostChange['files'][number]['hunks'] {
  const { hunks } = structuredPatch('', '', before, after, '', '', { context: 1 });
  const side = (lines: string[], sign: string): string[] =>
    lines
      .filter(([first]) => first === ' ' || first === sign)
      .map((line) => shorten(redactSecrets(line.slice(1).trimEnd()), SHOWN_LINE_LENGTH));
  return hunks.map(({ lines }) => ({ before: side(lines, '-'), after: side(lines, '+') }));
}

export function describePlan(plan: Plan, action: HostChange['action'], backups?: Map<string, string>): HostChange {
  const { host, agent, edits, plugin, warnings, nextStep } = plan;
  const files = edits.map((edit) => ({
    path: edit.path,
    backup_path: backups?.get(edit.path) ?? null,
    hunks: hunksOf(edit),
  }));
  return {
    host,
    action,
    agent,
    applied: backups !== undefined,
    files: plugin ? [...files, { path: plugin.path, backup_path: null, hunks: [] }] : files,
    warnings,
    next_step: nextStep,
  };
}

function backUpFile(path: string): string {
  const backup = `${path}.memdesk-${new Date().toISOString().replace(/[-:.]/g, '')}.bak`;
  copyFileSync(path, backup, constants.COPYFILE_EXCL);
  return backup;
}

/** A link stays a link, as in a folder of dotfiles, and the file keeps its mode. */
function rewrite({ path, after }: FileEdit): void {
  const file = realFile(path);
  const mode = statSync(file, { throwIfNoEntry: false })?.mode;
  writeWhole(file, after);
  if (mode !== undefined) chmodSync(file, mode);
}

/** Every file is backed up before the first is written. Returns the backups, by file. */
export function applyPlan({ edits, plugin }: Plan): Map<string, string> {
  try {
    const backups = new Map(edits.flatMap(({ path }) => (existsSync(path) ? [[path, backUpFile(path)]] : [])));
    plugin?.write();
    for (const edit of edits) rewrite(edit);
    return backups;
  } catch (error) {
    throw new MemdeskError(
      'unavailable',
      `The settings could not be written (${messageOf(error)}). Check the permissions of that file and its folder, and try again.`,
    );
  }
}

/** So that an import which comes before the first chat finds it. */
export function enrolAgent(store: Store, { agent }: Plan): void {
  store.write(() =>
    identify(store, { id: agentPeerId(store, agent), display_name: agentName(agent), kind: 'ai' }, null),
  );
}

function stateOf(plan: () => Plan): Pick<HostState, 'state' | 'problems'> {
  try {
    const { wasConnected, edits, plugin, warnings } = plan();
    if (!wasConnected) return { state: 'not_connected', problems: [] };
    return { state: edits.length > 0 || plugin ? 'outdated' : 'connected', problems: warnings };
  } catch (error) {
    if (!(error instanceof MemdeskError)) throw error;
    return { state: 'unreadable', problems: [error.message] };
  }
}

export function hostStates(store: Store): HostState[] {
  return CODING_HOST_IDS.map((host) => {
    const { hooks, server } = HOST_SETTINGS[host]();
    return {
      host,
      is_found: existsSync(dirname(hooks.path)) || existsSync(server.path),
      ...stateOf(() => planConnection(host, store, launchOf(store.path), false)),
      last_contact_at: hostContact(store, host),
    };
  });
}

export function hermesStates(store: Store): HostState[] {
  return hermesProfiles().map(({ profile, home }) => {
    // An import's messages are no contact.
    const agent = allAgents(store).find(({ id }) => hermesHomeOf(store, id) === home);
    return {
      host: 'hermes',
      profile,
      is_found: isUsed(home),
      ...stateOf(() => planHermes(home, launchOf(store.path), false)),
      last_contact_at: agent ? lastContactOf(store, agent.id) : null,
    };
  });
}
