import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { MemdeskError } from '../../../shared/errors.ts';
import { isFile, pathsIn, statOf } from '../memories/files.ts';
import { type Checkout, locateCheckout } from '../repo/git.ts';
import type { Report } from '../source.ts';

const MARKDOWN = /\.(?:md|markdown)$/i;

/** The Markdown files in and under a folder, without hidden ones and packages. Links are followed, each once. */
export function markdownUnder(folder: string, seen = new Set<string>()): string[] {
  if (!statOf(folder)?.isDirectory() || seen.has(realpathSync(folder))) return [];
  seen.add(realpathSync(folder));
  return pathsIn(folder).flatMap((path) => {
    const name = basename(path);
    if (name.startsWith('.') || name === 'node_modules') return [];
    if (!isFile(path)) return markdownUnder(path, seen);
    return MARKDOWN.test(name) && !isOverridden(path) ? path : [];
  });
}

export function isOverridden(path: string): boolean {
  return basename(path) === 'AGENTS.md' && isFile(join(dirname(path), 'AGENTS.override.md'));
}

/** `undefined` if the folder has gone, or is in no repository. */
export function checkoutAt(folder: string | undefined): Checkout | undefined {
  try {
    return folder ? locateCheckout(folder) : undefined;
  } catch (error) {
    if (error instanceof MemdeskError) return undefined;
    throw error;
  }
}

/** For `Placing`: the repository of a project's folder, which is looked for once, with a warning if there is none. */
export function projectRepo(folder: string | undefined, files: string, report: Report): () => Checkout | undefined {
  let found: { checkout: Checkout | undefined } | undefined;
  return () => {
    found ??= { checkout: checkoutAt(folder) };
    const why = folder ? `${folder} is not a git repository` : `The project's folder was not found for ${files}`;
    if (!found.checkout)
      report.warn(`${why}, so its notes stay private to the agent, which is told them in every folder.`);
    return found.checkout;
  };
}
