/** What the program knows about its own installation. */
export interface Installation {
  webRoot: string;
  /** What a hook loads when no MCP server is running. */
  hookScript: string;
}

/** What a command is called with: its flags in camelCase, its arguments, and the store's path. */
export type Invocation<Flags = object> = Flags & Installation & { args: string[]; db: string; json: boolean };

export interface Flag {
  /** As commander writes it, such as `--limit <n>`. A value named `n` is a whole number, and `x` any number. */
  usage: string;
  help: string;
  default?: string | number;
  choices?: readonly string[];
  required?: true;
  /** Added to a command of hermes-local-memory, and beginning like one of its flags. */
  own?: true;
  /** A start of it that scripts could use before a later flag began the same way. */
  short?: string;
  /** Flags, in camelCase, that cannot be given with this one. */
  conflicts?: string[];
}

export interface CommandSpec {
  /** One or two words. */
  name: string;
  args?: string;
  summary: string;
  example: string;
  flags?: Flag[];
  /** Every command takes `--json` unless this says otherwise. */
  json?: false;
  /** Loaded only when it is run, so that a small command starts fast. */
  load(): Promise<(invocation: never) => void | Promise<void>>;
}

/** The first word of the command that is to run, `help` if help or the version is asked for, and `null` for none. */
export function commandIn(argv: string[]): string | null {
  if (argv.some((word) => ['-h', '--help', '-V', '--version'].includes(word))) return 'help';
  const isFlagValue = (index: number): boolean => ['--db', '--port', '--public-url'].includes(argv[index - 1] ?? '');
  return argv.find((word, index) => !word.startsWith('-') && !isFlagValue(index)) ?? null;
}
