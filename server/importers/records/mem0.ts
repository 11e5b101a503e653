import { z } from 'zod';
import { isDay } from '../../../shared/dates.ts';
import type { ImportRow } from '../../../shared/schemas/imports.ts';
import { redactSecrets } from '../../../shared/text/secrets.ts';
import { modifiedAt } from '../memories/files.ts';
import { textFor } from '../memories/formats.ts';
import type { AskedOfFile, Collection, Memory } from '../memories/memory.ts';
import { memorySource } from '../memories/memory-source.ts';
import type { ImportSource, Report } from '../source.ts';
import { checked, dateIfAny, nameSchema, parsed, timeIfAny } from './json.ts';

const ADVICE = 'Save what get_all(filters={"user_id": "NAME"}, top_k=100000) returns as JSON.';
const DEFAULT_TOP_K = 20;

const nameIfAny = z.preprocess((name) => (name === '' || name === null ? undefined : name), nameSchema.optional());

const rowSchema = z.object({
  memory: z.string(),
  id: nameSchema,
  created_at: timeIfAny,
  expiration_date: dateIfAny,
  user_id: nameIfAny,
  agent_id: nameIfAny,
  run_id: nameIfAny,
  actor_id: nameIfAny,
  role: nameIfAny,
  attributed_to: nameIfAny,
});

const pageSchema = z.object({ results: z.array(rowSchema), count: z.number().nullish(), next: z.unknown().optional() });

function memoryOf(row: z.output<typeof rowSchema>, savedAt: string | undefined): Memory {
  const { memory, id, created_at = savedAt, expiration_date: end, user_id, agent_id, ...details } = row;
  return {
    key: id,
    origin: `memory ${id} in Mem0`,
    content: memory,
    kind: 'fact',
    person: user_id,
    agent: agent_id,
    created_at,
    // Mem0's last day is one in UTC, and a day here is one in the person's zone.
    valid_until: end && isDay(end) ? `${end} 23:59:59` : end,
    details,
  };
}

function sessionOf(run: string): ImportRow<'sessions'> {
  const name = redactSecrets(run);
  const session = { id: `mem0-${name}`, profile_id: 'default', platform: 'mem0', external_id: name };
  return { ...session, title: `Mem0 run ${name}`, scope: 'migration', metadata: { source: 'mem0' } };
}

async function collect({ file }: AskedOfFile, report: Report): Promise<Collection> {
  const text = await textFor('mem0', file);
  const json = text.trim() ? parsed(text, file.name) : [];
  const page = Array.isArray(json) ? { results: json } : json;
  const { results, count, next } = checked(pageSchema, page, `${file.name} is not a list from Mem0`, ADVICE);
  if (next || (count ?? 0) > results.length)
    report.warn(`${file.name} is only one page of Mem0's memories. Save and import the other pages too.`);
  else if (!count && results.length === DEFAULT_TOP_K)
    report.warn(`${file.name} holds ${DEFAULT_TOP_K} memories, which is where Mem0 stops by default. ${ADVICE}`);
  const named = (key: 'user_id' | 'agent_id' | 'run_id'): string[] => [
    ...new Set(results.flatMap((row) => row[key] ?? [])),
  ];
  const savedAt = modifiedAt(file);
  const memories = results.map((row) => memoryOf(row, savedAt));
  return {
    memories,
    origins: memories.map(({ origin }) => origin),
    people: named('user_id'),
    agents: named('agent_id'),
    sessions: named('run_id').map(sessionOf),
  };
}

/** Mem0 has no file of its own, so this reads what its `get_all` returns. */
export function mem0Source(asked: AskedOfFile): ImportSource {
  const about = { kind: 'mem0', program: 'Mem0', place: asked.file.name, advice: ADVICE };
  return memorySource({ ...about, hasKeys: true, collect: (report) => collect(asked, report) }, asked);
}
