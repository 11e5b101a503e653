import { basename, dirname, join, relative, sep } from 'node:path';
import type { GivenFile, Place } from '../importer.ts';
import { fileAt, hintsIn, pathsIn, statOf } from '../memories/files.ts';
import { claudeHome, codexHome, geminiHome } from '../memories/host-homes.ts';
import type { AskedOfFile, Collection, Memory } from '../memories/memory.ts';
import { memorySource } from '../memories/memory-source.ts';
import type { ImportSource, Report } from '../source.ts';
import { checkoutAt, isOverridden, markdownUnder, projectRepo } from './folders.ts';
import { memoriesIn, type Placing, readNote } from './note.ts';

const HOSTS_FILE = /^(?:CLAUDE|AGENTS|GEMINI)\./;

const isIn = (folder: string, path: string | null): boolean => `${path}${sep}`.startsWith(folder + sep);

function hostOf({ name, path }: GivenFile): Collection['host'] {
  if (isIn(codexHome(), path)) return 'codex';
  if (isIn(geminiHome(), path) || basename(name) === 'GEMINI.md') return 'gemini';
  return isIn(claudeHome(), path) || basename(name).startsWith('CLAUDE.') ? 'claude-code' : undefined;
}

/** A project's copy of a host's file, and Gemini CLI's notes on a project, hold in that project alone. */
async function placingOf({ path }: GivenFile, report: Report): Promise<Placing> {
  const projects = join(geminiHome(), 'tmp');
  if (path && isIn(projects, path)) {
    const notes = join(projects, relative(projects, path).split(sep)[0] ?? '');
    return { repo: projectRepo((await hintsIn(join(notes, '.project_root'))).trim(), notes, report) };
  }
  const isGlobal = [codexHome(), geminiHome(), claudeHome()].some((home) => isIn(home, path));
  return path && !isGlobal && HOSTS_FILE.test(basename(path)) ? { repo: () => checkoutAt(dirname(path)) } : {};
}

async function collect({ file, encoding }: AskedOfFile, report: Report): Promise<Collection> {
  const isFolder = file.path !== null && statOf(file.path)?.isDirectory();
  const files = isFolder ? markdownUnder(file.name).map((path) => fileAt(path, encoding)) : [file];
  const memories: Memory[][] = [];
  for (const one of files) {
    report.progress(`Reading ${one.name}`);
    memories.push(memoriesIn(await readNote(one, report), await placingOf(one, report)));
  }
  return { memories: memories.flat(), origins: files.flatMap(({ path }) => path ?? []), host: hostOf(file) };
}

/** A Markdown file, or a folder of them. */
export function anyMarkdownSource(asked: AskedOfFile): ImportSource {
  const advice = 'Name a Markdown file with some text in it, or a folder of .md files.';
  const about = { kind: 'markdown', program: 'Markdown', place: asked.file.name, advice };
  return memorySource({ ...about, collect: (report) => collect(asked, report) }, asked);
}

export function markdownPlaces(): Place[] {
  const instructions = ['AGENTS.md', 'AGENTS.override.md'].map((name) => join(codexHome(), name));
  return [
    ...instructions.filter((path) => !isOverridden(path)).map((path) => ({ name: 'Codex instructions', path })),
    { name: 'Gemini CLI', path: join(geminiHome(), 'GEMINI.md') },
    ...pathsIn(join(geminiHome(), 'tmp')).map((project) => ({
      name: `Gemini CLI, project ${basename(project)}`,
      path: join(project, 'memory'),
    })),
  ];
}
