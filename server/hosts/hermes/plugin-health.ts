import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import manifest from '../../../package.json' with { type: 'json' };
import { INSTALLATION, PYTHON_FILES, pluginFolder } from './install.ts';
import { jsonIn } from './install-profile.ts';

const installationSchema = z.object({ version: z.string(), node: z.string(), script: z.string() });

function runs(node: string): boolean {
  return spawnSync(node, ['--version'], { timeout: 10_000, windowsHide: true }).status === 0;
}

/** What would keep an installed plugin from starting Memdesk. */
export function pluginFaults(home: string): string[] {
  const folder = pluginFolder(home);
  const installation = installationSchema.safeParse(jsonIn(join(folder, INSTALLATION))).data;
  if (!installation) return [`${join(folder, INSTALLATION)} is incomplete.`];
  const { version, node, script } = installation;
  const needed = [script, ...Object.keys(PYTHON_FILES).map((name) => join(folder, name))];
  return [
    ...(runs(node) ? [] : [`The plugin starts Node from ${node}, which does not run.`]),
    ...needed.filter((path) => !existsSync(path)).map((path) => `The plugin needs ${path}, which is missing.`),
    ...(version === manifest.version
      ? []
      : [`The plugin is from Memdesk ${version}, and this is ${manifest.version}.`]),
  ];
}
