import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { z } from 'zod';
import { MemdeskError } from '../../../shared/errors.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import { configIn, configuredStore, defaultStore, expandPath } from '../../store/connection/location.ts';

/** A Hermes home, with the store and the agent that the plugin will use there. */
export interface Profile {
  home: string;
  db: string;
  agent: string | undefined;
}

const configSchema = z.looseObject({ db: z.string().nullish(), agent: z.string().nullish() });

/** For the files that an installer wrote. Undefined if the file is missing or is not JSON. */
export function jsonIn(path: string): unknown {
  return existsSync(path) ? parseStored(readFileSync(path, 'utf8').trim()) : undefined;
}

export function asJsonFile(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

function readConfig(home: string): z.infer<typeof configSchema> {
  const path = join(home, 'memdesk.json');
  const config = configSchema.safeParse(existsSync(path) ? configIn(home) : {});
  if (config.success) return config.data;
  throw new MemdeskError('invalid', `${path} must be a JSON object whose db and agent are text. Correct or delete it.`);
}

/** The same choice of store as `store_path` in the plugin's config.py. */
export function readProfile(home: string): Profile {
  const { agent } = readConfig(home);
  const path = configuredStore(home) || process.env.MEMDESK_DB || defaultStore(home);
  return { home, db: expandPath(path), agent: agent || undefined };
}

/** Its `memdesk.json` with this store. One inside the home is named from there, since a container has the home under another path. */
export function withStoreChoice({ home, db: path }: Profile): string {
  return asJsonFile({ ...readConfig(home), db: path.startsWith(home + sep) ? relative(home, path) : path });
}

export function saveStoreChoice(profile: Profile): void {
  mkdirSync(profile.home, { recursive: true });
  writeFileSync(join(profile.home, 'memdesk.json'), withStoreChoice(profile));
}
