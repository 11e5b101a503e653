import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { MemdeskError } from '../../../shared/errors.ts';
import { isObject } from '../../../shared/text/read-json.ts';
import { CORE_NAMES, MORE } from '../../agent/tools/more.ts';
import { schemaOf, TOOLS } from '../../agent/tools/table.ts';
import { ownCommand } from '../own-command.ts';
import { asJsonFile, jsonIn, type Profile } from './install-profile.ts';
import { hasOwnSkill, SKILL_NAME, skillText, syncSkill } from './skill.ts';

const SOURCES = import.meta.glob<string>('./plugin/*.py', { query: '?raw', import: 'default', eager: true });
export const PYTHON_FILES = Object.fromEntries(
  Object.entries(SOURCES).map(([path, text]) => [path.replace('./plugin/', ''), text]),
);
export const INSTALLATION = 'installation.json';
export const PLUGIN_SKILL = join('skills', SKILL_NAME, 'SKILL.md');

export function pluginFolder(home: string): string {
  return join(home, 'plugins', 'memdesk');
}

export function isInstalled(home: string): boolean {
  const installation = jsonIn(join(pluginFolder(home), INSTALLATION));
  return isObject(installation) && installation.package === manifest.name;
}

export function requireOwnFolder(home: string): void {
  const folder = pluginFolder(home);
  if (existsSync(folder) && !isInstalled(home))
    throw new MemdeskError('invalid', `Memdesk did not write ${folder}, so it was left alone. Move it away first.`);
}

function pluginFiles(profile: Profile): Record<string, string> {
  const { name, version, description } = manifest;
  return {
    ...PYTHON_FILES,
    'plugin.yaml': `name: ${name}\nversion: ${version}\ndescription: ${JSON.stringify(description)}\n`,
    [INSTALLATION]: asJsonFile({
      package: name,
      version,
      ...ownCommand(),
      home: profile.home,
      tools: [...TOOLS, MORE].map(schemaOf),
      core_tools: CORE_NAMES,
    }),
    [PLUGIN_SKILL]: skillText(profile),
  };
}

/** Whether installing again would write what is there. */
export function isUpToDate(profile: Profile): boolean {
  return Object.entries(pluginFiles(profile)).every(([name, text]) => {
    const path = join(pluginFolder(profile.home), name);
    return existsSync(path) && readFileSync(path, 'utf8') === text;
  });
}

/** Written under a name that Hermes skips, so that it never loads half a plugin. */
export function installPlugin(profile: Profile): void {
  const draft = join(profile.home, 'plugins', '.memdesk-new');
  rmSync(draft, { recursive: true, force: true });
  for (const [name, text] of Object.entries(pluginFiles(profile))) {
    mkdirSync(dirname(join(draft, name)), { recursive: true });
    writeFileSync(join(draft, name), text);
  }
  removePlugin(profile.home);
  renameSync(draft, pluginFolder(profile.home));
}

/** A skill that was installed earlier names Node and the store too. */
export function installAndRenewSkill(profile: Profile): void {
  installPlugin(profile);
  if (hasOwnSkill(profile.home)) syncSkill(profile);
}

export function removePlugin(home: string): void {
  requireOwnFolder(home);
  rmSync(pluginFolder(home), { recursive: true, force: true });
}
