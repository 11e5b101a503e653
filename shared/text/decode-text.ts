import { MemdeskError } from '../errors.ts';
import type { Undecodable } from '../schemas/errors.ts';

export interface Reading {
  /** What a person calls the file. */
  file: string;
  /** For bytes with no byte order mark. The default is UTF-8. */
  encoding?: string | undefined;
  /** How a person names an encoding, up to the name. `null` where they cannot. */
  option?: string | null;
}

export const ENCODING_EXAMPLES = 'Examples are windows-1252, iso-8859-2, shift_jis, gbk and utf-16le.';

const MARKS = { 'utf-8': [0xef, 0xbb, 0xbf], 'utf-16le': [0xff, 0xfe], 'utf-16be': [0xfe, 0xff] };

/** The standard name of an encoding, such as `windows-1252` for `latin1`, if there is such an encoding. */
export function encodingNamed(name: string): string | undefined {
  try {
    return new TextDecoder(name).encoding;
  } catch {
    return undefined;
  }
}

/** A choice of encoding is `NAME`, or `FILE=NAME`. */
export function splitChoice(choice: string): { file?: string; name: string } {
  const at = choice.lastIndexOf('=');
  return at < 0 ? { name: choice } : { file: choice.slice(0, at), name: choice.slice(at + 1) };
}

export function markedEncoding(bytes: Uint8Array): string | undefined {
  return Object.entries(MARKS).find(([, mark]) => mark.every((byte, index) => bytes[index] === byte))?.[0];
}

function refusal(
  { file, option = '--encoding ' }: Reading,
  cause: string,
  hasNul: boolean,
  isMarked: boolean,
): MemdeskError {
  const example = hasNul ? 'utf-16le' : 'windows-1252';
  const naming = option === null ? '' : `, or name its encoding, as in ${option}${example}`;
  const advice = isMarked
    ? 'Its byte order mark settles the encoding, so repair that line'
    : `Save it as UTF-8${naming}`;
  const undecodable = { file, cause: `${file} ${cause}.`, has_nul: hasNul };
  return new MemdeskError('invalid', `${undecodable.cause} ${advice}.`, { undecodable });
}

/** Decodes input that begins with `start`, a piece at a time. Nothing is guessed: bytes that do not fit are refused. */
export function decoderFor(start: Uint8Array, reading: Reading): (bytes: Uint8Array, isLast: boolean) => string {
  const marked = markedEncoding(start);
  const decoder = new TextDecoder(marked ?? reading.encoding, { fatal: true });
  const refuse = (bytes: Uint8Array, hasNul: boolean): never => {
    const name = decoder.encoding.toUpperCase();
    const [good = ''] = new TextDecoder(decoder.encoding).decode(bytes).split('\ufffd', 1);
    const line = bytes === start ? `line ${good.split(/\r\n?|\n/).length}` : 'it';
    const cause = hasNul
      ? 'has NUL bytes, so it is not plain text, or is UTF-16 with no byte order mark'
      : `is not valid ${name}: ${line} has bytes that ${name} does not allow`;
    throw refusal(reading, cause, hasNul, marked !== undefined && !hasNul);
  };
  return (bytes, isLast) => {
    let text: string;
    try {
      // Without `stream`, Node 20 takes a shortcut that reads windows-1252 as Latin-1, and loses “ ” and €.
      text = decoder.decode(bytes, { stream: true }) + (isLast ? decoder.decode() : '');
    } catch {
      return refuse(bytes, !decoder.encoding.startsWith('utf-16') && bytes.includes(0));
    }
    return text.includes('\0') ? refuse(bytes, true) : text;
  };
}

/** A whole file's text, with `\n` for any line ending. */
export function decodeText(bytes: Uint8Array, reading: Reading): string {
  const text = decoderFor(bytes, reading)(bytes, true);
  return text.replace(/^\ufeff+/, '').replace(/(?<!\r)\r+\n|\r/g, '\n');
}

/** Which file a failure could not decode, if that is what it was. */
export function undecodableIn(error: unknown): Undecodable | undefined {
  return error instanceof MemdeskError ? error.details?.undecodable : undefined;
}
