// The order of every choice here is that of Hermes' plugins/memory/honcho/client.py.

import { existsSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { messageOf } from '../../../shared/errors.ts';
import { decodeText } from '../../../shared/text/decode-text.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import { isObject } from '../../../shared/text/read-json.ts';
import { expandPath, hermesHome } from '../../store/connection/location.ts';
import { DEFAULT_PROFILE, profileOf, rootOf } from '../hermes/homes.ts';
import { hermesSettings } from '../hermes/settings.ts';
import { expanded, type Variables, variablesIn } from '../hermes/variables.ts';

const HOSTED = 'https://api.honcho.dev';
/** What Honcho's client means by the environment `local`. */
const LOCAL = 'http://localhost:8000';
const HOST = 'hermes';

interface HonchoSettings {
  path: string;
  baseUrl: string | undefined;
  workspace: string;
  agentName: string;
  apiKey: string | undefined;
}

type Warn = (message: string) => void;
type Fields = Record<string, unknown>;

const fieldsOf = (value: unknown): Fields => (isObject(value) ? value : {});

function firstText(...values: unknown[]): string | undefined {
  return values.map((value) => (typeof value === 'string' ? value.trim() : '')).find(Boolean);
}

function isSameServer(one: string, other: string): boolean {
  return URL.canParse(one) && URL.canParse(other) && new URL(one).origin === new URL(other).origin;
}

function jsonFileOf(home: string): string | undefined {
  const usual = expandPath('~/.hermes');
  const root = home.startsWith(usual + sep) ? usual : rootOf(home);
  const files = [join(home, 'honcho.json'), join(root, 'honcho.json'), expandPath('~/.honcho/config.json')];
  return files.find((file) => existsSync(file));
}

function fieldsIn(file: string): Fields {
  // A parser's message would quote the file, and so perhaps the key.
  const json = parseStored(decodeText(readFileSync(file), { file, option: null }).trim());
  if (!isObject(json))
    throw new Error(`${file} is not a JSON object. Repair it, or give the address and key yourself.`);
  return json;
}

/** A profile's name in the file, and the fields under that name. */
function hostIn(root: Fields, profile: string, variables: Variables): { host: string; block: Fields } {
  const own = profile === DEFAULT_PROFILE ? root.defaultHost : `${HOST}_${profile.replace(/_+$/, '')}`;
  const host = firstText(variables.HERMES_HONCHO_HOST, own) ?? HOST;
  const blocks = [host, host.replace(/^hermes_/, 'hermes.')].map((name) => fieldsOf(fieldsOf(root.hosts)[name]));
  return { host, block: blocks.find((block) => Object.keys(block).length > 0) ?? {} };
}

function settingsOf(home: string): HonchoSettings | undefined {
  const [jsonFile, envFile] = [jsonFileOf(home), join(home, '.env')];
  const root = jsonFile ? fieldsIn(jsonFile) : {};
  const saved = variablesIn(envFile, process.env);
  const variables = { ...process.env, ...saved };
  const inYaml = firstText(fieldsOf(hermesSettings(home).honcho).base_url);
  const isInEnvFile = firstText(saved.HONCHO_API_KEY, saved.HONCHO_BASE_URL, saved.HONCHO_URL);
  const path = firstText(jsonFile, isInEnvFile && envFile, inYaml && join(home, 'config.yaml'));
  if (!path) return undefined;

  const { host, block } = hostIn(root, profileOf(home), variables);
  // Only Hermes after 0.19 reads these and HONCHO_URL.
  const later = firstText(block.baseUrl, block.base_url, fieldsOf(root.endpoint).baseUrl);
  const named = firstText(
    root.baseUrl,
    root.base_url,
    variables.HONCHO_BASE_URL,
    inYaml && expanded(inYaml, variables),
  );
  const address = firstText(named, later, variables.HONCHO_URL);
  const environment = jsonFile ? firstText(block.environment, root.environment) : variables.HONCHO_ENVIRONMENT;
  return {
    path,
    baseUrl: address ?? (environment === 'local' ? LOCAL : undefined),
    workspace: jsonFile ? (firstText(block.workspace, root.workspace) ?? host) : HOST,
    agentName: firstText(block.aiPeer, root.aiPeer) ?? host,
    apiKey: firstText(block.apiKey, root.apiKey, variables.HONCHO_API_KEY),
  };
}

/** A file that cannot be read may name the server, so the key in another file is not used either. */
function readSettings(warn: Warn): HonchoSettings | undefined {
  try {
    return settingsOf(hermesHome());
  } catch (error) {
    warn(`Hermes' Honcho settings were skipped. ${messageOf(error)}`);
    return undefined;
  }
}

/** Hermes' settings if they are for this server, so that its key is never sent to another. */
export function settingsFor(server: URL, warn: Warn): HonchoSettings | undefined {
  const settings = readSettings(warn);
  return isSameServer(settings?.baseUrl ?? HOSTED, server.href) ? settings : undefined;
}

/** The key in Memdesk's own environment, unless the address beside it is another server's. */
export function exportedKeyFor(server: string): string | undefined {
  const address = firstText(process.env.HONCHO_BASE_URL, process.env.HONCHO_URL) ?? server;
  return isSameServer(address, server) ? firstText(process.env.HONCHO_API_KEY) : undefined;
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
    has_key: Boolean(settings.apiKey ?? exportedKeyFor(settings.baseUrl ?? HOSTED)),
  };
}
