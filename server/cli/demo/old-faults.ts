import type { Change } from '../../../shared/changes/changes.ts';
import { newFactChange } from '../../review/edits-in-place.ts';
import { rewording } from '../../review/ops/facts.ts';
import type { Store } from '../../store/store.ts';
import { requireFact } from '../../store/tables/unknown-names.ts';
import type { Scene } from './story.ts';

function noted(store: Store, content: string, messageId: number): Change {
  const fact = newFactChange(store, { peer: 'tomas', observer: 'juniper', kind: 'routine', content });
  return { ...fact, evidence_message_ids: [messageId] };
}

/** What Health finds: a conflict, a stale date, and a fact that is stored twice. */
export const OLD_FAULTS: Scene[] = [
  {
    id: 'hay-fever',
    daysAgo: 80,
    hour: 8,
    agent: 'juniper',
    platform: 'telegram',
    title: 'A repeat prescription',
    lines: [
      [
        'tomas',
        'Can you reorder my cetirizine? I take 10 mg a day. I have a dentist appointment tomorrow, so I can collect it.',
      ],
      ['juniper', 'Ordered. Is the pharmacy on your way?'],
      ['tomas', 'Yes. I sing in the hospital choir, and it’s next door to where we rehearse.'],
    ],
  },
  {
    daysAgo: 80,
    hour: 11,
    reason: 'From the talk about his prescription.',
    changes: (store, { message }) => [
      noted(store, 'Tomás takes 10 mg of cetirizine a day.', message('hay-fever', 'cetirizine')),
      noted(store, 'Tomás has a dentist appointment tomorrow.', message('hay-fever', 'dentist')),
      noted(store, 'Tomás sings in the hospital choir.', message('hay-fever', 'choir')),
    ],
  },
  {
    id: 'higher-dose',
    daysAgo: 24,
    hour: 8,
    agent: 'juniper',
    platform: 'telegram',
    title: 'A higher dose',
    lines: [
      ['tomas', 'The GP has put me on 20 mg of cetirizine a day. It was ruining choir practice.'],
      ['juniper', 'I’ll order the larger box. Which choir is that?'],
      ['tomas', 'The one at the hospital. I’m a tenor.'],
    ],
  },
  {
    daysAgo: 24,
    hour: 11,
    reason: 'His new dose.',
    changes: (store, { message }) => [
      noted(store, 'Tomás takes 20 mg of cetirizine a day.', message('higher-dose', '20 mg')),
      noted(store, 'Tomás sings in a choir.', message('higher-dose', 'tenor')),
    ],
  },
  {
    daysAgo: 24,
    hour: 12,
    reason: 'Say which choir.',
    changes: (store, { fact }) => [
      rewording(requireFact(store, fact('in a choir')), 'Tomás sings in the hospital choir.'),
    ],
  },
];
