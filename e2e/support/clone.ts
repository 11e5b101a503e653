import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { ROOT } from '../setup/commands.js';
import { MEMDESK_BIN } from './fixtures.ts';
import type { Sandbox } from './sandbox.ts';

/** Makes the sandbox a clone that is installed and built already, so that no command touches the real one. */
export function cloneInto({ folder, env }: Sandbox): void {
  for (const name of ['package.json', 'package-lock.json', 'e2e/setup', 'server/doctor/unsafe-addon.js']) {
    cpSync(join(ROOT, name), join(folder, name), { recursive: true, preserveTimestamps: true });
  }
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  for (const part of ['server', 'web']) {
    cpSync(join(dirname(MEMDESK_BIN), '..', part), join(folder, 'dist', part), { recursive: true });
  }
  mkdirSync(join(folder, 'bin'));
  for (const name of Object.keys(env)) if (/^npm_/i.test(name)) delete env[name];
  Object.assign(env, {
    PATH: [join(folder, 'bin'), dirname(process.execPath), env.PATH].join(delimiter),
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
  });
}
