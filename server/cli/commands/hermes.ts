import { join } from 'node:path';
import {
  installAndRenewSkill,
  isInstalled,
  PLUGIN_SKILL,
  pluginFolder,
  removePlugin,
  requireOwnFolder,
} from '../../hosts/hermes/install.ts';
import { type Profile, readProfile, saveStoreChoice } from '../../hosts/hermes/install-profile.ts';
import { cleanUpCopiedSkill, hasOwnSkill, syncSkill } from '../../hosts/hermes/skill.ts';
import { isInNpxCache, ownCommand } from '../../hosts/own-command.ts';
import { expandPath, hermesHome } from '../../store/connection/location.ts';
import { storeExists } from '../../store/connection/open.ts';
import type { Invocation } from '../command.ts';
import { namesStore } from '../flag-prefixes.ts';
import { note, plain, print } from '../output.ts';
import { openAndReportBackup } from '../stores.ts';

type HomeInvocation = Invocation<{ hermesHome?: string }>;
type ShimInvocation = HomeInvocation &
  Partial<Record<'keepCopiedSkill' | 'forceRemoveCopiedSkill' | 'uninstall' | 'where', boolean>>;

const shimIn = (home: string): string => join(pluginFolder(home), '__init__.py');

function homeOf(invocation: HomeInvocation): string {
  return invocation.hermesHome ? expandPath(invocation.hermesHome) : hermesHome();
}

/** A `db` that was only defaulted may belong to another profile. */
function profileOf(invocation: HomeInvocation): Profile {
  return { ...readProfile(homeOf(invocation)), ...(namesStore() && { db: invocation.db }) };
}

function where(invocation: ShimInvocation): void {
  const { home, db } = readProfile(homeOf(invocation));
  print(invocation, { shim: shimIn(home), installed: isInstalled(home), db_path: db }, ({ shim, installed }) =>
    [`Plugin: ${shim}${installed ? '' : ' (not installed)'}`, `Store: ${db}`].map(plain),
  );
}

function uninstall(invocation: ShimInvocation): void {
  const home = homeOf(invocation);
  const removed = isInstalled(home);
  removePlugin(home);
  print(invocation, { shim: shimIn(home), removed }, () => [
    plain(removed ? `Removed ${pluginFolder(home)}. The store is as it was.` : `There is no plugin in ${home}.`),
    ...(removed ? ['Now run "hermes memory setup" to choose another provider, or none.'] : []),
  ]);
}

async function install(invocation: ShimInvocation): Promise<void> {
  const profile = profileOf(invocation);
  const { home, db } = profile;
  requireOwnFolder(home);
  // Done now, where a person can see it, and not in the first turn of a chat.
  if (storeExists(db)) (await openAndReportBackup(db)).close();
  if (namesStore()) saveStoreChoice(profile);
  installAndRenewSkill(profile);
  const { keepCopiedSkill: keep = false, forceRemoveCopiedSkill: force = false } = invocation;
  const cleanup = cleanUpCopiedSkill(home, { keep, force });

  const plugin_skill = { name: 'memdesk:maintenance', source: join(pluginFolder(home), PLUGIN_SKILL) };
  print(invocation, { shim: shimIn(home), plugin_skill, copied_skill_cleanup: cleanup, db_path: db }, ({ shim }) =>
    [shim, ...(cleanup.removed ? [`removed ${cleanup.target}`] : [])].map(plain),
  );
  if (isInNpxCache(ownCommand().script))
    note("The plugin points into npx's cache, which npm may clear. Install Memdesk for good and run this again.");
  if (invocation.json) return;
  note(`The store is ${db}`);
  note('To switch it on, run "hermes config set memory.provider memdesk", and restart Hermes.');
  if (!hasOwnSkill(home)) note('For scheduled maintenance, also run "memdesk sync-skills".');
}

export async function installShim(invocation: ShimInvocation): Promise<void> {
  if (invocation.where) return where(invocation);
  return invocation.uninstall ? uninstall(invocation) : install(invocation);
}

export function syncSkills(invocation: HomeInvocation): void {
  print(invocation, syncSkill(profileOf(invocation)), ({ target, changed }) => [
    plain(changed ? `Installed the skill in ${target}` : `The skill in ${target} is up to date.`),
  ]);
}
