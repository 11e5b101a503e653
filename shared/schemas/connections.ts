import { z } from 'zod';
import { CODING_HOST_IDS } from '../coding-hosts.ts';
import { commandLine } from '../text/advice.ts';
import { shellWord } from '../text/shell-word.ts';
import { timestampSchema } from './rows.ts';

export const connectionSchema = z.object({
  agent: z.string().describe('The peer that the client connects as'),
  name: z.string(),
  file: z.string().nullable().describe('Where the text goes. Null if it is a command to run.'),
  text: z.string(),
});
export type Connection = z.infer<typeof connectionSchema>;

const codingHostSchema = z.enum(CODING_HOST_IDS);
const hostSchema = z.enum([...CODING_HOST_IDS, 'hermes']);

export const hostStateSchema = z.object({
  host: hostSchema,
  profile: z.string().optional().describe('Of Hermes'),
  is_found: z.boolean().describe('It has settings on this machine'),
  state: z
    .enum(['connected', 'outdated', 'not_connected', 'unreadable'])
    .describe('It is outdated if it lacks a part, or names another store or installation'),
  problems: z.array(z.string()),
  last_contact_at: timestampSchema.nullable().describe('When it last reached this store'),
});
export type HostState = z.infer<typeof hostStateSchema>;

const linesSchema = z.array(z.string());

export const hostChangeSchema = z.object({
  host: hostSchema,
  action: z.enum(['connect', 'remove']),
  agent: z.string().describe('The peer that the host connects as'),
  applied: z.boolean(),
  files: z
    .array(
      z.object({
        path: z.string(),
        backup_path: z.string().nullable().describe('Null in a preview, and for a new file'),
        hunks: z.array(z.object({ before: linesSchema, after: linesSchema })),
      }),
    )
    .describe('Empty if there is nothing to change'),
  warnings: z.array(z.string()),
  next_step: z.string(),
});
export type HostChange = z.infer<typeof hostChangeSchema>;

export const hookFailureSchema = z.object({
  host: codingHostSchema.nullable().describe('Null if the input did not tell'),
  message: z.string(),
  at: timestampSchema.describe('The latest time'),
  count: z.int(),
});
export type HookFailure = z.infer<typeof hookFailureSchema>;

export interface Launch {
  /** Absolute, since an editor's PATH may hold another Node, in which the native addon will not load. */
  node: string;
  script: string;
  /** Undefined for the default store. */
  db: string | undefined;
  isWindows: boolean;
}

/** The command that installs the Hermes plugin. */
export function installCommand({ db, isWindows }: Launch): string {
  return commandLine('memdesk', 'install-shim', db && shellWord(db, isWindows));
}

/** What each MCP client must be given to start `memdesk mcp`. */
export function mcpConnections({ node, script, db, isWindows }: Launch): Connection[] {
  const args = (agent: string): string[] => [script, 'mcp', '--agent', agent, ...(db ? ['--db', db] : [])];
  const json = (config: object): string => JSON.stringify(config, null, 2);
  const words = [node, ...args('claude-code')].map((word) => shellWord(word, isWindows)).join(' ');
  return [
    {
      agent: 'claude-code',
      name: 'Claude Code',
      file: null,
      text: `claude mcp add --scope user --transport stdio memdesk -- ${words}`,
    },
    {
      agent: 'cursor',
      name: 'Cursor',
      file: '~/.cursor/mcp.json',
      text: json({ mcpServers: { memdesk: { command: node, args: args('cursor') } } }),
    },
    {
      agent: 'codex',
      name: 'Codex',
      file: '~/.codex/config.toml',
      // TOML reads JSON's strings, and arrays of them.
      text: `[mcp_servers.memdesk]\ncommand = ${JSON.stringify(node)}\nargs = ${json(args('codex'))}`,
    },
    {
      agent: 'opencode',
      name: 'OpenCode',
      file: '~/.config/opencode/opencode.json',
      text: json({ mcp: { memdesk: { type: 'local', command: [node, ...args('opencode')], enabled: true } } }),
    },
  ];
}
