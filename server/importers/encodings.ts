import { isAscii, isUtf8 } from 'node:buffer';
import { MemdeskError } from '../../shared/errors.ts';
import { decodeText, encodingNamed, markedEncoding, splitChoice } from '../../shared/text/decode-text.ts';

/** Each value of `--encoding`: `NAME` for every file, or `FILE=NAME` for one. */
export type Encodings = readonly string[] | undefined;

/** The encoding that a person named for this file. One that was named for all must not garble those in UTF-8. */
export function encodingOf(bytes: Uint8Array, file: string, encodings: Encodings = []): string | undefined {
  const choices = encodings.map(splitChoice);
  const own = choices.findLast((choice) => choice.file === file);
  const name = (own ?? choices.findLast((choice) => choice.file === undefined))?.name;
  if (own || !name || encodingNamed(name) === 'utf-8' || markedEncoding(bytes) || isAscii(bytes) || !isUtf8(bytes))
    return name;
  const cause = `${file} is valid UTF-8, which reading it as ${name} would garble.`;
  throw new MemdeskError('invalid', `${cause} Name each file that needs it, as in --encoding FILE=${name}.`, {
    undecodable: { file, cause, has_nul: false },
  });
}

export function decodeFile(bytes: Uint8Array, file: string, encodings: Encodings): string {
  return decodeText(bytes, { file, encoding: encodingOf(bytes, file, encodings) });
}
