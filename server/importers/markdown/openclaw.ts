import { basename, dirname, join } from 'node:path';
import { readDate, startOf } from '../../../shared/dates.ts';
import { statementForm } from '../../../shared/text/text.ts';
import { toTimestamp } from '../../../shared/time.ts';
import { expandPath } from '../../store/connection/location.ts';
import type { Place } from '../importer.ts';
import { fileAt, homeOf, isFile, pathsIn } from '../memories/files.ts';
import type { Asked, Collection, Memory } from '../memories/memory.ts';
import { memorySource } from '../memories/memory-source.ts';
import type { ImportSource, Report } from '../source.ts';
import { itemsIn, withoutFences, worded } from './items.ts';
import { type Note, readNote } from './note.ts';

const OBSERVED = /<!--\s*observed:\s*([^\s|>]+)\s*\|\s*status:\s*(\w+)\s*-->\s*((?:[-*+] )?)/gi;
/** That comment, moved into its item so that it comes through the parser. */
const MARK = /⟦(\S+) (\w+)⟧/;
/** The templates' advice on how to fill the file. */
const ADVICE = /\b(?:as|one|each|active|real) directives?\b|metadata line|`(?:USER|MEMORY)\.md`|building a dossier/;
/** Their hints, links and empty fields. */
const UNFILLED = /^_.*_$|^\[[^\]]*\]\(\/[^)]*\)$|:\**(?: _\([^)]*\)_)?$/;
const DREAM = /<!--\s*openclaw:dreaming:(\w+):start\s*-->[^]*?(?:<!--\s*openclaw:dreaming:\1:end\s*-->|$)/g;
const SCORE = /\[score=[^\]\n]*\]/g;
const PROMOTED = 'Promoted From Short-Term Memory';
const DAILY = /^(\d{4}-\d\d-\d\d)(?:-.*)?\.md$/;

/** OpenClaw's main agent has no name. Each other one has a workspace, or a profile, of its own. */
interface Workspace {
  folder: string;
  agent: string | undefined;
}

/** The workspace that is named, or else the folder that holds the workspaces. */
function mainFolder(): string {
  const { OPENCLAW_WORKSPACE_DIR: named, OPENCLAW_PROFILE: profile } = process.env;
  if (named) return expandPath(named);
  return homeOf('OPENCLAW_STATE_DIR', profile && profile !== 'default' ? `.openclaw-${profile}` : '.openclaw');
}

function workspaces(): Workspace[] {
  const main = mainFolder();
  if (process.env.OPENCLAW_WORKSPACE_DIR) return [{ folder: main, agent: undefined }];
  const profiles = pathsIn(dirname(main)).filter((path) => path.startsWith(`${main}-`));
  return [main, ...profiles].flatMap(pathsIn).flatMap((folder) => {
    const [isWorkspace, id] = /^workspace(?:-main|-(.+))?$/.exec(basename(folder)) ?? [];
    const profile = dirname(folder).slice(main.length + 1);
    return isWorkspace ? { folder, agent: [profile, id].filter(Boolean).join('-') || undefined } : [];
  });
}

/** OpenClaw's days are those of this machine. */
function startOfDay(written: string | undefined): string | undefined {
  const day = readDate(written ?? '');
  return day ? toTimestamp(new Date(startOf('', day))) : undefined;
}

function profileIn({ name, body, modified }: Note, person: string | undefined): Memory[] {
  return itemsIn(withoutFences(body).replace(OBSERVED, '\n$3⟦$1 $2⟧')).flatMap(({ text, labels }) => {
    const content = worded({ text, labels: labels.filter((label) => label !== 'Directives' && !ADVICE.test(label)) });
    const [mark = '', day, status] = MARK.exec(content) ?? [];
    if (mark ? day === 'YYYY-MM-DD' : ADVICE.test(text) || UNFILLED.test(text)) return [];
    const created_at = startOfDay(day) ?? modified;
    const past = status?.toLowerCase() === 'superseded' && { status: 'superseded' as const, updated_at: modified };
    return { origin: name, content: content.replace(mark, ''), kind: 'user_profile', person, created_at, ...past };
  });
}

async function memoriesOf(folder: string, read: (paths: string[]) => Promise<Note[]>): Promise<Memory[]> {
  const itemsOf = ({ body }: Note): ReturnType<typeof itemsIn> => itemsIn(body.replace(DREAM, '').replace(SCORE, ''));
  const profiles = await read([folder, ...pathsIn(join(folder, 'users'))].map((one) => join(one, 'USER.md')));
  const people = profiles.flatMap((note) =>
    profileIn(note, dirname(note.name) === folder ? undefined : basename(dirname(note.name))),
  );

  const promoted = new Set<string>();
  const lasting = (await read([join(folder, 'MEMORY.md')])).flatMap((note) =>
    itemsOf(note).map(({ text, labels }) => {
      const isPromoted = labels.some((label) => label.startsWith(PROMOTED));
      if (isPromoted) promoted.add(statementForm(text));
      const content = worded({ text, labels: isPromoted ? [] : labels });
      return { origin: note.name, content, kind: 'agent_memory', isAboutAgent: true, created_at: note.modified };
    }),
  );

  const days = await read(pathsIn(join(folder, 'memory')).filter((path) => DAILY.test(basename(path))));
  const daily = days
    .filter(({ body }) => !/^\s*# Session:/.test(body))
    .flatMap((note) => {
      const created_at = startOfDay(DAILY.exec(basename(note.name))?.[1]) ?? note.modified;
      return itemsOf(note)
        .filter((item) => ![item.text, worded(item)].some((text) => promoted.has(statementForm(text))))
        .map((item) => ({ origin: note.name, content: worded(item), status: 'candidate' as const, created_at }));
    });
  return [...people, ...lasting, ...daily];
}

async function collect({ encoding }: Asked, report: Report): Promise<Collection> {
  const origins: string[] = [];
  const read = (paths: string[]): Promise<Note[]> => {
    const there = paths.filter(isFile);
    origins.push(...there);
    return Promise.all(there.map((path) => readNote(fileAt(path, encoding), report)));
  };
  const memories: Memory[][] = [];
  for (const { folder, agent } of workspaces())
    memories.push((await memoriesOf(folder, read)).map((memory) => ({ ...memory, agent })));
  return { memories: memories.flat(), origins };
}

export function openClawPlaces(): Place[] {
  return [{ name: 'OpenClaw', path: mainFolder() }];
}

/** Each workspace's `USER.md`, `MEMORY.md` and daily notes. */
export function openClawSource(asked: Asked): ImportSource {
  const advice = 'If its workspace is elsewhere, set OPENCLAW_WORKSPACE_DIR.';
  const about = { kind: 'openclaw', program: 'OpenClaw', place: mainFolder(), advice };
  return memorySource({ ...about, collect: (report) => collect(asked, report) }, asked);
}
