/** The commands that messages advise, and that act on a store. A peer or a fact may begin with "memdesk" too. */
const ON_A_STORE = [
  'apply-second-look-patch backup card config doctor embed export forget golden golden-recall history import index',
  'init mcp messages propose restore search serve shadow-replay shadow-summary status teams undo',
].flatMap((names) => names.split(' '));

const QUOTED_COMMAND = new RegExp(`(?<=")memdesk ((?:${ON_A_STORE.join('|')})(?: [^"\\n]*)?)(?=")`, 'g');

/** A command as it is typed. `db` is a word for the shell, or undefined where the default store is meant. */
export function commandLine(program: string, words: string, db: string | undefined): string {
  return db === undefined || words.includes(' --db ') ? `${program} ${words}` : `${program} ${words} --db ${db}`;
}

/** Memdesk's own words, with each command that they quote rewritten from what follows `memdesk`. */
export function withCommands(text: string, rewrite: (words: string) => string): string {
  return text.replace(QUOTED_COMMAND, (_, words: string) => rewrite(words));
}
