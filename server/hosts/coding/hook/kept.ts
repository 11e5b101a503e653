import { readFileSync, rmSync } from 'node:fs';
import { parseStored } from '../../../../shared/text/parse-stored.ts';
import { redactSecrets } from '../../../../shared/text/secrets.ts';
import type { HookEvent } from './event.ts';
import { stateFile, stateFiles, writeWhole } from './state-folder.ts';

// Events that could not be stored. Each has a file of its own, so hooks that fail together need no lock.

const ENDING = '.event.json';

/** Always redacted, since the store that could say otherwise is out of reach. */
export function keepEvent(db: string, event: HookEvent): void {
  const { prompt, reply } = event;
  const redacted = { ...event, prompt: prompt && redactSecrets(prompt), reply: reply && redactSecrets(reply) };
  const name = `${Math.round((performance.timeOrigin + performance.now()) * 1_000)}-${process.pid}${ENDING}`;
  writeWhole(stateFile(db, name), JSON.stringify(redacted));
}

/** The oldest first. */
export function keptFiles(db: string): string[] {
  return stateFiles(db, ENDING);
}

/** `undefined` if another process has stored it meanwhile. */
export function readKept(file: string): HookEvent | undefined {
  try {
    return parseStored(readFileSync(file, 'utf8')) as HookEvent | undefined;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

export function dropKept(files: readonly string[]): void {
  for (const file of files) rmSync(file, { force: true });
}

export function countKeptTurns(db: string): number {
  return keptFiles(db).filter((file) => readKept(file)?.kind === 'prompt').length;
}
