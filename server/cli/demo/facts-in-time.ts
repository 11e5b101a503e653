import type { Change } from '../../../shared/changes/changes.ts';
import { addDays, dayOf } from '../../../shared/dates.ts';
import type { ValidityEdit } from '../../../shared/schemas/validity.ts';
import { newFactChange } from '../../review/edits-in-place.ts';
import { validityChange } from '../../review/ops/validity.ts';
import type { Store } from '../../store/store.ts';
import { requireFact } from '../../store/tables/unknown-names.ts';
import type { Scene } from './story.ts';

/** A day, counted from that of the scene. */
function day(store: Store, later: number): string {
  return addDays(dayOf('', store.now()) ?? '', later);
}

function dating(store: Store, id: string, edit: ValidityEdit): Change {
  return validityChange(store, requireFact(store, id), edit);
}

/** One fact that has ended, one replaced, one to come, a pin, and an end that waits for review. */
export const FACTS_IN_TIME: Scene[] = [
  {
    daysAgo: 108,
    hour: 9,
    reason: 'This must never be left out.',
    changes: (store, { fact }) => [dating(store, fact('allergic to walnuts and carries'), { pinned: true })],
  },
  {
    id: 'ankle',
    daysAgo: 64,
    hour: 18,
    agent: 'juniper',
    platform: 'telegram',
    title: 'A sprained ankle',
    lines: [
      ['maren', 'I’ve sprained my ankle and I’m on crutches for three weeks. Can you find me step-free routes?'],
      ['juniper', 'Ouch. Where do you need to get to?'],
      ['maren', 'I rent a desk on Canal Street. And I take a bookbinding class on Mondays, at the college.'],
      ['juniper', 'The number 4 tram stops outside both, and has a ramp.'],
      ['maren', 'Good. I’ll be in Lagos for Ada’s wedding in three months, and I intend to dance.'],
    ],
    reflection: {
      reason: 'An injury that will pass, two regular journeys and a trip.',
      facts: [
        { about: 'maren', kind: 'health', content: 'Maren is on crutches.', quote: 'I’m on crutches' },
        { about: 'maren', kind: 'routine', content: 'Maren rents a desk on Canal Street.', quote: 'I rent a desk' },
        {
          about: 'maren',
          kind: 'routine',
          content: 'Maren takes a bookbinding class on Mondays.',
          quote: 'I take a bookbinding class',
        },
        { about: 'maren', kind: 'plan', content: 'Maren is in Lagos for Ada’s wedding.', quote: 'I’ll be in Lagos' },
      ],
      summary: 'Found step-free tram routes for Maren, who has sprained her ankle.',
      fate: { is: 'approved' },
    },
  },
  {
    daysAgo: 64,
    hour: 21,
    reason: 'Neither is for ever.',
    changes: (store, { fact }) => [
      dating(store, fact('on crutches'), { valid_from: day(store, 0), valid_until: day(store, 21) }),
      dating(store, fact('in Lagos'), { valid_from: day(store, 85), valid_until: day(store, 95) }),
    ],
  },
  {
    id: 'new-desk',
    daysAgo: 16,
    hour: 9,
    agent: 'juniper',
    platform: 'telegram',
    title: 'A new desk',
    lines: [
      ['maren', 'As of today I rent a desk at the Old Foundry. Canal Street doubled the rent.'],
      ['juniper', 'I’ll send parcels there. It is further from the college: will you still make your Monday class?'],
      ['maren', 'There are only two weeks of bookbinding left, so I’ll manage.'],
    ],
  },
  {
    daysAgo: 16,
    hour: 12,
    reason: 'I have moved desks.',
    changes(store, { fact, message }) {
      const moved = newFactChange(store, {
        peer: 'maren',
        observer: 'juniper',
        kind: 'routine',
        content: 'Maren rents a desk at the Old Foundry.',
        valid_from: day(store, 0),
        replaces: fact('on Canal Street'),
      });
      return [{ ...moved, evidence_message_ids: [message('new-desk', 'Old Foundry')] }];
    },
  },
  {
    daysAgo: 1,
    hour: 7,
    proposed: { by: 'juniper', as: 'consolidation' },
    reason: 'Maren said that two weeks of the class were left, and those have passed.',
    changes: (store, { fact }) => [dating(store, fact('bookbinding class'), { valid_until: day(store, -1) })],
  },
];
