import { plainForm } from '../../../shared/text/plain-form.ts';
import { UNSPACED } from './analyse.ts';
import { isFunctionWord } from './function-words.ts';

// The index holds these scripts by characters and pairs, which any dictionary would cut in the same way. Only to tell
// which of those are a topic is a text cut into words.

const RUN = new RegExp(`[${UNSPACED}]{1,200}`, 'gu');
const HAN = /^\p{sc=Han}/u;
const HANGUL = /^\p{sc=Hangul}/u;
const HIRAGANA = /^\p{sc=Hiragana}+$/u;
const JAPANESE_ENDING = /(?<=\p{sc=Han})\p{sc=Hiragana}+$/u;
/** The dictionary joins these to their neighbours. Two other small words may make a topic, as "day" and "root" make Japan. */
const PARTICLE = /[我你他她它们們的了是不也都就很这這那吗嗎呢吧在有没沒个個一么麼些还還要着]/;
/** What follows a noun. Any other word in hiragana is grammar, or the end of a verb. */
const AFTER_A_NOUN = /^(?:[がをはのにもとでへや]|って|$)/;
/** Korean is spaced, but writes its particles and endings onto each word. */
const KOREAN_ENDING =
  /(?<=..)[은는이가을를에서의도로으와과만고다요까니습합입했해하한할어아야지데면게기네죠줘주세래겠었았였던든려며]+$|(?<=^.)(?:[은는을를]|(?:에서?|으로)[는도만]?)$/;
const KOREAN_AUXILIARY =
  /^(?:[있없했됐싶않같좋]|합니|[하되][고는면지게려세나기]|해[서줘주요야도]|[한할된될돼줘][다까요]?$|주세|알려|어떻)/;

let segmenter: Intl.Segmenter | undefined;

function isGrammar(word: string): boolean {
  return isFunctionWord(word) || (PARTICLE.test(word) && Array.from(word).every(isFunctionWord));
}

function topicsInRun(run: string): string[] {
  if (HANGUL.test(run)) return isGrammar(run) || KOREAN_AUXILIARY.test(run) ? [] : [run.replace(KOREAN_ENDING, '')];
  segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
  return [...segmenter.segment(run)].flatMap(({ segment, index }) => {
    if (isGrammar(segment)) return [];
    if (!HIRAGANA.test(segment)) return segment.replace(JAPANESE_ENDING, '');
    const isNoun = !HAN.test(run.charAt(index - 1)) && AFTER_A_NOUN.test(run.slice(index + segment.length));
    return isNoun && segment.length > 1 ? segment : [];
  });
}

/** The words of substance in Chinese, Japanese, Korean, Thai and the like. */
export function unspacedTopicsIn(text: string): string[] {
  return (plainForm(text).match(RUN) ?? []).flatMap(topicsInRun).filter((word) => !isFunctionWord(word));
}
