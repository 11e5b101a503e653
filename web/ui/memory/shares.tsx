import { Users } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ListedFact } from '../../../shared/schemas/browse.ts';
import { revealHidden } from '../../../shared/text/text.ts';
import { Badge } from '../controls/badge.tsx';

type Shares = ListedFact['shares'];

const list = new Intl.ListFormat('en-GB');

export function inWords(items: readonly string[]): string {
  return list.format(items);
}

export function sharesInWords(shares: Shares): string {
  return inWords(shares.map(({ label }) => label));
}

/** A share's label, for the start of a line. */
export function asChoice(label: string): string {
  return revealHidden(label.replace(/^(every|agents|the|group) /, (word) => word[0]?.toUpperCase() + word.slice(1)));
}

export function SharedBadge({ shares }: { shares: Shares }): ReactElement | null {
  if (shares.length === 0) return null;
  return (
    <Badge icon={Users} title={revealHidden(`Shared with ${sharesInWords(shares)}`)}>
      Shared
    </Badge>
  );
}
