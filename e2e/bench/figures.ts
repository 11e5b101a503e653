export async function millisecondsFor(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function mean(samples: readonly number[]): number {
  return samples.reduce((sum, sample) => sum + sample, 0) / samples.length;
}

/** By nearest rank, so it is always one of the samples. */
export function percentile(samples: readonly number[], percent: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * percent) / 100) - 1] ?? Number.NaN;
}

/** A figure, marked if it misses its target. */
export function figure(value: number, target = Number.POSITIVE_INFINITY): string {
  const text = value.toFixed(value < 10 ? 1 : 0);
  return value < target ? text : `**${text}** (over ${target})`;
}

/** A figure, marked if it is under the least that it should reach. It is rounded down, so that a miss shows as one. */
export function atLeast(value: number, target = 0): string {
  const text = (Math.floor(value * 10) / 10).toFixed(1);
  return value >= target ? text : `**${text}** (under ${target})`;
}

/** A figure, marked if it is over the most that it may be. */
export function atMost(value: number, target: number, digits: number): string {
  const text = value.toFixed(digits);
  return value <= target ? text : `**${text}** (over ${target})`;
}

/** A Markdown table with labels in its first column and figures in the others. */
export function table(header: string[], rows: string[][]): string {
  const rule = header.map((_, column) => (column === 0 ? '---' : '--:'));
  return [header, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** The median and the 95th percentile of each set of timings. */
export function latencyTable(heading: string, timings: Map<string, number[]>, targetMs?: number): string {
  const rows = [...timings].map(([label, samples]) => [
    label,
    figure(percentile(samples, 50)),
    figure(percentile(samples, 95), targetMs),
  ]);
  return table([heading, 'p50, ms', 'p95, ms'], rows);
}
