import type { ContextLine } from '../../shared/schemas/context.ts';
import { TITLE } from '../recall/context/context.ts';

export interface Update {
  /** What to send now. */
  lines: ContextLine[];
  /** Everything that the conversation will then have been told, and that still stands. */
  sent: ContextLine[];
}

const WITHDRAWN = '## No longer true';

/** A fact's line ends with its evidence, which may grow without the fact saying anything new. */
export function statementOf({ text, fact_id }: ContextLine): string {
  return fact_id ? text.slice(0, text.lastIndexOf(' (kind=')) : text;
}

/**
 * Hermes replays every earlier injection, so a conversation needs each line once.
 * This keeps the context's new lines under their headings, and lists the sent ones that have stopped being true.
 */
export function unsent(
  context: readonly ContextLine[],
  sent: readonly ContextLine[] | null,
  isStillTrue: (line: ContextLine) => boolean,
): Update {
  const items = context.filter(({ section }) => section !== undefined);
  if (sent === null) return { lines: [...context], sent: items };

  // An identity line or a claim is replaced by its successor, with no need to withdraw it.
  const isPassing = ({ section }: ContextLine): boolean => section === 'identity' || section === 'claim';
  const standing = sent.filter((line) =>
    isPassing(line) ? items.some(({ text }) => text === line.text) : isStillTrue(line),
  );
  const keyOf = (line: ContextLine): string => `${line.fact_id ? 'fact' : line.section} ${statementOf(line)}`;
  const known = new Set(standing.map(keyOf));
  const fresh = items.filter((line) => !known.has(keyOf(line)));
  const fallen =
    standing.length === sent.length ? [] : sent.filter((line) => !isPassing(line) && !standing.includes(line));
  const withdrawn = fallen.filter(
    (line) => ![...standing, ...items].some((other) => statementOf(other) === statementOf(line)),
  );

  const blocks: ContextLine[] = [];
  let heading: ContextLine[] = [];
  for (const line of context) {
    if (line.section === undefined && line.text.startsWith('## ')) heading = [{ text: '' }, line];
    if (fresh.includes(line)) blocks.push(...heading.splice(0), line);
  }
  if (withdrawn.length > 0)
    blocks.push(
      { text: '' },
      { text: WITHDRAWN },
      ...withdrawn.map((line) => ({ text: statementOf(line), fact_id: line.fact_id })),
    );
  return { lines: blocks.length > 0 ? [{ text: TITLE }, ...blocks] : [], sent: [...standing, ...fresh] };
}
