import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ROOT, run, works } from './commands.js';

const UNPACKED = join(ROOT, 'node_modules/.cache/nginx');

export const NGINX_MISSING =
  'The test of a real proxy needs nginx and openssl. `npm test` fetches nginx on Debian and Ubuntu; elsewhere, put both on PATH.';

/** @returns {string | undefined} */
export function findNginx() {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', join(UNPACKED, 'usr/sbin')];
  const nginx = folders.map((folder) => join(folder, 'nginx')).find((path) => existsSync(path) && works(path, ['-v']));
  return works('openssl', ['version']) ? nginx : undefined;
}

/**
 * Debian's package is only unpacked, since installing it would start a server on port 80 of this machine.
 * @returns {boolean}
 */
export function installNginx() {
  if (findNginx()) return true;
  if (!works('apt-get', ['--version'])) return false;

  console.error('Fetching nginx for the test of a real proxy...');
  if (process.getuid?.() === 0) {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    run('apt-get', ['update'], { env });
    if (!works('openssl', ['version'])) run('apt-get', ['install', '--yes', 'openssl'], { env });
  }
  mkdirSync(UNPACKED, { recursive: true });
  run('apt-get', ['download', 'nginx'], { cwd: UNPACKED });
  for (const name of readdirSync(UNPACKED).filter((file) => file.endsWith('.deb'))) {
    run('dpkg-deb', ['--extract', name, '.'], { cwd: UNPACKED });
  }
  return findNginx() !== undefined;
}
