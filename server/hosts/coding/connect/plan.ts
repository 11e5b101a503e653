import { parseArgs } from 'node:util';
import { CODING_HOSTS, type CodingHost } from '../../../../shared/coding-hosts.ts';
import type { Launch } from '../../../../shared/schemas/connections.ts';
import { shellWord } from '../../../../shared/text/shell-word.ts';
import { codingAgentPeer } from '../../../review/identity/accounts.ts';
import { storePath } from '../../../store/connection/location.ts';
import type { Store } from '../../../store/store.ts';
import { type FileEdit, installWarnings, type Plan } from '../../plan.ts';
import { HOST_SETTINGS, type HostSettings } from './host-settings.ts';
import { readSettings, type Wiring } from './settings-file.ts';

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

function warningsOf(settings: HostSettings, launch: Launch, earlier: ServerFlags | undefined): string[] {
  const off = settings.offSwitch();
  return [
    ...(off ? [`Hooks are switched off by ${off}. Nothing is recalled or recorded until they are on.`] : []),
    ...installWarnings(launch, earlier && storePath(earlier.db)),
  ];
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
    nextStep: isRemoval ? `Restart ${CODING_HOSTS[host]}. Its memory stays in the store.` : settings.nextStep,
  };
}
