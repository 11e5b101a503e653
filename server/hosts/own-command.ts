import { existsSync, realpathSync } from 'node:fs';
import { delimiter, join, sep } from 'node:path';
import { pathWord } from '../store/connection/advice.ts';

/** Absolute, because a gateway, a scheduled job or an editor rarely has the PATH of a shell. */
export function ownCommand(): { node: string; script: string } {
  return { node: process.execPath, script: realpathSync(process.argv[1] ?? '') };
}

/** npm may clear it, and whatever was set up to start the script would stop. */
export function isInNpxCache(script: string): boolean {
  return script.includes(`${sep}_npx${sep}`);
}

let program: string | undefined;

function findProgram(): string {
  const { node, script } = ownCommand();
  // npm and npx add their own folders to PATH, which the person's shell does not have.
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => !folder.endsWith(`${sep}.bin`));
  const onPath = folders.map((folder) => join(folder, 'memdesk')).find((path) => existsSync(path));
  return onPath && realpathSync(onPath) === script ? 'memdesk' : [node, script].map(pathWord).join(' ');
}

/** What a person types to run this Memdesk. A clone has put no `memdesk` on PATH. */
export function ownProgram(): string {
  program ??= findProgram();
  return program;
}
