import { OTHER_STOP_WORDS, STOP_WORDS } from '../../../recall/text/word-lists.ts';

const SAMPLE = 2_000;

export function isEnglish(text: string): boolean {
  const words =
    text
      .slice(0, SAMPLE)
      .toLowerCase()
      .match(/\p{L}+/gu) ?? [];
  const foreign = words.filter((word) => OTHER_STOP_WORDS.has(word) || /[^a-z]/.test(word)).length;
  return foreign <= words.filter((word) => STOP_WORDS.has(word)).length / 2;
}
