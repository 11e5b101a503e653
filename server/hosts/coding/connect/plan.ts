import { parseArgs } from 'node:util';
import type { CodingHost } from '../../../../shared/coding-hosts.ts';
import type { Launch } from '../../../../shared/schemas/connections.ts';
import { shellWord } from '../../../../shared/text/shell-word.ts';
import { codingAgentPeer } from '../../../review/identity/accounts.ts';
import { storePath } from '../../../store/connection/location.ts';
import type { Store } from '../../../store/store.ts';
import { isInNpxCache } from '../../own-command.ts';
import { HOST_SETTINGS, type HostSettings } from './host-settings.ts';
import { readSettings, type Wiring } from './settings-file.ts';

export interface FileEdit {
  path: string;
  before: string;
  after: string;
}

/** What connecting or disconnecting a host would write. Making one only reads. */
export interface Plan {
  host: CodingHost;
  /** Whether the host has anything of Memdesk's already. */
  wasConnected: boolean;
  agent: string;
  edits: FileEdit[];
  warnings: string[];
  nextStep: string;
}

const TEXT = { type: 'string' } as const;
const SERVER_FLAGS = { agent: TEXT, user: TEXT, tools: TEXT, repo: TEXT, db: TEXT };
type ServerFlags = Partial<Record<keyof typeof SERVER_FLAGS, string>>;

/** Of the entry that the host has now, if any. */
export function serverFlags({ server }: HostSettings): ServerFlags | undefined {
  const entry = server.entryIn(readSettings(server.path));
  const args = Array.isArray(entry?.args) ? entry.args.map(String) : [];
  const { values } = parseArgs({ args, options: SERVER_FLAGS, strict: false });
  return (
    entry &&
    Object.fromEntries(
      Object.entries(values).filter(([name, value]) => name in SERVER_FLAGS && typeof value === 'string'),
    )
  );
}

function wiringOf({ node, script, db, isWindows }: Launch, { agent, user, tools, repo }: ServerFlags): Wiring {
  const words = (flags: ServerFlags): string[] =>
    Object.entries(flags).flatMap(([name, value]) => (value ? [`--${name}`, value] : []));
  const line = [node, script, 'hook', ...words({ agent, user, db })]
    .map((word) => shellWord(word, isWindows))
    .join(' ');
  return {
    server: { command: node, args: [script, 'mcp', ...words({ agent, user, tools, repo, db })] },
    // If Node or Memdesk has moved, the shell's own exit code would make Gemini CLI erase the prompt.
    hook: isWindows ? line : `${line} || true`,
  };
}

function warningsOf(settings: HostSettings, { script, db }: Launch, earlier: ServerFlags | undefined): string[] {
  const off = settings.offSwitch();
  const earlierStore = earlier && storePath(earlier.db);
  return [
    off && `Hooks are switched off by ${off}. Nothing is recalled or recorded until they are on.`,
    earlierStore &&
      earlierStore !== db &&
      `This takes it away from the store ${earlierStore}, whose memory it will no longer have.`,
    isInNpxCache(script) &&
      "This Memdesk is in npx's cache, which npm may clear. Install it for good and connect again.",
  ].filter((warning) => typeof warning === 'string');
}

/** `store` is `null` while there is none. An entry that the host has keeps its agent, so that its memory stays one. */
export function planConnection(host: CodingHost, store: Store | null, launch: Launch, isRemoval: boolean): Plan {
  const settings = HOST_SETTINGS[host]();
  const earlier = serverFlags(settings);
  const agent = earlier?.agent || codingAgentPeer(store, host);
  const wiring = isRemoval ? null : wiringOf(launch, { ...earlier, agent });
  const edits = new Map<string, FileEdit>();
  let wasConnected = false;
  for (const part of [settings.hooks, settings.server]) {
    const { path } = part;
    const before = edits.get(path)?.before ?? readSettings(path);
    wasConnected = part.isIn(before) || wasConnected;
    edits.set(path, { path, before, after: part.edit(edits.get(path)?.after ?? before, wiring) });
  }
  return {
    host,
    wasConnected,
    agent,
    edits: [...edits.values()].filter(({ before, after }) => before !== after),
    warnings: isRemoval ? [] : warningsOf(settings, launch, earlier),
    nextStep: settings.nextStep,
  };
}
