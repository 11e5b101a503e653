import type { Name } from './cast.ts';
import type { Agent, Upkeep } from './story.ts';

function firstCard(daysAgo: number, agent: Agent, about: Name, lines: string[]): Upkeep {
  return {
    daysAgo,
    hour: 7,
    agent,
    about,
    type: 'card-review',
    reason: 'A first card, drawn from the approved facts.',
    patch: () => ({ card_replace: lines }),
    fate: { is: 'approved' },
  };
}

const HONCHO_CONCLUSIONS = [
  'Maren cycles to the studio and avoids the ring road.',
  'Maren sings alto in a community choir on Tuesday evenings.',
  'Maren wants recipes in grams and Celsius.',
  'Maren asked what time it was in Lisbon.',
  'Maren said thank you.',
  'Maren may be interested in pottery.',
];

const DELE_CARD = ['Maren’s father; lives in the garden flat', 'Short messages, no emoji'];

/** Patches that have been decided, and so make up the history together with the reflections. */
export const PAST_UPKEEP: Upkeep[] = [
  {
    daysAgo: 111,
    hour: 9,
    agent: 'juniper',
    about: 'maren',
    type: 'consolidation',
    reason: 'Conclusions brought over from Honcho, kept as candidates until they are reviewed.',
    patch: () => ({
      new_facts: HONCHO_CONCLUSIONS.map((content) => ({
        content,
        status: 'candidate',
        source: 'honcho-api-conclusion',
      })),
    }),
    fate: { is: 'applied by the operator' },
  },
  firstCard(104, 'rivet', 'anouk', ['Owns the Shelfmark backend (Go, Postgres)', 'No releases on Fridays']),
  firstCard(94, 'juniper', 'dele', [...DELE_CARD, 'Blood pressure tablet at 8 in the morning']),
  firstCard(84, 'rivet', 'maren', [
    'Leads Shelfmark, which is preparing a pilot at Eastgate',
    'Wants small pull requests with one idea each',
    'Likes to get the answer first, then the reasoning',
    'Checking the spreadsheet import',
    'Keeps mornings free of meetings',
  ]),
  firstCard(74, 'juniper', 'maren', [
    'Lives with Tomás, her father Dele and Biscuit the greyhound',
    'Allergic to walnuts; carries an EpiPen',
    'No car: travels by train',
    'Ask before any booking that is not refundable',
  ]),
  firstCard(71, 'juniper', 'tomas', ['Maren’s partner; a nurse', 'Vegetarian; eggs and cheese are fine']),
  firstCard(58, 'rivet', 'jonas', [
    'Design and front end, from Malmö',
    'Show him screenshots',
    'Colour-blind: pair each status colour with a word',
  ]),
  {
    daysAgo: 30,
    hour: 7,
    agent: 'juniper',
    about: 'maren',
    type: 'consolidation',
    reason: 'Swimming has not come up since the trip to Saltby.',
    patch: ({ fact }) => ({ retract_fact_ids: [fact('swims in the sea')] }),
    fate: { is: 'approved', undoneBecause: 'Approved too quickly. I still swim; I just don’t report it.' },
  },
  {
    // This edit is what leaves the waiting review of Dele's card stale.
    daysAgo: 5,
    hour: 19,
    agent: 'juniper',
    about: 'dele',
    type: 'consolidation',
    reason: 'The doctor moved Dad’s tablet to the evening.',
    patch: ({ fact, message }) => ({
      card_replace: [...DELE_CARD, 'Blood pressure tablet at 9 in the evening'],
      supersede_fact_ids: [fact('tablet at 8 each morning')],
      new_facts: [
        {
          content: 'Dele takes a blood pressure tablet at 9 each evening.',
          kind: 'health',
          evidence_message_ids: [message('check-up', 'Dr Amin has moved my tablet')],
        },
      ],
    }),
    fate: { is: 'applied by the operator' },
  },
];
