import { decodeText } from '../../shared/text/decode-text.ts';

/** What a reader is given for a file with these bytes. */
export function textOf(bytes: Uint8Array, encoding?: string): string {
  return decodeText(bytes, { file: 'The file', encoding });
}
