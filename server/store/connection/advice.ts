import { shellWord } from '../../../shared/text/shell-word.ts';
import { storePath } from './location.ts';

/** The commands that messages advise, and that act on a store. A peer or a fact may begin with "memdesk" too. */
const ON_A_STORE = [
  'backup card config doctor embed export forget golden golden-recall history import index init mcp messages',
  'propose restore search serve shadow-replay shadow-summary status teams undo',
].flatMap((names) => names.split(' '));

const QUOTED_COMMAND = new RegExp(`(?<=")memdesk (?:${ON_A_STORE.join('|')})(?: [^"\\n]*)?(?=")`, 'g');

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
  return text.replace(QUOTED_COMMAND, (command) =>
    command.includes(' --db ') || isFoundUnnamed(path) ? command : `${command} --db ${pathWord(path)}`,
  );
}
