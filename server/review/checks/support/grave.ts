import { quoted } from '../../../../shared/text/text.ts';
import { anyOf } from '../language/lexicon.ts';
import { isIn } from '../language/terms.ts';
import { phraseOf } from '../language/words.ts';
import type { Doubt, Reading } from './reading.ts';

/** Diagnoses and private troubles: what an agent guesses from a symptom or a mood, and what does harm if it is wrong. */
const GRAVE = anyOf(`
  \\w{3,}(?:itis|a?emi[ac]|opathy|phobia|plegia), adhd, ptsd, ocd, autis\\w+, bipolar, depress\\w+, anxiety, insomnia, burnout, disorder, dementia
  alzheimer\\w*, diabet\\w+, cancer, asthma, apnoea, apnea, deficiency, addict\\w*, alcoholi\\w+, pregnan\\w+, divorc\\w+, breakup, romantic\\w*, affair
  estranged, bullied, bankrupt\\w*, redundan\\w+, layoffs?`);
/** Plain ways to say one of them. */
const PLAINLY = anyOf(
  'diagnos\\w+, expecting, preg\\w+, (?:weeks|months) along, baby, split, broke up, my ex, chemo\\w*, inhaler, insulin, terrified, laid off',
);

/** A grave word that the person did not use. */
export function graveDoubt({ claim, cited, earlier, known }: Reading): Doubt | undefined {
  const word = claim.find((one) => GRAVE.test(one.text) && !isIn([...cited, ...earlier, ...known], one));
  if (!word || cited.some(({ words }) => PLAINLY.test(phraseOf(words)))) return undefined;
  return { message: `The message does not say ${quoted(word.raw)}, so that may be a guess.`, marked: [[word]] };
}
