import { redactKeepingLines } from '../../../shared/text/secrets.ts';

export interface Paragraph {
  /** Counted from 1. */
  line: number;
  /** The headings that it is under, outermost first. */
  heading: string;
  content: string;
}

type Lines = Pick<Paragraph, 'line' | 'content'>;

const LONG_LIST = 400;
const LONGEST = 2_000;
const LONGEST_HEADING = 300;

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^ {0,3}(#{1,6})\s+(.*)/;
const UNDERLINE = /^(?:(=){3,}|-{3,})\s*$/;
const BEFORE_ITEM = /\n(?= ?(?:[-*+]|\d+[.)]) |\|)/;
const PIECE = new RegExp(String.raw`[^]{1,${LONGEST}}(?:\s|$)|[^]{1,${LONGEST}}`, 'gu');

const breaksIn = (text: string): number => text.split('\n').length - 1;

/** In pieces short enough to be a result. */
export function piecesOf({ line, content }: Lines): Lines[] {
  let next = line;
  return (content.match(PIECE) ?? []).flatMap((piece) => {
    const start = next;
    next += breaksIn(piece);
    return /[\p{L}\p{N}]/u.test(piece) ? [{ line: start, content: piece.trim() }] : [];
  });
}

function itemsOf({ line, content }: Lines): Lines[] {
  let next = line;
  return (content.length > LONG_LIST ? content.split(BEFORE_ITEM) : [content]).map((item) => {
    const start = next;
    next += breaksIn(item) + 1;
    return { line: start, content: item };
  });
}

/** Runs of lines between blank ones. A heading has a level, and fenced code is never split or taken for a heading. */
function blocksOf(text: string): (Lines & { level?: number })[] {
  const blocks: ReturnType<typeof blocksOf> = [];
  let open: (typeof blocks)[number] | undefined;
  let fence: string | undefined;
  for (const [index, content] of text.split('\n').entries()) {
    const [, hashes, title = ''] = (fence ? null : HEADING.exec(content)) ?? [];
    const underline = fence ? null : UNDERLINE.exec(content);
    if (hashes) blocks.push({ line: index + 1, content: title.trim().replace(/ #+$/, ''), level: hashes.length });
    else if (underline && open && !open.content.includes('\n')) open.level = underline[1] ? 1 : 2;
    if (hashes || underline || (!fence && content.trim() === '')) {
      open = undefined;
      continue;
    }
    const marks = FENCE.exec(content)?.[1];
    if (!fence) fence = marks;
    else if (marks?.startsWith(fence)) fence = undefined;
    if (open) open.content += `\n${content}`;
    else {
      open = { line: index + 1, content };
      blocks.push(open);
    }
  }
  return blocks;
}

/** A document by paragraph, and a long list or table by item, without its secrets. */
export function paragraphsOf(text: string): Paragraph[] {
  const blocks = blocksOf(redactKeepingLines(text));
  let above: { level: number; title: string }[] = [];
  return blocks.flatMap(({ level, ...block }, index) => {
    if (level) above = above.filter((outer) => outer.level < level);
    const heading = above.map(({ title }) => title).join(' > ');
    if (level) above.push({ level, title: block.content.slice(0, LONGEST_HEADING) });
    // A heading with nothing under it may be all that a decision says.
    const next = blocks[index + 1];
    if (level && next && (next.level ?? Number.POSITIVE_INFINITY) > level) return [];
    return itemsOf(block)
      .flatMap(piecesOf)
      .map((piece) => ({ ...piece, heading }));
  });
}
