import { MemdeskError, messageOf } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { formatNumber, quoted } from './text.ts';

const OPENING_FENCE = /^[ \t]*(`{3,}(?!`)|~{3,}(?!~))[^`{[]*/;
const BUNDLE_START = /^\s*\{\s*"schema":\s*"memdesk\.bundle\./;

function unreadable(message: string): MemdeskError {
  return new MemdeskError('invalid', message, { errors: [message] });
}

export function tooLarge(mostBytes: number = LIMITS.bodyBytes): MemdeskError {
  const message = `The input is larger than the limit of ${mostBytes / 1024 / 1024} MB. Split it into smaller parts.`;
  return new MemdeskError('too_large', message, { errors: [message] });
}

/** Reads JSON as people and models write it, perhaps inside a Markdown code fence. */
export function readJson(written: string): unknown {
  if (written.length > LIMITS.bodyBytes) throw tooLarge();
  const text = withoutFence(written);
  if (text.trim() === '') throw unreadable('The input is empty. It should hold JSON.');
  if (BUNDLE_START.test(text))
    throw unreadable('This is a bundle, not a patch. Queue it with "memdesk import bundle FILE".');
  const excess = excessIn(text);
  if (excess) throw excess;
  try {
    return JSON.parse(text.trimEnd());
  } catch (error) {
    throw unreadable(`This is not valid JSON: ${explainSyntax(text.trimEnd(), messageOf(error))}`);
  }
}

/** The limit that JSON text is past, if any. It comes before parsing, since small values cost far more memory than bytes. */
export function excessIn(json: string, outerLevels = 0): MemdeskError | undefined {
  let [depth, values, inString] = [-outerLevels, 0, false];
  for (let index = 0; index < json.length; index += 1) {
    const character = json[index];
    if (character === '"') inString = !inString;
    else if (inString) index += character === '\\' ? 1 : 0;
    else if (character === ']' || character === '}') depth -= 1;
    else if (character === '[' || character === '{') [depth, values] = [depth + 1, values + 1];
    else if (character === ',') values += 1;
    if (depth > LIMITS.nesting)
      return unreadable(`The JSON is nested deeper than the limit of ${LIMITS.nesting} levels. Flatten it.`);
  }
  if (values <= LIMITS.jsonValues) return undefined;
  return unreadable(
    `The JSON holds more than the limit of ${formatNumber(LIMITS.jsonValues)} values. Split it into parts of at most ${formatNumber(LIMITS.changes)} changes.`,
  );
}

/** Each fenced block's code. A fence may share a line with its code. */
function* codeBlocks(text: string): Generator<{ linesAbove: number; code: string }> {
  let open: { fence: string; linesAbove: number; lines: string[] } | undefined;
  for (const [index, line] of text.split('\n').entries()) {
    const opening = open ? null : OPENING_FENCE.exec(line);
    if (opening) open = { fence: opening[1] ?? '', linesAbove: index, lines: [] };
    if (!open) continue;
    const rest = line.slice(opening?.[0].length ?? 0);
    const closes = rest.trimEnd().endsWith(open.fence);
    open.lines.push(closes ? rest.trimEnd().slice(0, -open.fence.length) : rest);
    if (!closes) continue;
    yield { linesAbove: open.linesAbove, code: open.lines.join('\n') };
    open = undefined;
  }
}

/** Blank lines stand in for what is cut, so that an error names the line in the person's file. */
function withoutFence(text: string): string {
  if (/^\s*[{[]/.test(text)) return text;
  const blocks = [...codeBlocks(text)].filter(({ code }) => /^\s*[{[]/.test(code));
  if (blocks.length > 1)
    throw unreadable(`The text has ${blocks.length} code blocks of JSON. Keep only the one that is meant.`);
  const [block] = blocks;
  return block ? '\n'.repeat(block.linesAbove) + block.code : text;
}

export function explainSyntax(text: string, engineMessage: string): string {
  const position = Number(/at position (\d+)/.exec(engineMessage)?.[1] ?? Number.NaN);
  if (engineMessage.includes('end of JSON') || position >= text.length) {
    return 'it ends too early. It may have been cut off; save or send it again.';
  }
  const cause = engineMessage
    .replace(/ in JSON at position.*| at position.*| is not valid JSON$/s, '')
    .replace(/\s+/g, ' ');
  if (Number.isNaN(position)) return `${cause}. Fix that and try again.`;
  const lines = text.slice(0, position).split('\n');
  const place = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
  return `${cause} at ${place}, before ${quoted(text.slice(position, position + 20))}. Fix that and try again.`;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
