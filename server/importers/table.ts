import { type Importer, importer } from './importer.ts';

// Every command loads this file, so it is plain data: no schema, and no importer's code before `load`.

/** Whose memory a file is. `pairOf` and `peerRows` take these. */
export const PEERS = {
  userPeer: { value: 'id', help: 'who the memories are about', default: 'user' },
  assistantPeer: { value: 'id', help: 'the agent that remembers them', default: 'assistant' },
} as const;

/** The same for a source that may name them itself. `memories/cast.ts` has the defaults. */
const WHOSE = {
  userPeer: { value: 'id', help: 'who the memories are about; by default you' },
  assistantPeer: { value: 'id', help: 'the agent that remembers them; by default the one that you use' },
} as const;

const HONCHO = {
  workspace: { value: 'name', help: 'the Honcho workspace', default: 'hermes' },
  identityMap: { value: 'file', help: 'JSON that says which local peer each name is', isJsonFile: true },
} as const;

/**
 * Each row is a command and, given a label, a request to the API and a form in Settings. Hermes and Honcho have no
 * label: the dashboard finds those by itself, and has requests of their own for them.
 */
export const IMPORTERS: Importer[] = [
  importer({
    name: 'hermes-markdown',
    label: null,
    summary: "Import Hermes' USER.md and MEMORY.md",
    example: '--user-display-name Ada --dry-run',
    argument: null,
    options: {
      sourceDir: { value: 'folder', help: 'where the two files are; by default memories in the Hermes home' },
      profileHome: { value: 'folder', help: "a Hermes profile's home, to import as its own agent" },
      userPeer: { ...PEERS.userPeer, help: 'who USER.md is about' },
      assistantPeer: { value: 'id', help: "the agent; by default assistant, or the profile's name" },
      userDisplayName: { value: 'name', help: "a new user's name" },
      assistantDisplayName: { value: 'name', help: "a new agent's name" },
      sessionId: { value: 'id', help: 'the session that records the import; by default hermes-markdown-import' },
    },
    load: async () => (await import('./hermes/markdown.ts')).markdownSource,
  }),
  importer({
    name: 'hermes-sessions',
    label: null,
    summary: "Import past conversations from Hermes' state.db",
    example: '--hermes-home ~/.hermes --dry-run',
    argument: null,
    options: {
      hermesHome: { value: 'folder', help: 'the home or profile to read; by default HERMES_HOME or ~/.hermes' },
      sourceDb: { value: 'file', help: 'a state.db kept somewhere else' },
      userPeer: { value: 'id', help: 'who talked at the terminal; accounts on other platforms keep their own peers' },
      assistantPeer: { value: 'id', help: "the agent; by default the profile's" },
    },
    readsNoText: true,
    load: async () => (await import('./hermes/sessions.ts')).hermesSessionsSource,
  }),
  importer({
    name: 'honcho-api',
    label: null,
    summary: 'Import a workspace from a Honcho server, which is only read',
    example: '--base-url http://localhost:8000/v3 --dry-run',
    argument: null,
    options: {
      baseUrl: { value: 'url', help: "the address of Honcho's API", required: true },
      apiKey: { value: 'key', help: 'the key; HONCHO_API_KEY keeps it out of your shell history' },
      pageSize: { value: 'n', help: 'rows in a request, up to 100', default: 100 },
      ...HONCHO,
    },
    load: async () => (await import('./honcho/api-source.ts')).honchoApiSource,
  }),
  importer({
    name: 'honcho',
    label: null,
    summary: "Import a workspace from a SQLite copy of Honcho's tables",
    example: '--source-db honcho.sqlite --dry-run',
    argument: null,
    options: { sourceDb: { value: 'file', help: 'the SQLite file', required: true }, ...HONCHO },
    load: async () => (await import('./honcho/sqlite-source.ts')).honchoSqliteSource,
  }),
  importer({
    name: 'markdown',
    label: 'Markdown',
    summary: 'Import Markdown notes, with a fact for each item or paragraph',
    example: 'notes.md --dry-run',
    argument: 'path',
    options: WHOSE,
    places: async () => (await import('./markdown/any-markdown.ts')).markdownPlaces(),
    load: async () => (await import('./markdown/any-markdown.ts')).anyMarkdownSource,
  }),
  importer({
    name: 'claude-code',
    label: 'Claude Code',
    summary: "Import Claude Code's memory of each project, and its instructions",
    example: '--dry-run',
    argument: null,
    options: {
      ...WHOSE,
      assistantPeer: { value: 'id', help: 'the agent that remembers them; by default claude-code' },
    },
    places: async () => (await import('./markdown/claude-code.ts')).claudeCodePlaces(),
    load: async () => (await import('./markdown/claude-code.ts')).claudeCodeSource,
  }),
  importer({
    name: 'openclaw',
    label: 'OpenClaw',
    summary: "Import the profile, memory and daily notes of OpenClaw's workspaces",
    example: '--dry-run',
    argument: null,
    options: WHOSE,
    places: async () => (await import('./markdown/openclaw.ts')).openClawPlaces(),
    load: async () => (await import('./markdown/openclaw.ts')).openClawSource,
  }),
  importer({
    name: 'mcp-memory',
    label: 'MCP memory server',
    summary: "Import the knowledge graph in the MCP memory server's memory.jsonl",
    example: 'memory.jsonl --dry-run',
    argument: 'file',
    options: WHOSE,
    places: async () => (await import('./records/mcp-memory.ts')).mcpMemoryPlaces(),
    load: async () => (await import('./records/mcp-memory.ts')).mcpMemorySource,
  }),
  importer({
    name: 'mem0',
    label: 'Mem0',
    summary: "Import what Mem0's get_all returns, saved as JSON",
    example: 'memories.json --dry-run',
    argument: 'file',
    options: WHOSE,
    load: async () => (await import('./records/mem0.ts')).mem0Source,
  }),
  importer({
    name: 'agent-memory-os',
    label: 'AgentMemoryOS',
    summary: 'Import an AgentMemoryOS store, or the bundle that "agent-memory sync export" writes',
    example: '~/.agent-memory --dry-run',
    argument: 'path',
    options: WHOSE,
    places: async () => (await import('./records/agent-memory-os.ts')).agentMemoryOsPlaces(),
    load: async () => (await import('./records/agent-memory-os.ts')).agentMemoryOsSource,
  }),
];
