import { readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative, sep } from 'node:path';
import { messageOf } from '../../../shared/errors.ts';
import type { Undecodable } from '../../../shared/schemas/errors.ts';
import { decodeText, undecodableIn } from '../../../shared/text/decode-text.ts';
import { redactSecrets } from '../../../shared/text/secrets.ts';
import { toTimestamp } from '../../../shared/time.ts';
import { pathWord } from '../../store/connection/advice.ts';
import { digest } from '../../store/ids.ts';
import type { NewPassage } from '../../store/indexes/passages.ts';
import { type Encodings, encodingOf } from '../encodings.ts';
import { type Checkout, git } from './git.ts';
import { paragraphsOf, piecesOf } from './paragraphs.ts';

export interface Document {
  path: string;
  text: string;
  origin: string;
  /** A person named its encoding, which may be another than last time. */
  hasNamedEncoding: boolean;
}

/** A file whose bytes were refused. `origin` is that of its passages, if it was once read with a named encoding. */
type Undecoded = Undecodable & { origin: string; message: string };

/** What a checkout says now. `version` moves when any of it does. */
export interface Survey {
  documents: Document[];
  undecoded: Undecoded[];
  /** Blank before the first commit. */
  head: string;
  version: string;
  warnings: string[];
}

const MOST_MEGABYTES = 1;
const SOURCES = [
  ...['CLAUDE.md', 'AGENTS.md', 'DECISIONS.md'],
  ...['adr', 'docs/decisions'].flatMap((folder) =>
    ['md', 'mdx', 'markdown', 'txt', 'rst', 'adoc'].map((ending) => `${folder}/**/*.${ending}`),
  ),
].map((pattern) => `:(glob,icase)**/${pattern}`);

async function tracked(checkout: Checkout, pathspecs: string[]): Promise<string[]> {
  return (await git(checkout, ['ls-files', '-z', '--', ...pathspecs])).split('\0').filter(Boolean);
}

/** The tracked file that a path leads to, which is another if it goes through a link. */
async function targetOf(checkout: Checkout, path: string): Promise<string | undefined> {
  const target = relative(checkout.root, await realpath(join(checkout.root, path))).replaceAll(sep, '/');
  if (target === path) return path;
  if (/^(?:\.\.(?:\/|$)|$)/.test(target) || isAbsolute(target)) return undefined;
  return (await tracked(checkout, [`:(literal)${target}`])).find((found) => found === target);
}

async function readDocument(checkout: Checkout, named: string, encodings: Encodings): Promise<Document | Undecoded> {
  const path = await targetOf(checkout, named);
  if (path === undefined) throw new Error('it links to something that the repository does not track');
  const file = join(checkout.root, path);
  const stats = await stat(file);
  if (!stats.isFile()) throw new Error('it is not a file');
  if (stats.size > MOST_MEGABYTES * 2 ** 20) throw new Error(`it is larger than ${MOST_MEGABYTES} MB`);
  const bytes = await readFile(file);
  // A watcher knows no encoding, but can tell by this that the bytes are still those that a person had read.
  const originOfBytes = (): string => digest(path, 'bytes', bytes.toString('base64'));
  try {
    const encoding = encodingOf(bytes, path, encodings);
    const text = decodeText(bytes, { file: path, encoding, option: `--encoding ${pathWord(path)}=` });
    return { path, text, origin: encoding ? originOfBytes() : digest(path, text), hasNamedEncoding: Boolean(encoding) };
  } catch (error) {
    const undecodable = undecodableIn(error);
    if (!undecodable) throw error;
    return { ...undecodable, origin: originOfBytes(), message: messageOf(error) };
  }
}

/** Files are read from the working tree, so that a cited line is the one that an editor shows. */
export async function surveyOf(checkout: Checkout, encodings?: Encodings): Promise<Survey> {
  const files = new Map<string, Document | Undecoded>();
  const warnings: string[] = [];
  for (const path of new Set(await tracked(checkout, SOURCES))) {
    await readDocument(checkout, path, encodings).then(
      (file) => files.set(file.origin, file),
      ({ code, message }: NodeJS.ErrnoException) => code === 'ENOENT' || warnings.push(`Skipped ${path}: ${message}.`),
    );
  }
  const head = (await git(checkout, ['rev-list', '-1', '--ignore-missing', 'HEAD', '--'])).trim();
  return {
    documents: [...files.values()].filter((file) => 'text' in file),
    undecoded: [...files.values()].filter((file) => 'cause' in file),
    head,
    version: digest(head, ...files.keys()),
    warnings,
  };
}

/** Oldest first. */
export async function commitsUpTo(checkout: Checkout, head: string): Promise<string[]> {
  return head === '' ? [] : (await git(checkout, ['rev-list', '--reverse', head, '--'])).split('\n').filter(Boolean);
}

export function documentPassages({ path, text, origin }: Document): NewPassage[] {
  return paragraphsOf(text).map((paragraph) => ({ ...paragraph, origin, path, committed_at: null }));
}

export async function commitPassages(checkout: Checkout, commits: string[]): Promise<NewPassage[]> {
  const asked = ['log', '--no-walk=unsorted', '--stdin', '--no-show-signature', '--encoding=UTF-8', '-z'];
  const log = await git(checkout, [...asked, '--format=%H %ct%n%B'], `${commits.join('\n')}\n`);
  return log.split('\0').flatMap((entry) => {
    const [, origin = '', seconds, message = ''] = /^(\w+) (\d*)\n([^]*)/.exec(entry) ?? [];
    const date = new Date(Number(seconds) * 1_000);
    const place = { origin, path: null, line: null, committed_at: date.getTime() ? toTimestamp(date) : null };
    const pieces = piecesOf({ line: 1, content: redactSecrets(message) });
    return pieces.map(({ content }) => ({ ...place, heading: '', content }));
  });
}
