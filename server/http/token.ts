import { randomBytes } from 'node:crypto';
import { chmodSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { MemdeskError, messageOf } from '../../shared/errors.ts';

/** The API's bearer token. */
export interface Token {
  isFixed: boolean;
  current(): string;
  /** Returns the new token. The old one is refused from then on. */
  change(): string;
}

const freshToken = (): string => randomBytes(24).toString('base64url');

function tokenPath(): string {
  const { XDG_CONFIG_HOME, APPDATA } = process.env;
  return join(XDG_CONFIG_HOME || APPDATA || join(homedir(), '.config'), 'memdesk', 'token');
}

export function fixedToken(token: string): Token {
  return {
    isFixed: true,
    current: () => token,
    change() {
      throw new MemdeskError(
        'conflict',
        'The token comes from MEMDESK_TOKEN, so it would be back at the next start. Change or unset that variable, then restart Memdesk.',
      );
    },
  };
}

function passingToken(): Token {
  let token = freshToken();
  return { isFixed: false, current: () => token, change: () => (token = freshToken()) };
}

/** By a rename, so that neither a crash nor another server's read meets half a token. */
function replaceToken(path: string): string {
  const [token, draft] = [freshToken(), `${path}.${process.pid}`];
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(draft, `${token}\n`, { mode: 0o600, flush: true });
  renameSync(draft, path);
  return token;
}

function keptToken(path: string): Token {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, '', { flag: 'a', mode: 0o600 });
  chmodSync(path, 0o600);
  const read = (): string => readFileSync(path, 'utf8').trim();
  let known = read() || replaceToken(path);
  return {
    isFixed: false,
    // All of a person's servers share the file, and a token changed in one must stop working in all.
    current() {
      try {
        known = read() || known;
      } catch {
        // Losing the file signs nobody out before the next start.
      }
      return known;
    },
    change() {
      try {
        known = replaceToken(path);
        return known;
      } catch (error) {
        throw new MemdeskError(
          'unavailable',
          `The token is unchanged, because a new one could not be saved (${messageOf(error)}). Make ${dirname(path)} writable, then try again.`,
        );
      }
    },
  };
}

/** It is kept between runs, so that an open tab still works after a restart. */
export function loadToken(): Token {
  if (process.env.MEMDESK_TOKEN) return fixedToken(process.env.MEMDESK_TOKEN);
  try {
    return keptToken(tokenPath());
  } catch {
    // With no writable config folder, the token lasts for this run alone.
    return passingToken();
  }
}
