import { addDays } from '../../shared/dates.ts';
import type { Trend } from '../../shared/findings/schemas.ts';
import { weekdayOf } from '../recall/text/relative-date.ts';
import { factLives } from '../store/findings/fact-ages.ts';
import type { Store } from '../store/store.ts';

const MOST_PERIODS = 36;
const FEWEST_WEEKS = 12;

/** The first day of the period that holds a day. */
const STARTS: Record<Trend['unit'], (day: string) => string> = {
  week: (day) => addDays(day, -((weekdayOf(day) + 6) % 7)),
  month: (day) => `${day.slice(0, 7)}-01`,
  year: (day) => `${day.slice(0, 4)}-01-01`,
};

function periodsBack(unit: Trend['unit'], today: string, first: string): string[] {
  const starts = [STARTS[unit](today)];
  for (
    let [start = ''] = starts;
    starts.length < MOST_PERIODS && (start > first || (unit === 'week' && starts.length < FEWEST_WEEKS));
  ) {
    start = STARTS[unit](addDays(start, -1));
    starts.unshift(start);
  }
  return starts;
}

/** Facts learned, ended and in use, in the finest unit that reaches back to the first of them. */
export function trendOf(store: Store): Trend {
  const today = store.now().slice(0, 10);
  // A fact that was stored after its end counts as ended from the start.
  const lives = factLives(store).map(({ ended, ...life }) => ({
    ...life,
    ended: ended && (ended < life.learned ? life.learned : ended),
  }));
  const first = lives.reduce((day, { learned }) => (learned < day ? learned : day), today);
  const unit = (['week', 'month'] as const).find((one) => (periodsBack(one, today, first)[0] ?? '') <= first) ?? 'year';
  const before = (side: 'learned' | 'ended', day: string): number =>
    lives.reduce((sum, life) => sum + ((life[side] ?? '~') < day ? life.facts : 0), 0);
  const starts = periodsBack(unit, today, first);
  return {
    unit,
    periods: starts.map((from, index) => {
      const next = starts[index + 1] ?? addDays(today, 1);
      const [learned, ended] = [before('learned', next), before('ended', next)];
      return {
        from,
        learned: learned - before('learned', from),
        ended: ended - before('ended', from),
        in_use: learned - ended,
      };
    }),
  };
}
