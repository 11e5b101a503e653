import type { Message } from '../../../shared/schemas/rows.ts';
import { termsOf } from './analyse.ts';

/** Of a long turn, only the end that touches the message says anything about it. */
const LENGTH = 400;

/**
 * The terms of the two turns on each side of `turns[at]`. A question just before it is kept apart.
 * A turn is beside four others, so a caller with many shares `analysed` among them.
 */
export function surroundings(
  turns: readonly Message[],
  at: number,
  analysed = new Map<string, string>(),
): { question: string; nearby: string } {
  const textAt = (offset: number): string => {
    const text = String(turns[at + offset]?.content ?? '');
    return offset < 0 ? text.slice(-LENGTH) : text.slice(0, LENGTH);
  };
  const termsIn = (text: string): string => {
    const terms = analysed.get(text) ?? termsOf(text).join(' ');
    analysed.set(text, terms);
    return terms;
  };
  const termsAt = (offsets: number[]): string => offsets.map(textAt).map(termsIn).filter(Boolean).join(' ');
  return /[?？؟]/.test(textAt(-1))
    ? { question: termsAt([-1]), nearby: termsAt([-2, 1, 2]) }
    : { question: '', nearby: termsAt([-2, -1, 1, 2]) };
}
