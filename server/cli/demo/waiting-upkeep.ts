import type { Upkeep } from './story.ts';

const MAREN_AT_HOME = { subject_peer_id: 'maren', observer_peer_id: 'juniper' };

/** With the three waiting reflections, the review queue. No two touch the same card, so any order of approval works. */
export const WAITING_UPKEEP: Upkeep[] = [
  {
    daysAgo: 7,
    hour: 7,
    agent: 'juniper',
    about: 'dele',
    type: 'card-review',
    reason: 'Chess and the allotment now shape Dele’s week, so they belong on his card.',
    patch: () => ({
      card_replace: [
        'Maren’s father, a retired chemistry teacher; lives in the garden flat',
        'Short messages, no emoji',
        'Blood pressure tablet at 8 in the morning',
        'Chess on Thursdays at 2: book nothing over it',
        'Gardens plot 14 at the allotments',
      ],
    }),
    fate: { is: 'waiting' },
  },
  {
    daysAgo: 4,
    hour: 7,
    agent: 'juniper',
    about: 'maren',
    type: 'honcho-migration-review',
    reason: 'Three of the six conclusions from Honcho are lasting and two are chatter. Pottery can stay a candidate.',
    patch: ({ fact }) => ({
      candidate_patch: {
        ...MAREN_AT_HOME,
        promote_fact_ids: [fact('cycles to the studio'), fact('sings alto'), fact('grams and Celsius')],
        retract_fact_ids: [fact('time it was in Lisbon'), fact('said thank you')],
      },
      card_patch: {
        ...MAREN_AT_HOME,
        card_replace: [
          'Lives with Tomás, her father Dele and Biscuit the greyhound',
          'Allergic to walnuts; carries an EpiPen',
          'No car: cycles to the studio and travels by train',
          'Ask before any booking that is not refundable',
          'Choir on Tuesday evenings',
        ],
      },
    }),
    fate: { is: 'waiting' },
  },
  {
    daysAgo: 3,
    hour: 8,
    agent: 'rivet',
    type: 'peer-review',
    reason:
      'jl_pixels writes from Malmö and calls the 56-pixel rule their own, and Jonas said that he would be on Discord.',
    patch: () => ({
      peer_merges: [{ from_peer_id: 'discord-jl_pixels', to_peer_id: 'jonas' }],
      human_prompts: [
        {
          peer_id: 'telegram-58213',
          question: 'This account signs itself Reyes and knows Biscuit. Is it Tomás on another phone, or a relative?',
          suggested_aliases: ['telegram:treyes'],
        },
      ],
    }),
    fate: { is: 'waiting' },
  },
  {
    daysAgo: 2,
    hour: 7,
    agent: 'juniper',
    about: 'tomas',
    type: 'consolidation',
    reason: 'Tomás has been promoted and is off nights, which contradicts what I remember.',
    patch: ({ fact, message }) => ({
      supersede_fact_ids: [fact('works night shifts')],
      new_facts: [
        {
          content: 'Tomás works day shifts as a charge nurse at St Brendan’s, Tuesday to Friday.',
          kind: 'routine',
          evidence_message_ids: [message('new-rota', 'I got the charge nurse post')],
        },
      ],
    }),
    fate: { is: 'waiting' },
  },
  {
    daysAgo: 2,
    hour: 8,
    agent: 'rivet',
    about: 'anouk',
    type: 'candidate-review',
    reason: 'Four of the candidates about Anouk have held up. One repeats another, and one was true for an hour.',
    patch: ({ fact }) => ({
      promote_fact_ids: [
        fact('in database constraints'),
        fact('reviews every migration'),
        fact('rehearses a restore'),
        fact('does not work on Wednesdays'),
      ],
      supersede_fact_ids: [{ id: fact('Schema changes wait'), reason: 'Says the same as the fact about migrations.' }],
      retract_fact_ids: [fact('bad signal')],
      card_additions: ['Reviews every migration before it runs', 'Off on Wednesdays: page Maren instead'],
    }),
    fate: { is: 'waiting' },
  },
  {
    daysAgo: 1,
    hour: 8,
    agent: 'rivet',
    about: 'maren',
    type: 'card-review',
    reason: 'The pilot is live and the import is long finished. Two other lines can be more exact.',
    patch: () => ({
      card_replace: [
        'Leads Shelfmark, which is live at Eastgate',
        'Wants small pull requests with one idea each and a stated reason',
        'Give the answer first, then the reasoning',
        'Keeps mornings free of meetings',
      ],
    }),
    fate: { is: 'waiting' },
  },
];
