import { keyForm, shorten } from '../../shared/text/text.ts';
import { digest } from '../store/ids.ts';

/** Small models read no more than this, and some servers refuse a longer text rather than cut it. */
const EMBEDDED_LENGTH = 1_000;

/** What is sent for a text. Endpoints refuse an empty one. */
export function embeddedPart(text: string): string {
  return shorten(text.trim(), EMBEDDED_LENGTH).toWellFormed() || '.';
}

export function textKey(text: string): string {
  return digest(keyForm(embeddedPart(text)));
}

/** The cosine, since both have length 1. */
export function similarity(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index += 1) sum += (a[index] ?? 0) * (b[index] ?? 0);
  return sum;
}

export function unitVector(numbers: readonly number[]): Float32Array {
  const length = Math.sqrt(numbers.reduce((sum, number) => sum + number * number, 0)) || 1;
  return Float32Array.from(numbers, (number) => number / length);
}

/** Two vectors that point the same way differ in few signs. */
export function signsOf(vector: Float32Array): Uint32Array {
  const signs = new Uint32Array(Math.ceil(vector.length / 32));
  for (const [index, number] of vector.entries())
    if (number > 0) signs[index >> 5] = (signs[index >> 5] ?? 0) | (1 << (index & 31));
  return signs;
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** How many signs differ. `others` may hold those of many vectors, with the one to compare at `from`. */
export function signDistance(signs: Uint32Array, others: Uint32Array, from = 0): number {
  let distance = 0;
  for (let word = 0; word < signs.length; word += 1)
    distance += countBits((signs[word] ?? 0) ^ (others[from + word] ?? 0));
  return distance;
}
