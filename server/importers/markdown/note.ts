import { basename } from 'node:path';
import { parseDocument } from 'yaml';
import { readDate } from '../../../shared/dates.ts';
import { MemdeskError } from '../../../shared/errors.ts';
import { parseTimestamp, toTimestamp } from '../../../shared/time.ts';
import type { Repo } from '../../store/tables/repos.ts';
import { sectionEntries } from '../hermes/entries.ts';
import type { GivenFile } from '../importer.ts';
import { modifiedAt } from '../memories/files.ts';
import { textFor } from '../memories/formats.ts';
import type { Memory } from '../memories/memory.ts';
import type { Report } from '../source.ts';
import { redacted } from '../without-secrets.ts';
import { compact, type Item, itemsIn, withoutComments, worded } from './items.ts';

const FRONT_MATTER_START = /^---[ \t]*\n\s*[\w-]+:\s/;
const FRONT_MATTER_END = /^(?:---|\.\.\.)[ \t]*$/m;
/** Models write values that YAML would want quoted, and the keys after one would be lost. */
const UNQUOTED = /^([ \t]*[\w-]+: +(?=\S))([`@*].*|(?=.*: )[^\s"'[{].*)$/gm;
const INSTRUCTIONS = /(?:^|[\\/])(?:(?:CLAUDE|AGENTS)(?:\.local|\.override)?\.md$|\.claude[\\/]rules[\\/])/;
const GEMINI_MEMORIES = /^## Gemini Added Memories[ \t]*$([^]*?)(?=^## |(?![^]))/m;
const INDEX_LINK = /^\[[^\]]*\]\((?!\w+:)[^)]+\.md\)/;
const INCLUDE = /^@\S+[./]\S+$/;

/** The types of Claude Code's topic files. Two are about the project, and the others hold wherever the person works. */
const TOPICS = new Map([
  ['user', { kind: 'user_profile', isLocal: false }],
  ['feedback', { kind: 'preference', isLocal: false }],
  ['project', { kind: 'project', isLocal: true }],
  ['reference', { kind: 'note', isLocal: true }],
]);

/** A Markdown file, without its secrets. */
export interface Note {
  name: string;
  body: string;
  /** A text in its front matter, at the top or under `metadata`. */
  field: (key: string) => string | undefined;
  modified: string | undefined;
}

export async function readNote(file: GivenFile, report: Report): Promise<Note> {
  const text = redacted(await textFor('markdown', file), report).replace(/^\s*\n/, '');
  const note = { name: file.name, body: text, field: () => undefined, modified: modifiedAt(file) };
  if (!FRONT_MATTER_START.test(text)) return note;
  const rest = text.slice(text.indexOf('\n'));
  const end = FRONT_MATTER_END.exec(rest);
  if (!end)
    throw new MemdeskError(
      'invalid',
      `${file.name} ends inside its front matter. It may have been cut off: copy it again, or close that with a line of ---.`,
    );
  const yaml = rest
    .slice(0, end.index)
    .replace(UNQUOTED, (_, key: string, value: string) => key + JSON.stringify(value));
  const front = parseDocument(yaml, { schema: 'failsafe' });
  const field = (key: string): string | undefined =>
    [front.get(key), front.getIn(['metadata', key])].find((value) => typeof value === 'string');
  const modified = readDate(field('modified') ?? '');
  return {
    ...note,
    body: rest.slice(end.index + end[0].length),
    field,
    modified: modified ? toTimestamp(parseTimestamp(modified)) : note.modified,
  };
}

export interface Placing {
  /** The repository of the project that the file belongs to. It is asked for only if that matters. */
  repo?: (() => Repo | undefined) | undefined;
  isInstructions?: boolean;
  /** With one, the file is one memory, and is known by this. */
  topicKey?: string | undefined;
}

function topicOf(note: Note, { repo, topicKey }: Placing): Memory {
  const { kind, isLocal } = TOPICS.get(note.field('type') ?? '') ?? { kind: 'note', isLocal: true };
  return {
    key: topicKey,
    origin: note.name,
    content: compact(withoutComments(note.body)) || (note.field('description') ?? ''),
    kind,
    created_at: note.modified,
    repo: isLocal ? repo?.() : undefined,
    details: { name: note.field('name'), description: note.field('description') },
  };
}

/** What a file holds, going by its name and its front matter. */
export function memoriesIn(note: Note, placing: Placing = {}): Memory[] {
  const { name, body, field, modified } = note;
  if (placing.topicKey !== undefined || TOPICS.has(field('type') ?? '')) return [topicOf(note, placing)];
  const isIndex = basename(name) === 'MEMORY.md';
  const isPointer = ({ text }: Item): boolean => INCLUDE.test(text) || (isIndex && INDEX_LINK.test(text));
  const contentsOf = (text: string): string[] =>
    sectionEntries(text) ??
    itemsIn(text, field('title'))
      .filter((item) => !isPointer(item))
      .map(worded);
  const shared = { origin: name, created_at: modified };
  const [section = '', added] = GEMINI_MEMORIES.exec(body) ?? [];
  const isInstructions = added !== undefined || (placing.isInstructions ?? INSTRUCTIONS.test(name));
  const memories: Memory[] = [
    ...contentsOf(added ?? '').map((content) => ({ ...shared, content })),
    ...contentsOf(body.replace(section, '')).map((content) => ({
      ...shared,
      content,
      // Its host has them in the prompt already.
      ...(isInstructions && { kind: 'convention', status: 'candidate' as const }),
    })),
  ];
  const repo = memories.length > 0 ? placing.repo?.() : undefined;
  return memories.map((memory) => ({ ...memory, repo }));
}
