import type { Encodings } from './encodings.ts';
import type { ImportSource } from './source.ts';

/** The option `userPeer` is `--user-peer` in the command, `user_peer` in a request and "User peer" in the dashboard. */
export interface ImportOption {
  /** What help calls the value. `n` is a whole number. A `file` or a `folder` can be given only in the command. */
  value: string;
  help: string;
  default?: string | number;
  required?: true;
  /** The value names a file, and the importer gets the JSON in it. */
  isJsonFile?: true;
}

/** What a person gave an importer to read: the command's argument, or an upload. */
export interface GivenFile {
  name: string;
  /** For an importer that opens a folder or a database itself. `null` for an upload and for stdin. */
  path: string | null;
  text(): Promise<string>;
}

/** Where another program keeps its memory unless it is told otherwise. There may be nothing there. */
export interface Place {
  name: string;
  path: string;
}

type Options = Record<string, ImportOption>;
type Argument = 'file' | 'path' | null;

type Value<Option> = Option extends { isJsonFile: true } ? unknown : Option extends { value: 'n' } ? number : string;

/** What a row's options and argument promise the code that it loads. */
type Given<Own extends Options, Arg extends Argument> = {
  [Key in keyof Own]:
    | Value<Own[Key]>
    | (Own[Key] extends { default: unknown } | { required: true } ? never : undefined);
} & { encoding: Encodings } & (Arg extends null ? unknown : { file: GivenFile });

interface Row<Own extends Options, Arg extends Argument, Input> {
  /** In `memdesk import NAME`, and as a request's `source.kind`. */
  name: string;
  /** Its name in the dashboard. With `null`, no request or form is made from this row. */
  label: string | null;
  summary: string;
  /** What follows the name in the example of its help. */
  example: string;
  argument: Arg;
  options: Own;
  /** Its command then has no `--encoding`. */
  readsNoText?: true;
  /** Where the dashboard looks. A row with an argument gets each as that. */
  places?(): Promise<Place[]>;
  load(): Promise<(given: Input) => ImportSource>;
}

export type Importer = Row<Options, Argument, Record<string, unknown>>;

/** Has the compiler check that a row gives its code what that code takes. */
export function importer<const Own extends Options, Arg extends Argument>(
  row: Row<Own, Arg, Given<NoInfer<Own>, NoInfer<Arg>>>,
): Importer {
  return row as unknown as Importer;
}

/** `userPeer` as `user-peer`, `user_peer` or `user peer`. */
export function spelt(key: string, between: '-' | '_' | ' '): string {
  return key.replace(/[A-Z]/g, (capital) => between + capital.toLowerCase());
}
