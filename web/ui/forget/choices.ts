import type { ForgetItem, ForgetRequest } from '../../../shared/schemas/forget.ts';

/** What the person has ticked or unticked, by key. It still applies after the preview is read again. */
export type Ticks = ReadonlyMap<string, boolean>;

export function goes({ key, optional, ticked }: ForgetItem, ticks: Ticks): boolean {
  return optional ? (ticks.get(key) ?? ticked) : ticked;
}

export function choicesOf(items: ForgetItem[], ticks: Ticks): Pick<ForgetRequest, 'keep' | 'also'> {
  const changed = items.filter((item) => goes(item, ticks) !== item.ticked);
  return {
    keep: changed.filter(({ ticked }) => ticked).map(({ key }) => key),
    also: changed.filter(({ ticked }) => !ticked).map(({ key }) => key),
  };
}
