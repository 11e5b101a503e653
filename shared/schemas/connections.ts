import { z } from 'zod';
import { shellWord } from '../text/shell-word.ts';

export const connectionSchema = z.object({
  agent: z.string().describe('The peer that the client connects as'),
  name: z.string(),
  file: z.string().nullable().describe('Where the text goes. Null if it is a command to run.'),
  text: z.string(),
});
export type Connection = z.infer<typeof connectionSchema>;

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
  return `memdesk install-shim${db ? ` --db ${shellWord(db, isWindows)}` : ''}`;
}

/** What each MCP client must be given to start `memdesk mcp`. */
export function mcpConnections({ node, script, db, isWindows }: Launch): Connection[] {
  const args = (agent: string): string[] => [script, 'mcp', '--agent', agent, ...(db ? ['--db', db] : [])];
  const json = (config: object): string => JSON.stringify(config, null, 2);
  const commandLine = [node, ...args('claude-code')].map((word) => shellWord(word, isWindows)).join(' ');
  return [
    {
      agent: 'claude-code',
      name: 'Claude Code',
      file: null,
      text: `claude mcp add --scope user --transport stdio memdesk -- ${commandLine}`,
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
