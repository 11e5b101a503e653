import { join } from 'node:path';
import { z } from 'zod';
import { MemdeskError } from '../../../shared/errors.ts';
import type { ImportRow } from '../../../shared/schemas/imports.ts';
import { GLOBAL, idIn, shareOf } from '../../../shared/schemas/sharing.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import { isObject } from '../../../shared/text/read-json.ts';
import { realFile } from '../../store/connection/location.ts';
import type { GivenFile, Place } from '../importer.ts';
import { agentsNamedIn } from '../memories/cast.ts';
import { homeOf, statOf } from '../memories/files.ts';
import { isDatabase, textFor } from '../memories/formats.ts';
import type { AskedOfFile, Collection, Memory } from '../memories/memory.ts';
import { memorySource } from '../memories/memory-source.ts';
import type { ImportSource } from '../source.ts';
import { storedRecords } from './agent-memory-os-store.ts';
import { checked, jsonLines, nameSchema, timeIfAny, type Unread } from './json.ts';

const ADVICE = 'Name its folder, its memories.db, or a file that "agent-memory sync export FILE" wrote.';
const STORE = 'memories.db';
/** The owner of what an agent with no name of its own wrote. */
const UNNAMED = 'default';
const NEWEST_BUNDLE = 3;

/** These columns hold JSON as text, in a bundle too. */
const jsonInText = z
  .unknown()
  .optional()
  .transform((value) => (typeof value === 'string' ? parseStored(value) : value));

const memorySchema = z.object({
  id: nameSchema,
  content: z.string(),
  owner: z.string(),
  scope: z.string(),
  type: z.string(),
  visibility: jsonInText,
  source: jsonInText,
  confidence: z.number().nullish(),
  created_at: timeIfAny,
  updated_at: timeIfAny,
  expires_at: timeIfAny,
  pinned: z.union([z.number(), z.boolean()], { error: 'must be 0 or 1' }).nullish(),
});
type Stored = z.output<typeof memorySchema>;

const linkSchema = z.object({ src_id: nameSchema, dst_id: nameSchema, relation: z.string(), created_at: timeIfAny });
const tombstoneSchema = z.object({ id: nameSchema });
const teamSchema = z.object({ id: nameSchema, members: z.array(nameSchema).default([]) });
const projectSchema = teamSchema.extend({ team_id: nameSchema });
const recordSchema = z.object({
  kind: z.enum(['bundle', 'memory', 'link', 'profile', 'tombstone', 'team', 'project', 'org_tombstone']),
});
const headerSchema = z.object({ kind: z.literal('bundle'), version: z.int().min(1).max(NEWEST_BUNDLE) });

async function recordsIn(file: GivenFile): Promise<Unread[]> {
  const isFolder = statOf(file.path)?.isDirectory();
  const path = file.path && isFolder ? join(file.path, STORE) : file.path;
  if (path && isDatabase(path))
    return storedRecords(realFile(path)).map((value) => ({
      value,
      where: `The ${String(value.kind)} ${String(value.id ?? value.src_id)} in ${path}`,
    }));
  if (isFolder) throw new MemdeskError('invalid', `${file.name} holds no database named ${STORE}. ${ADVICE}`);
  if (!path && file.name.endsWith('.db'))
    throw new MemdeskError(
      'invalid',
      `An upload of ${file.name} would lack its latest memories. Upload the file that "agent-memory sync export FILE" writes.`,
    );
  const lines = jsonLines(await textFor('agent-memory-os', file), file.name);
  if (lines[0]) checked(headerSchema, lines[0].value, `${file.name} is not a bundle that Memdesk can read`, ADVICE);
  for (const { value, where } of lines) checked(recordSchema, value, `${where} cannot be read`, ADVICE);
  return lines;
}

/** Only visibility grants anything. A scope does not, even `global`. */
function sharesOf({ visibility, source }: Stored): string[] {
  const ownTeam = isObject(source) && typeof source.team_id === 'string' ? source.team_id : '';
  return (Array.isArray(visibility) ? visibility : [])
    .map((share: unknown) => (share === 'team' ? shareOf('team', ownTeam) : String(share)))
    .filter((share) => share === GLOBAL || /^(?:agent|team|project):\S/.test(share));
}

const originOf = (id: string): string => `memory ${id} in AgentMemoryOS`;

function memoryOf(stored: Stored, supersededAt: Map<string, string | undefined>): Memory {
  const { id, content, owner, scope, type, confidence, created_at, updated_at, expires_at, pinned } = stored;
  const isSuperseded = supersededAt.has(id);
  return {
    key: id,
    origin: originOf(id),
    content,
    kind: /^[\w-]{1,40}$/.test(type) ? type : 'note',
    status: isSuperseded ? 'superseded' : 'active',
    confidence: Math.min(1, Math.max(0, confidence ?? 1)),
    agent: owner.trim() || UNNAMED,
    isAboutAgent: scope !== 'user' && scope !== 'profile',
    created_at,
    // A superseded fact held until its row last changed.
    updated_at: [created_at, updated_at, supersededAt.get(id)]
      .flatMap((time) => time ?? [])
      .sort()
      .at(-1),
    valid_until: expires_at,
    pinned: Boolean(pinned),
    shares: sharesOf(stored),
  };
}

async function collect({ file, assistantPeer }: AskedOfFile): Promise<Collection> {
  const records = await recordsIn(file);
  const all = <Schema extends z.ZodType>(kind: string, schema: Schema): z.output<Schema>[] =>
    records.flatMap(({ value, where }) =>
      isObject(value) && value.kind === kind ? [checked(schema, value, `${where} cannot be read`, ADVICE)] : [],
    );
  const superseding = all('link', linkSchema).filter(
    (link) => link.relation === 'supersedes' && link.src_id !== link.dst_id,
  );
  const supersededAt = new Map(superseding.map(({ dst_id, created_at }) => [dst_id, created_at]));
  const memories = all('memory', memorySchema)
    .filter(({ type }) => type !== 'snapshot')
    .map((stored) => memoryOf(stored, supersededAt));

  // A memory may name a team that nobody has joined.
  const named = memories.flatMap(({ shares = [] }) => shares.flatMap((share) => idIn(share, 'team') ?? []));
  const circles: ImportRow<'teams'>[] = [
    ...named.map((id) => ({ share: shareOf('team', id), team_id: null, members: [] })),
    ...all('team', teamSchema).map(({ id, members }) => ({ share: shareOf('team', id), team_id: null, members })),
    ...all('project', projectSchema).map(({ id, ...project }) => ({ share: shareOf('project', id), ...project })),
  ];
  const collection = {
    memories,
    origins: [
      ...memories.map(({ origin }) => origin),
      ...all('tombstone', tombstoneSchema).map(({ id }) => originOf(id)),
    ],
    teams: [...new Map(circles.map((circle) => [circle.share, circle])).values()],
  };
  // An agent's private memories go to one of another name only if the person says so.
  const agents = agentsNamedIn(collection);
  return { ...collection, agents: assistantPeer && agents.length === 1 ? agents : [UNNAMED] };
}

/** A store or a bundle, with who may read each memory, its end and its pin. */
export function agentMemoryOsSource(asked: AskedOfFile): ImportSource {
  const about = { kind: 'agent-memory-os', program: 'AgentMemoryOS', place: asked.file.name, advice: ADVICE };
  return memorySource({ ...about, hasKeys: true, collect: () => collect(asked) }, asked);
}

export function agentMemoryOsPlaces(): Place[] {
  return [{ name: 'AgentMemoryOS', path: join(homeOf('AGENT_MEMORY_HOME', '.agent-memory'), STORE) }];
}
