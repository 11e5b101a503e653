import { type ContextLine, isPassing } from '../../shared/schemas/context.ts';
import { statementIn } from '../recall/context/context-lines.ts';
import { layOut } from '../recall/context/layout.ts';

export interface Update {
  /** What to send now. */
  lines: ContextLine[];
  /** Everything that the conversation will then have been told, and that still stands. */
  sent: ContextLine[];
}

const WITHDRAWN = '## No longer true';

function keyOf(line: ContextLine): string {
  return `${line.fact_id ? 'fact' : line.section} ${statementIn(line)}`;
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

  const texts = new Map(items.map(({ text, fact_id }) => [fact_id ?? text, text]));
  const stands = (line: ContextLine): boolean => (isPassing(line) ? texts.has(line.text) : isStillTrue(line));
  // A fact with other dates is sent again, and nothing is taken back.
  const isRedated = ({ text, fact_id }: ContextLine): boolean => text !== (texts.get(fact_id ?? text) ?? text);
  const fallen = new Set(sent.filter((line) => !stands(line)));
  const standing = sent.filter((line) => !fallen.has(line) && !isRedated(line));
  const known = new Set(standing.map(keyOf));
  const fresh = items.filter((line) => !known.has(keyOf(line)));
  const withdrawn = [...fallen]
    .filter((line) => !isPassing(line))
    .filter((line) => ![...standing, ...items].some((other) => statementIn(other) === statementIn(line)))
    .map((line) => ({ text: statementIn(line), fact_id: line.fact_id }));

  const lines = [
    ...layOut(fresh, 'prompt'),
    ...(withdrawn.length > 0 ? [{ text: '' }, { text: WITHDRAWN }, ...withdrawn] : []),
  ];
  return { lines: fresh.length + withdrawn.length > 0 ? lines : [], sent: [...standing, ...fresh] };
}
