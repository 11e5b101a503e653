import { randomBytes } from 'node:crypto';
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

function configFolder(): string {
  const { XDG_CONFIG_HOME, APPDATA } = process.env;
  return join(XDG_CONFIG_HOME || APPDATA || join(homedir(), '.config'), 'memdesk');
}

/** The API's bearer token. It is kept between runs, so that an open tab still works after a restart. */
export function loadToken(): string {
  if (process.env.MEMDESK_TOKEN) return process.env.MEMDESK_TOKEN;
  const fresh = randomBytes(24).toString('base64url');
  const path = join(configFolder(), 'token');
  try {
    mkdirSync(configFolder(), { recursive: true, mode: 0o700 });
    writeFileSync(path, '', { flag: 'a', mode: 0o600 });
    chmodSync(path, 0o600);
    const kept = readFileSync(path, 'utf8').trim();
    if (kept) return kept;
    writeFileSync(path, `${fresh}\n`);
  } catch {
    // With no writable config folder, the token lasts for this run alone.
  }
  return fresh;
}
