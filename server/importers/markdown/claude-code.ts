import { basename, dirname, join, relative } from 'node:path';
import { messageOf } from '../../../shared/errors.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import { isObject } from '../../../shared/text/read-json.ts';
import { expandPath } from '../../store/connection/location.ts';
import type { Place } from '../importer.ts';
import { fileAt, hintsIn, isFile, pathsIn } from '../memories/files.ts';
import { claudeHome, claudeStateFile } from '../memories/host-homes.ts';
import type { Asked, Collection, Memory } from '../memories/memory.ts';
import { memorySource } from '../memories/memory-source.ts';
import { git } from '../repo/git.ts';
import type { ImportSource, Report } from '../source.ts';
import { checkoutAt, markdownUnder, projectRepo } from './folders.ts';
import { memoriesIn, type Placing, readNote } from './note.ts';

/** Past this, a project's slug is cut and given a hash. */
const LONGEST_SLUG = 200;
const WORKING_FOLDER = /"cwd":\s*("(?:[^"\\]|\\.)*")/;

type Placed = [path: string, placing: Placing];

async function settingIn(path: string, key: string): Promise<unknown> {
  const settings = parseStored(await hintsIn(path));
  return isObject(settings) ? settings[key] : undefined;
}

function hasSlug(folder: string, slug: string): boolean {
  const whole = folder.replace(/[^A-Za-z\d]/g, '-');
  return whole.length > LONGEST_SLUG ? slug.startsWith(`${whole.slice(0, LONGEST_SLUG)}-`) : whole === slug;
}

const withParents = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...withParents(dirname(folder))];

/** A slug cannot be turned back into its path, so that is sought among those that Claude Code has worked in. */
async function folderOf(project: string, known: string[]): Promise<string | undefined> {
  const among = (folders: string[]): string | undefined =>
    folders.flatMap(withParents).find((folder) => hasSlug(folder, basename(project)));
  const listed = among(known);
  if (listed) return listed;
  for (const transcript of pathsIn(project).filter((path) => path.endsWith('.jsonl'))) {
    const cwd = parseStored(WORKING_FOLDER.exec(await hintsIn(transcript))?.[1] ?? '');
    if (typeof cwd === 'string') return among([cwd]) ?? cwd;
  }
  return undefined;
}

function autoMemory(folder: string, repo?: Placing['repo']): Placed[] {
  return markdownUnder(folder).map((path) => {
    const topicKey = join(basename(dirname(folder)), relative(folder, path));
    return [path, { repo, topicKey: basename(path) === 'MEMORY.md' ? undefined : topicKey }];
  });
}

function instructions(folder: string): string[] {
  return [join(folder, 'CLAUDE.md'), ...markdownUnder(join(folder, 'rules'))].filter(isFile);
}

/** Without the tracked CLAUDE.md, which `import repo` keeps current. */
async function projectInstructions(folder: string, report: Report): Promise<Placed[]> {
  const inRoot = ['CLAUDE.md', 'CLAUDE.local.md'].map((name) => join(folder, name)).filter(isFile);
  const paths = [...inRoot, ...instructions(join(folder, '.claude'))];
  const checkout = paths.length > 0 ? checkoutAt(folder) : undefined;
  const listed = checkout && (await git({ ...checkout, root: folder }, ['ls-files', 'CLAUDE.md', '.claude/CLAUDE.md']));
  const tracked = (listed ?? '').split('\n').map((name) => join(folder, name));
  const placing = { repo: projectRepo(folder, folder, report), isInstructions: true };
  return paths.filter((path) => !tracked.includes(path)).map((path) => [path, placing]);
}

async function filesOf(home: string, report: Report): Promise<Placed[]> {
  const listed = await settingIn(claudeStateFile(), 'projects');
  const known = isObject(listed) ? Object.keys(listed) : [];
  const moved = await settingIn(join(home, 'settings.json'), 'autoMemoryDirectory');
  const files = typeof moved === 'string' && moved ? autoMemory(expandPath(moved)) : [];
  files.push(...instructions(home).map((path): Placed => [path, { isInstructions: true }]));
  const folders = new Set(known);
  for (const project of pathsIn(join(home, 'projects'))) {
    const [folder, memory] = [await folderOf(project, known), join(project, 'memory')];
    files.push(...autoMemory(memory, projectRepo(folder, memory, report)));
    if (folder) folders.add(folder);
  }
  for (const folder of folders) {
    // Claude Code lists every folder that it has ever run in, and one that is out of reach must not stop the rest.
    const own = await projectInstructions(folder, report).catch((error: unknown) => report.warn(messageOf(error)));
    files.push(...(own ?? []));
  }
  // The home folder may be a project too, and its .claude is the one that has been read.
  return [...new Map(files.toReversed())].reverse();
}

async function collect(home: string, { encoding }: Asked, report: Report): Promise<Collection> {
  const files = await filesOf(home, report);
  const memories: Memory[][] = [];
  for (const [path, placing] of files)
    memories.push(memoriesIn(await readNote(fileAt(path, encoding), report), placing));
  return { memories: memories.flat(), origins: files.map(([path]) => path), host: 'claude-code' };
}

/** What Claude Code has remembered in each project, and the instructions that it is given. */
export function claudeCodeSource(asked: Asked): ImportSource {
  const place = claudeHome();
  const advice = 'If it keeps them elsewhere, set CLAUDE_CONFIG_DIR.';
  const about = { kind: 'claude-code', program: 'Claude Code', place, advice };
  return memorySource({ ...about, collect: (report) => collect(place, asked, report) }, asked);
}

export function claudeCodePlaces(): Place[] {
  return [{ name: 'Claude Code', path: claudeHome() }];
}
