import { pairOf } from '../schemas/rows.ts';
import type { ChangeOf } from './changes.ts';
import { aboutPair, type Kind } from './kind.ts';

export const replaceCard: Kind<ChangeOf<'replace_card'>> = {
  risk: 3,
  describe: (change, name) => ({
    title: 'Card',
    about: aboutPair(change, name),
    before: change.base,
    after: change.items,
  }),
  action: ({ appends }) => [appends ? 'add to' : 'edit', 'card'],
  peers: pairOf,
  facts: () => ({}),
  retires: () => [],
  cites: () => null,
  editable: () => ['items'],
};
