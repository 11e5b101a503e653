import { styleText } from 'node:util';
import { MemdeskError, messageOf } from '../../shared/errors.ts';
import type { Page } from '../../shared/schemas/paging.ts';
import { revealHidden, shorten } from '../../shared/text/text.ts';
import { namingStore } from '../store/connection/advice.ts';
import { codeOf, explainFailure } from '../store/connection/failures.ts';

type Colour = 'red' | 'green' | 'yellow' | 'cyan' | 'dim' | 'bold';

// A reader such as `head` may close the pipe early. That is not a failure.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
  process.exit();
});

/** Stored text as one line that cannot move the cursor or restyle the terminal. */
export function plain(text: string): string {
  return revealHidden(text)
    .replace(/\s+/g, (space) => (/[\r\n]/.test(space) ? ' ⏎ ' : space))
    .replaceAll('\t', ' ');
}

export function paint(colour: Colour, text: string): string {
  const { NO_COLOR, FORCE_COLOR = '0', TERM } = process.env;
  const wanted = !NO_COLOR && (FORCE_COLOR !== '0' || (process.stdout.isTTY && TERM !== 'dumb'));
  return wanted ? styleText(colour, text, { validateStream: false }) : text;
}

export function printLines(lines: readonly string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(''));
}

/** JSON leaves the C1 controls unescaped, and some terminals act on them. */
export function escapeControls(json: string): string {
  const escaped = (control: string): string => `\\u00${control.charCodeAt(0).toString(16)}`;
  return json.replace(/[\u007f-\u009f]/g, escaped);
}

export function jsonText(value: unknown, indent?: number): string {
  return escapeControls(JSON.stringify(value, null, indent));
}

function printJson(value: unknown): void {
  printLines([jsonText(value, 2)]);
}

/** Prints a command's result: as JSON if that was asked for, else in words. */
export function print<T>({ json }: { json: boolean }, value: T, inWords: (value: T) => readonly string[]): void {
  if (json) printJson(value);
  else printLines(inWords(value));
}

let storeInUse: string | undefined;

export function adviseAbout(storePath: string): void {
  storeInUse = storePath;
}

/** Memdesk's own words, with each command in them aimed at this run's store. Notes and errors get this anyway. */
export function advice(text: string): string {
  return storeInUse === undefined ? text : namingStore(text, storeInUse);
}

/** A remark for the person, kept out of stdout so that it never reaches a script. */
export function note(text: string): void {
  process.stderr.write(`${plain(advice(text))}\n`);
}

export function notePartial(): void {
  note('Some rows are not indexed, and were searched by their exact words. "memdesk index" builds the index.');
}

/** Columns of text. On a terminal, the last one is cut to fit. */
export function table(headings: readonly string[], rows: readonly (readonly string[])[]): string[] {
  const cells = [headings, ...rows.map((row) => row.map(plain))];
  const widths = headings.map((_, column) => cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  const width = process.stdout.isTTY ? Math.max(process.stdout.columns, 80) : Number.POSITIVE_INFINITY;
  const [header = '', ...body] = cells.map((row) => {
    const line = row
      .map((cell, column) => (column === row.length - 1 ? cell : cell.padEnd(widths[column] ?? 0)))
      .join('  ');
    return shorten(line, Math.max(width, line.length - (row.at(-1)?.length ?? 0) + 30)).trimEnd();
  });
  return [paint('dim', header), ...body];
}

/** Prints a page of rows as a table, and says on stderr if the list goes on. */
export function printPage<Row>(
  invocation: { json: boolean },
  { items, total, next }: Page<Row>,
  columns: Record<string, (row: Row) => string | number | null>,
  whenEmpty = '(no rows)',
  linesBeneath: (row: Row) => string[] = () => [],
): void {
  const cells = (row: Row): string[] => Object.values(columns).map((cell) => String(cell(row) ?? ''));
  const lines = (): string[] => {
    const [header = '', ...body] = table(Object.keys(columns), items.map(cells));
    const beneath = items.map((row) => linesBeneath(row).map((line) => paint('dim', plain(line))));
    return [header, ...body.flatMap((line, index) => [line, ...(beneath[index] ?? [])])];
  };
  print(invocation, items, () => (items.length > 0 ? lines() : [whenEmpty]));
  if (next) note(`Showing ${items.length} of ${total}. Add --cursor ${next} for the next page, or --limit -1 for all.`);
}

export function reportFailure(failure: unknown, storePath: string, json: boolean): void {
  const error = explainFailure(failure, storePath);
  const { code, message, details } =
    error instanceof MemdeskError
      ? error
      : new MemdeskError(
          'internal',
          `Unexpected error: ${messageOf(error)}. Set MEMDESK_DEBUG=1 to see where it came from.`,
        );
  process.exitCode = 1;
  note(`memdesk: ${message}`);
  const errors = details?.errors ?? [];
  for (const line of [
    ...(errors.length > 1 ? errors : []),
    ...(details?.conflicts ?? []).map((conflict) => conflict.message),
  ])
    note(`  ${line}`);
  if (details?.conflicts?.some(({ by_line }) => by_line))
    note("Add --by-line to take back only this entry's lines of the card.");
  if (details?.has_rest) note('Add --skip-conflicts to undo only the rest.');
  if (process.env.MEMDESK_DEBUG) console.error(failure);
  if (json) printJson({ error: { code, message: advice(message), details } });
}
