import { isEnglish } from '../language/is-english.ts';
import { askedDoubt } from './asked.ts';
import { choiceDoubt } from './choices.ts';
import { graveDoubt } from './grave.ts';
import { hedgeDoubt } from './hedges.ts';
import { missingDoubt } from './missing.ts';
import { nameDoubt } from './names.ts';
import { negationDoubt } from './negation.ts';
import { digitDoubt, numberDoubt } from './numbers.ts';
import { ownerDoubt } from './owners.ts';
import { type Doubt, type Reading, readingOf, type Sources } from './reading.ts';
import { uncommittedDoubt } from './uncommitted.ts';

type Rule = (reading: Reading) => Doubt | undefined;

/** Only the first doubt is shown, so those that name a cause most exactly come first. */
const IN_ENGLISH: Rule[] = [
  numberDoubt,
  choiceDoubt,
  hedgeDoubt,
  negationDoubt,
  nameDoubt,
  ownerDoubt,
  uncommittedDoubt,
  graveDoubt,
  askedDoubt,
  missingDoubt,
];
const IN_ANY_LANGUAGE: Rule[] = [digitDoubt];

function firstDoubt(sources: Sources): Doubt | undefined {
  const reading = readingOf(sources);
  const rules = [sources, ...sources.cited].every(({ content }) => isEnglish(content)) ? IN_ENGLISH : IN_ANY_LANGUAGE;
  for (const rule of rules) {
    const doubt = rule(reading);
    if (doubt) return doubt;
  }
  return undefined;
}

/** A suggestion is taken with one key, so it is offered only if the rules have no doubt about it. */
export function doubtAbout(sources: Sources): Doubt | undefined {
  const doubt = firstDoubt(sources);
  if (doubt?.suggestion === undefined || !firstDoubt({ ...sources, content: doubt.suggestion })) return doubt;
  return { ...doubt, suggestion: undefined };
}
