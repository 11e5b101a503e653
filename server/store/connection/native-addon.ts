import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { MemdeskError } from '../../../shared/errors.ts';
import { shellWord } from '../../../shared/text/shell-word.ts';

export function addonFolder(): string {
  return dirname(createRequire(import.meta.url).resolve('better-sqlite3/package.json'));
}

/** SQLite is a native addon: npm may skip the script that builds it, and it fits only the Node that it was built for. */
export function addonFailure(code: string, message: string): MemdeskError | null {
  const isMissing = message.startsWith('Could not locate the bindings file');
  if (!isMissing && code !== 'ERR_DLOPEN_FAILED') return null;
  const cause = isMissing
    ? 'was not built, since npm did not run its install script'
    : `does not load in Node ${process.version}, as happens after a change of Node's version`;
  return new MemdeskError(
    'unavailable',
    `The SQLite addon ${cause}. Your store is untouched. To build it, run: npm run install --prefix ${shellWord(addonFolder(), process.platform === 'win32')}`,
  );
}
