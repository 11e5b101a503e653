import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '../../../shared/errors.ts';
import { decodeText, undecodableIn } from '../../../shared/text/decode-text.ts';
import { isObject, readJson } from '../../../shared/text/read-json.ts';
import { expandPath, hermesHome } from '../../store/connection/location.ts';

const HOSTED = 'https://api.honcho.dev';

interface HonchoSettings {
  path: string;
  baseUrl: string | undefined;
  workspace: string;
  agentName: string;
  apiKey: string | undefined;
}

type Warn = (message: string) => void;

function objectIn(path: string, warn: Warn): Record<string, unknown> | undefined {
  try {
    const json = readJson(decodeText(readFileSync(path), { file: path, option: null }));
    return isObject(json) ? json : undefined;
  } catch (error) {
    if (undecodableIn(error)) warn(`Hermes' Honcho settings were skipped. ${messageOf(error)}`);
    // The file is only a source of suggestions, so a damaged one is as good as none.
    return undefined;
  }
}

/** What Hermes' Honcho plugin would use: the first file that exists, with this profile's block over its root. */
function readSettings(warn: Warn): HonchoSettings | undefined {
  const home = hermesHome();
  const path = [join(home, 'honcho.json'), '~/.hermes/honcho.json', '~/.honcho/config.json']
    .map(expandPath)
    .find((file) => existsSync(file));
  const root = path && objectIn(path, warn);
  if (!path || !root) return undefined;
  const host = basename(dirname(home)) === 'profiles' ? `hermes_${basename(home)}` : 'hermes';
  const block = isObject(root.hosts) ? root.hosts[host] : undefined;
  const setting = (key: string): string | undefined =>
    [isObject(block) && block[key], root[key]].find(
      (value): value is string => typeof value === 'string' && value !== '',
    );
  return {
    path,
    baseUrl: setting('baseUrl'),
    workspace: setting('workspace') ?? host,
    agentName: setting('aiPeer') ?? host,
    apiKey: setting('apiKey'),
  };
}

/** Hermes' settings if they are for this server, so that its key is never sent to another. */
export function settingsFor(server: URL, warn: Warn): HonchoSettings | undefined {
  const settings = readSettings(warn);
  const configured = settings?.baseUrl ?? HOSTED;
  return URL.canParse(configured) && new URL(configured).origin === server.origin ? settings : undefined;
}

/** Where Hermes keeps its memory in Honcho, without the key. A null `base_url` means the hosted service. */
export function findHonchoConfig(warn: Warn = () => {}): {
  path: string;
  base_url: string | null;
  workspace: string;
  has_key: boolean;
} | null {
  const settings = readSettings(warn);
  if (!settings) return null;
  return {
    path: settings.path,
    base_url: settings.baseUrl?.replace(/^(\w+:\/\/)?[^/]*@/, '$1').replace(/[?#].*/, '') ?? null,
    workspace: settings.workspace,
    has_key: Boolean(settings.apiKey || process.env.HONCHO_API_KEY),
  };
}
