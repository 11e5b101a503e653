import { realpathSync } from 'node:fs';
import { sep } from 'node:path';

/** Absolute, because a gateway, a scheduled job or an editor rarely has the PATH of a shell. */
export function ownCommand(): { node: string; script: string } {
  return { node: process.execPath, script: realpathSync(process.argv[1] ?? '') };
}

/** npm may clear it, and whatever was set up to start the script would stop. */
export function isInNpxCache(script: string): boolean {
  return script.includes(`${sep}_npx${sep}`);
}
