import { commandLine, withCommands } from '../../../shared/text/advice.ts';
import { shellWord } from '../../../shared/text/shell-word.ts';
import { storePath } from './location.ts';

export function pathWord(path: string): string {
  return shellWord(path, process.platform === 'win32');
}

/** Advice is followed in another shell, which need not have this one's variables. */
function isFoundUnnamed(path: string): boolean {
  try {
    return !process.env.MEMDESK_DB && !process.env.HERMES_HOME && path === storePath();
  } catch {
    // Hermes' settings cannot be read, so no store is found without its name.
    return false;
  }
}

/** Adds `--db` to each command that Memdesk's own words quote, where it would otherwise act on another store. */
export function namingStore(text: string, path: string): string {
  return withCommands(text, (words) =>
    commandLine('memdesk', words, isFoundUnnamed(path) ? undefined : pathWord(path)),
  );
}
