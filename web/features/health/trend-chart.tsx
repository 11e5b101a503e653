import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Trend } from '../../../shared/findings/schemas.ts';
import { formatNumber } from '../../../shared/text/text.ts';
import { routeQuery } from '../../api/queries.ts';

type Period = Trend['periods'][number];

const HEIGHT = 100;
const FORMATS: Record<Trend['unit'], Intl.DateTimeFormatOptions> = {
  week: { day: 'numeric', month: 'short' },
  month: { month: 'short', year: 'numeric' },
  year: { year: 'numeric' },
};

/** Facts in use as a line, over bars for those learned and ended. All have one scale. */
export function TrendChart(): ReactNode {
  const { unit = 'week', periods = [] } = useQuery(routeQuery('trend', {})).data ?? {};
  const sumOf = (series: 'learned' | 'ended'): number => periods.reduce((sum, period) => sum + period[series], 0);
  const inUse = periods.at(-1)?.in_use ?? 0;
  if (periods.length > 0 && sumOf('learned') + inUse === 0) return null;

  const top = Math.max(1, ...periods.flatMap(({ learned, ended, in_use }) => [learned, ended, in_use]));
  const heightOf = (count: number): number => (count === 0 ? 0 : Math.max(2, (HEIGHT * count) / top));
  const dateOf = ({ from }: Period): string =>
    new Date(from).toLocaleDateString(undefined, { ...FORMATS[unit], timeZone: 'UTC' });
  const wordsFor = (period: Period): string =>
    `${unit === 'week' ? 'Week of ' : ''}${dateOf(period)}: ${formatNumber(period.learned)} learned, ${formatNumber(period.ended)} ended, ${formatNumber(period.in_use)} in use`;
  const bar = (series: 'learned' | 'ended', period: Period, x: number): ReactNode => (
    <rect
      data-series={series}
      x={x}
      width={0.38}
      y={HEIGHT - heightOf(period[series])}
      height={heightOf(period[series])}
    />
  );

  return (
    <figure className="trend" aria-label={`Facts by ${unit}`}>
      <figcaption className="row">
        <span data-series="in-use">{formatNumber(inUse)} in use</span>
        <span data-series="learned">{formatNumber(sumOf('learned'))} learned</span>
        <span data-series="ended">{formatNumber(sumOf('ended'))} ended</span>
      </figcaption>
      <svg viewBox={`0 -3 ${periods.length || 1} ${HEIGHT + 3}`} preserveAspectRatio="none" aria-hidden>
        {periods.map((period, at) => (
          <g key={period.from}>
            <title>{wordsFor(period)}</title>
            <rect className="trend-period" x={at} width={1} height={HEIGHT} />
            {bar('learned', period, at + 0.1)}
            {bar('ended', period, at + 0.52)}
          </g>
        ))}
        <polyline
          data-series="in-use"
          points={periods.map(({ in_use }, at) => `${at + 0.5},${HEIGHT - heightOf(in_use)}`).join(' ')}
        />
      </svg>
      <div className="trend-axis" aria-hidden>
        <span>{periods[0] && dateOf(periods[0])}</span>
        <span>This {unit}</span>
      </div>
      <ul className="visually-hidden">
        {periods.map((period) => period.learned + period.ended > 0 && <li key={period.from}>{wordsFor(period)}</li>)}
      </ul>
    </figure>
  );
}
