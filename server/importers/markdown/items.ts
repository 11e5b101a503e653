import MarkdownIt from 'markdown-it';

/** One thing that a Markdown text says: a list item, a table row or a paragraph. */
export interface Item {
  text: string;
  /** The headings, lead-ins and outer items that it is under, outermost first. */
  labels: string[];
}

interface Block {
  /** As in HTML: `h2`, `p`, `ul`, `code`. */
  tag: string;
  text: string;
  children: Block[];
  /** A table's row as it was written. */
  line?: string | undefined;
}

// Indented text and a link's definition are text like any other.
const parser = new MarkdownIt().disable(['code', 'reference', 'inline', 'linkify']);

const FENCED = /^[ \t]*(`{3,}|~{3,})[^`\n]*$[^]*?(?:^[ \t]*\1|(?![^]))/gm;
/** Code comes first, so that what looks like a comment inside it stays. */
const CODE_OR_MARKUP = new RegExp(
  String.raw`${FENCED.source}|\x60[^\x60\n]+\x60|(<!--(?:(?!<!--)[^])*?-->|^[ \t]*<\/?[a-z][\w-]*(?: [^<>\n]*)?>[ \t]*$)`,
  'gm',
);
/** Markdown would read the next sentence into an item that is plainly over. */
const ITEM_BEFORE_PROSE = /^[ \t]*(?:[-*+]|\d+[.)]) (?:.{0,40}|.*[.!?])\n(?=[*_]*\p{Lu})/gmu;
/** In a paragraph, these are a list that was indented too far. */
const BULLETS = /^[ \t]*(?:[-*+]|1[.)]) +\S/m;
const SENTENCE_END = /[.!?。！？][)"”*_]*$/;
const COLON = /[:：][*_]*$/;
const BOLD = /^(\*\*|__)((?:(?!\1).)+)\1(?=:|$|(?<=:..))/;
const LONGEST_LABEL = 200;

/** A file's name, or a title of only these words, says what the file is, and nothing about its items. */
const PLAIN_TITLE =
  /^\S+\.md\b|^(?:[\p{P}\s\d]|(?:about|agents?|claude|code|gemini|global|human|index|instructions|local|long|md|memory|memories|me|model|my|notes|profile|project|term|user|your)\b)*$/iu;

export const withoutFences = (text: string): string => text.replace(FENCED, '');

/** Without blank lines and trailing spaces, which depend on how a file was saved. */
export function compact(text: string): string {
  return text
    .split('\n')
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join('\n');
}

export function withoutComments(text: string): string {
  return text.replace(CODE_OR_MARKUP, (match, _fence, markup?: string) => (markup ? '' : match));
}

function blocksOf(written: string): Block[] {
  const text = withoutComments(written)
    // Text pasted from a page has them after its bullets, where Markdown wants a space.
    .replaceAll('\u00a0', ' ')
    .replace(/^([ \t]*)[•◦▪][ \t]/gm, '$1- ')
    .replace(/\|[ \t]*\n\s*\n(?=[ \t]*\|)/g, '|\n')
    .replace(ITEM_BEFORE_PROSE, '$&\n');
  const lines = text.split('\n');
  const root: Block = { tag: '', text: '', children: [] };
  const open = [root];
  for (const { type, tag, nesting, content, markup, map } of parser.parse(text, {})) {
    const parent = open.at(-1) ?? root;
    if (nesting < 0) open.pop();
    else if (type === 'inline') parent.text = content;
    else {
      // A rule straight under a paragraph makes no heading of it.
      const block: Block = {
        tag: markup === '-' && tag === 'h2' ? 'p' : tag,
        text: tag === 'code' ? compact(content) : '',
        children: [],
      };
      if (tag === 'tr' && map) block.line = lines[map[0]];
      parent.children.push(block);
      if (nesting > 0) open.push(block);
    }
  }
  return root.children;
}

const unwrapped = (text: string): string => text.replace(/\s+/g, ' ').trim();
const isList = ({ tag }: Block): boolean => tag === 'ul' || tag === 'ol';
const labelOf = (text: string): string => unwrapped(text).replace(BOLD, '$2').replace(COLON, '').trim();

/** A paragraph, or its lines if each stands by itself, as in a list with no bullets. */
function statementsIn(paragraph: string): string[] {
  const lines = paragraph.split('\n').map(unwrapped);
  const endings = new Set(lines.filter((line) => !COLON.test(line)).map((line) => SENTENCE_END.test(line)));
  const isWrapped =
    endings.size > 1 || lines.some((line, index) => /^\p{Ll}/u.test(line) || COLON.test(lines[index - 1] ?? ''));
  return isWrapped ? [lines.join(' ')] : lines;
}

/** A block with all that is inside it. */
function flattened({ tag, text, children }: Block): string {
  if (tag === 'code') return text;
  const inner = children.map((child, index) => {
    const runsOn = index === 0 || ['p', 'td', 'th'].includes(child.tag);
    return `${runsOn ? ' ' : '\n'}${child.tag === 'li' ? '- ' : ''}${flattened(child)}`;
  });
  return (unwrapped(text) + inner.join('')).trim();
}

/** An item that only names the items under it goes in front of each. Any other keeps them, as its details. */
function listItem(item: Block, labels: string[]): Item[] {
  const [first, ...rest] = item.children;
  const isName = first?.tag === 'p' && first.text.length <= LONGEST_LABEL && !SENTENCE_END.test(first.text);
  const inner = isName && rest.every(isList) ? itemsOf(rest, [...labels, labelOf(first.text)]) : [];
  return inner.length > 0 ? inner : [{ text: flattened(item), labels }];
}

function tableRows({ children }: Block): string[] {
  const [head, ...rows] = children.flatMap((part) => part.children);
  const header = head?.children.map(flattened) ?? [];
  if (rows.length === 0) return [header.filter(Boolean).join('; ')];
  return rows.map(({ children: cells, line = '' }) => {
    // The parser drops the cells past the header's, which a stray | makes.
    const written = line.trim().replace(/^\||\|$/g, '');
    if (written.split(/(?<!\\)\|/).length > header.length) return unwrapped(written);
    const named = cells.map(flattened).map((cell, column) => cell && [header[column], cell].filter(Boolean).join(': '));
    return named.filter(Boolean).join('; ');
  });
}

function itemsOf(blocks: Block[], labels: string[]): Item[] {
  const items: Item[] = [];
  for (const [index, block] of blocks.entries()) {
    const last = items.at(-1);
    if (block.tag === 'code' && last) last.text += `\n${block.text}`;
    else if (block.tag === 'code') items.push({ text: block.text, labels });
    else {
      const said = blocks[index - 1]?.tag === 'p' ? (last?.text ?? '') : '';
      const isLed = said.length <= LONGEST_LABEL && (COLON.test(said) || /^\*\*[^*]+\*\*$/.test(said));
      const own = itemsInBlock(block, isLed ? [...(last?.labels ?? []), labelOf(said)] : labels).filter(
        ({ text }) => text,
      );
      if (isLed && own.length > 0) items.pop();
      for (const item of own) items.push(item);
    }
  }
  return items;
}

function itemsInBlock(block: Block, labels: string[]): Item[] {
  if (isList(block)) return block.children.flatMap((item) => listItem(item, labels));
  if (BULLETS.test(block.text)) return itemsOf(blocksOf(block.text.replace(/^[ \t]+/gm, '')), labels);
  if (block.tag === 'blockquote') return itemsOf(block.children, labels);
  return (block.tag === 'table' ? tableRows(block) : statementsIn(block.text)).map((text) => ({ text, labels }));
}

/** What a text says, in order. `title` is that of its front matter. */
export function itemsIn(text: string, title?: string): Item[] {
  const sections = [{ level: 0, title: title ?? '', blocks: [] as Block[] }];
  for (const block of blocksOf(text)) {
    const level = Number(/^h(\d)$/.exec(block.tag)?.[1]);
    if (level && block.text.length <= LONGEST_LABEL) sections.push({ level, title: labelOf(block.text), blocks: [] });
    else sections.at(-1)?.blocks.push(block);
  }
  const hasOneTitle = sections.filter(({ level }) => level === 1).length === 1;
  let above: typeof sections = [];
  return sections.flatMap((section, index) => {
    const isTitle = section.level === 0 || (section.level === 1 && hasOneTitle);
    const isPlain = !section.title || (isTitle && PLAIN_TITLE.test(section.title));
    above = [...above.filter(({ level }) => level < section.level), ...(isPlain ? [] : [section])];
    const labels = [...new Set(above.map((outer) => outer.title))];
    const items = itemsOf(section.blocks, labels);
    // A heading with nothing under it may be a statement, or only a place that was left for some.
    const isEmpty = items.length === 0 && (sections[index + 1]?.level ?? 0) <= section.level;
    const isStatement = isEmpty && !isPlain && section.title.split(' ').length > 2;
    return isStatement ? [{ text: section.title, labels: labels.slice(0, -1) }] : items;
  });
}

/** An item that can be read by itself: "Olives" alone is not "Dislikes: Olives". */
export function worded({ text, labels }: Item): string {
  const said = text.replace(BOLD, '$2');
  return labels.length > 0 ? `${labels.join(' > ')}: ${said}` : said;
}
