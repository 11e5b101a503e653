import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { z } from 'zod';
import manifest from '../../../package.json' with { type: 'json' };
import { INSTALLATION, pluginFolder } from './install.ts';
import { jsonIn } from './install-profile.ts';

const installationSchema = z.object({
  version: z.string(),
  node: z.string(),
  script: z.string(),
  home: z.string().optional(),
});

function runs(node: string): boolean {
  return spawnSync(node, ['--version'], { timeout: 10_000, windowsHide: true }).status === 0;
}

function installationIn(home: string): z.infer<typeof installationSchema> | undefined {
  return installationSchema.safeParse(jsonIn(join(pluginFolder(home), INSTALLATION))).data;
}

/** The path that the home had at the install, if there is none such here: it was made in a container, or has moved. */
export function foreignHome(home: string): string | undefined {
  const recorded = installationIn(home)?.home;
  return recorded === undefined || existsSync(recorded) ? undefined : recorded;
}

/** By its own imports, since an earlier plugin has fewer files than this one. */
function filesNeededIn(folder: string): string[] {
  const sources = readdirSync(folder).filter((name) => name.endsWith('.py'));
  const imported = sources.flatMap(
    (name) => readFileSync(join(folder, name), 'utf8').match(/(?<=^from \.)\w+/gm) ?? [],
  );
  return [...new Set(['__init__', ...imported])].map((name) => join(folder, `${name}.py`));
}

/** What would keep an installed plugin from starting Memdesk. */
export function pluginFaults(home: string): string[] {
  const folder = pluginFolder(home);
  const installation = installationIn(home);
  if (!installation) return [`${join(folder, INSTALLATION)} is incomplete.`];
  const { version, node, script } = installation;
  // As in the plugin's installation.py. Which Node a container has cannot be seen from here.
  const foreign = foreignHome(home);
  const moved = foreign && resolve(home, relative(foreign, script));
  const needed = [moved && existsSync(moved) ? moved : script, ...filesNeededIn(folder)];
  return [
    ...(foreign || runs(node) ? [] : [`The plugin starts Node from ${node}, which does not run.`]),
    ...needed.filter((path) => !existsSync(path)).map((path) => `The plugin needs ${path}, which is missing.`),
    ...(version === manifest.version
      ? []
      : [`The plugin is from Memdesk ${version}, and this is ${manifest.version}.`]),
  ];
}
