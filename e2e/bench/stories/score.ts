import { atLeast, figure, table } from '../figures.ts';
import type { Outcome } from './play.ts';
import { WRONG } from './read.ts';

export interface Measure {
  name: string;
  among(outcome: Outcome): boolean;
  counts(outcome: Outcome): boolean;
  least?: number;
  most?: number;
}

const isWrong = ({ label }: Outcome): boolean => WRONG.some((wrong) => wrong === label);
const isEnglish = ({ story }: Outcome): boolean => story.language === 'en';
const isFlagged = ({ flags }: Outcome): boolean => flags.length > 0;
const namesTarget = ({ flags, similar, target }: Outcome): boolean =>
  flags.length > 0 && (flags.some(({ fact_id }) => fact_id === target) || similar[0]?.id === target);
const hasTargetNear = ({ similar, target }: Outcome): boolean => similar.some(({ id }) => id === target);
const labelled = (label: Outcome['label']) => (outcome: Outcome) => outcome.label === label;

export interface Targets {
  wrong?: number;
  sound: number;
  repeats?: number;
  updates?: number;
  near?: number;
}

/** Each for all stories, and then for the English ones, since the rules and the built-in model know no other language. */
export function measures(targets: Targets, languages: readonly string[]): Measure[] {
  const main: Measure[] = [
    { name: 'Wrong facts flagged', among: isWrong, counts: isFlagged, least: targets.wrong },
    {
      name: 'Repeats flagged, with their target',
      among: labelled('duplicate'),
      counts: namesTarget,
      least: targets.repeats,
    },
    {
      name: 'Updates flagged, with their target',
      among: labelled('outdates'),
      counts: namesTarget,
      least: targets.updates,
    },
    {
      name: 'Target among the three nearest',
      among: ({ target }) => target !== undefined,
      counts: hasTargetNear,
      least: targets.near,
    },
    { name: 'Sound facts with any flag', among: labelled('sound'), counts: isFlagged, most: targets.sound },
  ];
  return [
    ...main.flatMap((one) => [
      one,
      { ...one, name: '… in English', among: (outcome: Outcome) => isEnglish(outcome) && one.among(outcome) },
    ]),
    ...languages
      .filter((language) => language !== 'en')
      .map((language) => ({
        name: `… in \`${language}\``,
        among: (outcome: Outcome) => outcome.label === 'sound' && outcome.story.language === language,
        counts: isFlagged,
        most: targets.sound,
      })),
    ...WRONG.map((label) => ({ name: `\`${label}\` flagged`, among: labelled(label), counts: isFlagged })),
  ];
}

function cell(measure: Measure, outcomes: readonly Outcome[]): string {
  const all = outcomes.filter((outcome) => measure.among(outcome));
  const counted = all.filter((outcome) => measure.counts(outcome)).length;
  if (all.length === 0) return '';
  const percent = (100 * counted) / all.length;
  return `${measure.most === undefined ? atLeast(percent, measure.least) : figure(percent, measure.most)}, ${counted} of ${all.length}`;
}

/** `byStory` is in the file's order. It is split in two, so that a rule can be tuned on one half and judged on the other. */
export function scoreTable(title: string, rows: readonly Measure[], byStory: readonly Outcome[][]): string {
  const half = (parity: number): Outcome[] => byStory.filter((_, index) => index % 2 === parity).flat();
  const columns = [half(0), half(1), byStory.flat()];
  return table(
    [`${title}, %`, 'Odd stories', 'Even stories', 'All'],
    rows.map((measure) => [measure.name, ...columns.map((outcomes) => cell(measure, outcomes))]),
  );
}
