import { anyOf } from '../language/lexicon.ts';

/** What a person has one of at a time, and tells of in many words: "moved to Porto" and "rents a flat in Ghent" share none. */
const SLOTS = [
  anyOf(`
    (?:lives|living|based|settled) (?:in|at|on|alone|with), moved (?:\\w+ )?(?:to|into|in|out), relocated
    (?:rents|bought|owns) an? (?:\\S+ ){0,2}(?:house|home|flat|apartment|condo|room)`),
  anyOf(`
    (?:works|working) (?:as|at|for), employed, employer, job, retired, resigned, promoted, hired, laid off
    (?:maternity|paternity|parental) leave, back at work`),
  anyOf('commut\\w+, to (?:work|the office)'),
];

export function shareASlot(fact: string, other: string): boolean {
  const [ours, theirs] = [fact.toLowerCase(), other.toLowerCase()];
  return SLOTS.some((slot) => slot.test(ours) && slot.test(theirs));
}
