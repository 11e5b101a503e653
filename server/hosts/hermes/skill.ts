import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { MemdeskError } from '../../../shared/errors.ts';
import { PATCH_TYPES } from '../../../shared/patch-types.ts';
import { isObject } from '../../../shared/text/read-json.ts';
import { shellWord } from '../../../shared/text/shell-word.ts';
import { MAINTENANCE_CYCLE } from '../../agent/maintenance-cycle.ts';
import { patchTool } from '../../agent/tools/patches.ts';
import { schemaOf } from '../../agent/tools/table.ts';
import { AGENT_PACKET_CHARS } from '../../patches/packets/fit.ts';
import { ownCommand } from '../own-command.ts';
import { asJsonFile, jsonIn, type Profile } from './install-profile.ts';
import template from './skill.md?raw';

/** The name that scheduled jobs written for hermes-local-memory load. */
export const SKILL_NAME = 'local-memory-maintenance';

const PYTHON_PACKAGE = 'hermes-local-memory';
const provenanceFile = (installer: string): string => `.${installer}-source.json`;

export interface SkillSync {
  skill: string;
  source: string;
  target: string;
  changed: boolean;
  removed_existing: boolean;
}

export interface SkillCleanup {
  skill: string;
  target: string;
  exists: boolean;
  removed: boolean;
  managed: boolean;
  reason: string;
  action?: string;
}

/** Hermes runs commands in a POSIX shell, on Windows too. */
const posixWord = (word: string): string => shellWord(word, false);

export function skillText({ db, agent = 'ai' }: Profile): string {
  const { node, script } = ownCommand();
  const parts: Record<string, string> = {
    cycle: MAINTENANCE_CYCLE,
    command: [node, script, '--db', db].map(posixWord).join(' '),
    observer: posixWord(agent),
    fit: `--max-chars ${AGENT_PACKET_CHARS}`,
    patches: PATCH_TYPES.map(
      (type) => `- **${type}.** ${String(schemaOf(patchTool(type)).parameters.properties.patch?.description)}.`,
    ).join('\n'),
  };
  return template.replace(/\{\{(\w+)\}\}/g, (whole, name: string) => parts[name] ?? whole);
}

function skillFolder(home: string): string {
  return join(home, 'skills', SKILL_NAME);
}

function installerOf(folder: string): string | undefined {
  return [manifest.name, PYTHON_PACKAGE].find((installer) => {
    const provenance = jsonIn(join(folder, provenanceFile(installer)));
    return isObject(provenance) && provenance.package === installer && provenance.skill === SKILL_NAME;
  });
}

export function hasOwnSkill(home: string): boolean {
  return installerOf(skillFolder(home)) === manifest.name;
}

/** Replaces only files that an installer wrote. Whatever else is in the folder stays. */
export function syncSkill(profile: Profile): SkillSync {
  const target = skillFolder(profile.home);
  const installer = installerOf(target);
  if (existsSync(target) && !installer)
    throw new MemdeskError('invalid', `${target} holds a skill of your own, so it was left alone. Move it away first.`);

  const [file, text, source] = [join(target, 'SKILL.md'), skillText(profile), ownCommand().script];
  const before = existsSync(file) ? readFileSync(file, 'utf8') : null;
  const changed = before !== text;
  if (changed) {
    const provenance = { package: manifest.name, skill: SKILL_NAME, version: manifest.version };
    mkdirSync(target, { recursive: true });
    writeFileSync(join(target, provenanceFile(manifest.name)), asJsonFile(provenance));
    writeFileSync(file, text);
    rmSync(join(target, provenanceFile(PYTHON_PACKAGE)), { force: true });
  }
  return { skill: SKILL_NAME, source, target, changed, removed_existing: changed && before !== null };
}

/** hermes-local-memory's copy of the skill would run that package's commands, which skip review. */
export function cleanUpCopiedSkill(home: string, { keep, force }: { keep: boolean; force: boolean }): SkillCleanup {
  const target = skillFolder(home);
  const [exists, installer] = [existsSync(target), installerOf(target)];
  const found = { skill: SKILL_NAME, target, exists, managed: installer !== undefined };
  const kept = (reason: string): SkillCleanup => ({ ...found, removed: false, reason });
  if (!exists) return kept('not_present');
  if (keep) return kept('kept_by_request');
  if (installer === manifest.name) return kept('installed_by_memdesk');
  if (!installer && !force)
    return { ...kept('unmanaged_copy_preserved'), action: 'Add --force-remove-copied-skill to delete it.' };
  rmSync(target, { recursive: true });
  return { ...found, removed: true, reason: installer ? 'managed_copy_superseded_by_plugin_skill' : 'forced' };
}
