import { decodeText } from './decode-text.ts';
import { MemdeskError, messageOf } from './errors.ts';
import { LIMITS } from './limits.ts';
import { quoted } from './text.ts';

const CODE_FENCE = /^[ \t]*(`{3,}|~{3,})[^\n`{[]*\n?([\s\S]*?)\s*\1[ \t]*$/gm;

function unreadable(message: string): MemdeskError {
  return new MemdeskError('invalid', message, { errors: [message] });
}

export function tooLarge(): MemdeskError {
  const message = `The input is larger than the limit of ${LIMITS.bodyBytes / 1024 / 1024} MB. Split it into smaller parts.`;
  return new MemdeskError('too_large', message, { errors: [message] });
}

/** Reads JSON as people and models save it: in any common encoding, and perhaps inside a Markdown code fence. */
export function readJson(bytes: Uint8Array): unknown {
  if (bytes.length > LIMITS.bodyBytes) throw tooLarge();
  const text = withoutFence(decodeText(bytes));
  if (text.trim() === '') throw unreadable('The input is empty. It should hold JSON.');
  let value: unknown;
  try {
    value = JSON.parse(text.trimEnd());
  } catch (error) {
    throw unreadable(`This is not valid JSON: ${explainSyntax(text.trimEnd(), messageOf(error))}`);
  }
  if (isNestedBeyond(value, LIMITS.nesting)) {
    throw unreadable(`The JSON is nested deeper than the limit of ${LIMITS.nesting} levels. Flatten it.`);
  }
  return value;
}

/** Blank lines stand in for what is cut, so that an error names the line in the person's file. */
function withoutFence(text: string): string {
  if (/^\s*[{[]/.test(text)) return text;
  const blocks = [...text.matchAll(CODE_FENCE)].filter(([, , code = '']) => /^\s*[{[]/.test(code));
  if (blocks.length > 1)
    throw unreadable(`The text has ${blocks.length} code blocks of JSON. Keep only the one that is meant.`);
  const [block] = blocks;
  const code = block?.[2];
  if (!block || !code) return text;
  return text.slice(0, text.indexOf(code, block.index)).replace(/[^\n]/g, '') + code;
}

function explainSyntax(text: string, engineMessage: string): string {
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

function isNestedBeyond(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isNestedBeyond(inner, levels - 1));
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
