import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT } from '../setup/commands.js';
import { findNginx, NGINX_MISSING } from '../setup/nginx.js';
import { test as base } from './dashboard.ts';
import { freePort } from './hermes-agent.ts';
import { program, type Sandbox } from './sandbox.ts';

/** A browser takes any name under `localhost` for this machine, and Memdesk takes it for a stranger's. */
const HOST = 'memdesk.localhost';

interface Nginx {
  address: string;
  /** Starts to pass requests to this origin. `directives` go beside the manual's own. */
  passTo(origin: string, directives?: string): Promise<void>;
}

/** The manual's `server` block, with this test's port, certificate and Memdesk in it. */
function configuration(port: number, origin: string, directives: string): string {
  const [, documented = ''] = /```nginx\n([^`]+)```/.exec(readFileSync(join(ROOT, 'docs/phone.md'), 'utf8')) ?? [];
  const server = documented
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replaceAll(/\/etc\/\S+\//g, '')
    .replace('http://127.0.0.1:4747;', `${origin}; ${directives}`);
  if (!server.includes(origin) || !server.includes(`:${port}`))
    throw new Error('The nginx block in the manual has changed.');
  const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`);
  return `daemon off; master_process off; pid nginx.pid; events {} http { access_log access.log; ${folders.join(' ')} ${server} }`;
}

async function makeCertificate(sandbox: Sandbox): Promise<void> {
  const flags = `req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=${HOST} -keyout privkey.pem -out fullchain.pem`;
  await program(sandbox, 'openssl').output(flags.split(' '));
}

function isListening(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** A real nginx with HTTPS, on loopback. */
export const test = base.extend<{ nginx: Nginx }>({
  ignoreHTTPSErrors: true,
  nginx: async ({ sandbox }, provide, testInfo) => {
    const command = findNginx();
    if (!command && process.env.CI === 'true') throw new Error(NGINX_MISSING);
    if (!command) return testInfo.skip(true, NGINX_MISSING);
    await makeCertificate(sandbox);
    const port = await freePort();
    let stop: (() => Promise<unknown>) | undefined;
    await provide({
      address: `https://${HOST}:${port}`,
      async passTo(origin, directives = '') {
        const file = sandbox.write('nginx.conf', configuration(port, origin, directives));
        const child = spawn(command, ['-p', sandbox.folder, '-c', file, '-e', 'stderr']);
        const [errors, closed] = [text(child.stderr), once(child, 'close')];
        stop = () => {
          child.kill('SIGKILL');
          return closed;
        };
        while (!(await isListening(port))) {
          if (child.exitCode !== null) throw new Error(`nginx did not start:\n${await errors}`);
          await sleep(50);
        }
      },
    });
    await stop?.();
  },
});
