import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { z } from 'zod';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import type { Place } from '../importer.ts';
import { hintsIn, homeOf, isFile, modifiedAt, pathsIn } from '../memories/files.ts';
import { textFor } from '../memories/formats.ts';
import type { AskedOfFile, Collection, Memory } from '../memories/memory.ts';
import { memorySource } from '../memories/memory-source.ts';
import type { ImportSource } from '../source.ts';
import { checked, jsonLines } from './json.ts';

const ADVICE = "Name the server's memory.jsonl, which MEMORY_FILE_PATH points to.";
const PERSON = /^(?:person|people|human|(?:default[_ ]?)?user)$/i;

/** Under the home folder, where clients keep the environment that they start the server with. */
const CLIENT_SETTINGS = [
  '.claude.json',
  '.codex/config.toml',
  '.cursor/mcp.json',
  '.gemini/settings.json',
  ...['.config', 'AppData/Roaming', 'Library/Application Support'].map(
    (folder) => `${folder}/Claude/claude_desktop_config.json`,
  ),
];
const FILE_SETTING = /MEMORY_FILE_PATH"?\s*[:=]\s*("(?:[^"\\]|\\.)*")/g;

const lineSchema = z.discriminatedUnion(
  'type',
  [
    z.object({ type: z.literal('entity'), name: z.string(), entityType: z.string(), observations: z.string().array() }),
    z.object({ type: z.literal('relation'), from: z.string(), to: z.string(), relationType: z.string() }),
  ],
  { error: 'must be an entity or a relation' },
);

/** `works_at`, `WORKS_AT` and `worksAt` are all "works at". */
function inWords(relation: string): string {
  return /\s/.test(relation) ? relation : relation.replace(/_|(?<=\p{Ll})(?=\p{Lu})/gu, ' ').toLowerCase();
}

async function collect({ file }: AskedOfFile): Promise<Collection> {
  const lines = jsonLines(await textFor('mcp-memory', file), file.name).map(({ value, where }) =>
    checked(lineSchema, value, `${where} is not the MCP memory server's`, ADVICE),
  );
  const people = new Set(
    lines.flatMap((line) =>
      line.type === 'entity' && PERSON.test(line.entityType.trim()) && line.name.trim() ? line.name : [],
    ),
  );
  const shared = { kind: 'fact', origin: file.name, created_at: modifiedAt(file) };
  const about = (name: string, content: string): Memory => ({
    ...shared,
    content,
    person: people.has(name) ? name : undefined,
  });
  const memories = lines.flatMap((line) => {
    if (line.type === 'relation') return about(line.from, `${line.from} ${inWords(line.relationType)} ${line.to}`);
    const said = line.observations.filter((text) => text.trim());
    return said.map((text) => about(line.name, people.has(line.name) || !line.name ? text : `${line.name}: ${text}`));
  });
  return { memories, origins: file.path ? [file.name] : [], people: [...people] };
}

/** The reference server's knowledge graph. It has no ids, so a fact is known by its entity and its words. */
export function mcpMemorySource(asked: AskedOfFile): ImportSource {
  const about = { kind: 'mcp-memory', program: 'MCP server', place: asked.file.name, advice: ADVICE };
  return memorySource({ ...about, collect: () => collect(asked) }, asked);
}

/** The server keeps its file beside its own code, which `npx` put in its cache, and starts relative paths there too. */
export async function mcpMemoryPlaces(): Promise<Place[]> {
  const settings = await Promise.all(CLIENT_SETTINGS.map((file) => hintsIn(join(homedir(), file))));
  const configured = [...settings.join().matchAll(FILE_SETTING)].map(([, path = '']) => String(parseStored(path)));
  const names = [process.env.MEMORY_FILE_PATH ?? [], configured, 'memory.jsonl', 'memory.json'].flat();
  const cache = homeOf('npm_config_cache', process.platform === 'win32' ? 'AppData/Local/npm-cache' : '.npm');
  const installs = pathsIn(join(cache, '_npx')).map((folder) =>
    join(folder, 'node_modules/@modelcontextprotocol/server-memory/dist'),
  );
  const paths = [...names.filter(isAbsolute), ...installs.flatMap((dist) => names.map((name) => resolve(dist, name)))];
  return [...new Set(paths)].filter(isFile).map((path) => ({ name: 'MCP memory server', path }));
}
