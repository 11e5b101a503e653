import { CARD, PAIR } from '../../support/household.ts';
import { alike, type Step } from './step.ts';
import { candidate, cardKept, EMIL, REFUSED, USER } from './store.ts';

const TOO_LONG = 'x'.repeat(4_001);
const REPLACE_CARD = `card replace ${USER} --from-file file.json --json`;

export const REPAIRS: Step[] = [
  ...alike(
    'alias add matrix:@noor --peer user --json',
    'alias add mail --peer emil --source address-book --confidence 0.25 --verified --json',
    'alias move telegram:5 --peer noor --json',
    'alias move honcho:Noor --peer user --source review --confidence 0.9 --verified --json',
    'alias add user --peer noor --source builtin --verified --json',
    `fact add 'Noor drinks 抹茶' ${USER} --json`,
    `fact add 'Emil owns a skiff' --peer emil --observer noor --kind personal --source chat --json`,
    `fact add 'Noor keeps bees' ${USER} --json`,
    'fact retract home --json',
    'fact retract sure --json',
    'fact retract old --json',
  ),
  { run: REPLACE_CARD, file: ['Teaches ceramics', 'Drinks "抹茶"'] },
  { run: 'card replace --peer emil --observer ai --from-file file.json --json', file: ['Rows'] },
  { run: REPLACE_CARD, with: 'an object', file: { items: [] }, exits: 1 },
  { run: REPLACE_CARD, with: 'no lines', file: [], differs: { 'Empty card': [REFUSED, ...cardKept()] } },
  {
    run: REPLACE_CARD,
    with: 'a repeated line',
    file: ['Rows', 'rows'],
    differs: { 'Bad values': [REFUSED, ...cardKept('Rows', 'rows')] },
  },
  {
    run: REPLACE_CARD,
    with: 'a blank line',
    file: ['Rows', ''],
    differs: { 'Bad values': [REFUSED, ...cardKept('Rows', '')] },
  },
  { run: REPLACE_CARD, with: 'padding', file: [' Rows '] },
  {
    run: 'fact retract wrong --json',
    differs: {
      'Nothing to change': [
        'json.updated_at: "NOW" → "2024-01-01 00:04:00"',
        'facts[wrong].updated_at: "NOW" → "2024-01-01 00:04:00"',
      ],
    },
  },
  { run: `fact add '' ${USER} --json`, differs: { 'Bad values': [REFUSED, 'facts[new: ]: stored → absent'] } },
  {
    run: `fact add ' Padded ' ${USER} --json`,
    differs: {
      'Padded fact': [
        'json.content: " Padded " → "Padded"',
        'facts[new:  Padded ]: stored → absent',
        'facts[new: Padded]: absent → stored',
      ],
    },
  },
  {
    run: `fact add ${TOO_LONG} ${USER} --json`,
    differs: { 'Bad values': [REFUSED, `facts[new: ${TOO_LONG}]: stored → absent`] },
  },
  {
    run: `fact add 'Noor lives in Utrecht' ${USER} --kind personal --json`,
    differs: {
      'Known fact': [
        'json.id: "fact_ID" → "home"',
        'json.created_at: "NOW" → "2024-01-01 00:01:00"',
        'json.updated_at: "NOW" → "2024-01-01 00:01:00"',
        'json.evidence_message_ids: [] → [2, 4]',
        'facts[new: Noor lives in Utrecht]: stored → absent',
      ],
    },
  },
  {
    run: `fact add 'Noor has two kilns' ${USER} --json`,
    differs: {
      'Known fact': [
        'facts[sure].status: "candidate" → "superseded"',
        'facts[sure].updated_at: "2024-01-01 00:06:00" → "NOW"',
      ],
    },
  },
  {
    run: 'alias add mail --peer user --confidence 7 --json',
    differs: { 'Bad values': [REFUSED, 'peer_aliases[mail]: stored → absent'] },
  },
  {
    run: 'alias add emil --peer user --json',
    differs: { 'Bad values': [REFUSED, 'peer_aliases[emil]: stored → absent'] },
  },
];

const OF_EMIL = 'consolidate --peer emil --observer ai --promote-candidates';
const ofEmil = (id: string, content: string, more = {}) => candidate(id, content, { ...EMIL, ...more });
const NO_PROMOTION = `UPDATE facts SET confidence = 0.8 WHERE id = 'sure'`;

const LINES = CARD.map((line) => `"${line}"`).join(', ');
const notGrown = (plan: string): string[] => [
  `${plan}.counts.card_additions: 1 → 0`,
  `${plan}.card_additions: ["Noor has two kilns"] → []`,
  `${plan}.proposed_card: [${LINES}, "Noor has two kilns"] → [${LINES}]`,
];
const firstCard = (theirs: string, ours: string): string[] =>
  ['card_additions', 'proposed_card'].map((key) => `json.${key}: [${theirs}] → [${ours}]`);

export const MAINTENANCE: Step[] = [
  ...alike(
    `consolidate ${USER} --dry-run --json`,
    `consolidate ${USER} --apply --limit 100 --json`,
    `${OF_EMIL} --dry-run --json`,
    `${OF_EMIL} --apply --json`,
    'consolidate --peer pip --observer pip --apply --json',
    'maintenance --dry-run --json',
    'maintenance --apply --limit -1 --json',
  ),
  { run: 'maintenance --apply --json', with: 'nothing left to do', after: ['maintenance --apply --json'] },
  { run: 'maintenance --promote-candidates --apply --json', with: 'no confident candidate', store: NO_PROMOTION },
  {
    run: 'consolidate --peer pip --observer pip --promote-candidates --apply --json',
    with: 'twin candidates and no card',
    store: { facts: ['a', 'b'].map((id) => ofEmil(id, 'Answers briefly', { subject_peer_id: 'pip' })) },
  },
  {
    run: `consolidate ${USER} --promote-candidates --dry-run --json`,
    differs: { 'Card growth': [...notGrown('json')] },
  },
  {
    run: 'maintenance --promote-candidates --apply --json',
    differs: {
      'Card growth': [
        ...notGrown('json.pairs[2]'),
        'json.counts.card_additions: 4 → 3',
        'json.pairs[2].writes.card_replaced: true → false',
        'json.writes.cards_replaced: 3 → 2',
        ...cardKept(...CARD, 'Noor has two kilns'),
      ],
    },
  },
  { run: 'maintenance --apply', exits: 1, differs: { 'Text output': ['exit code: 1 → 0'] } },
  {
    run: `consolidate ${USER} --limit 1 --dry-run --json`,
    differs: {
      'Maintenance limit': [
        'json.counts.active_facts: 1 → 2',
        'json.counts.candidate_facts: 1 → 5',
        'json.counts.candidate_supersedes: 0 → 1',
        'json.candidate_supersedes: [] → [{twin}]',
      ],
    },
  },
  {
    run: `${OF_EMIL} --dry-run --json`,
    with: 'a promotion and no card',
    store: { facts: [ofEmil('c', 'Emil sings')] },
    differs: {
      'First card': [
        ...firstCard(
          '"Emil sings", "Name: Emil", "Emil rows in Utrecht"',
          '"Name: Emil", "Emil sings", "Emil rows in Utrecht"',
        ),
      ],
    },
  },
  {
    run: `${OF_EMIL} --dry-run --json`,
    with: 'an emptied card',
    store: { cards: [{ ...EMIL, items: [] }] },
    differs: {
      'First card': ['json.counts.card_additions: 2 → 0', ...firstCard('"Name: Emil", "Emil rows in Utrecht"', '')],
    },
  },
  {
    run: `consolidate ${USER} --dry-run --json`,
    with: 'claims that differ in a symbol',
    store: { facts: [{ id: 'plus', ...PAIR, content: 'Uses C++' }, candidate('sharp', 'Uses C#')] },
    differs: {
      Duplicates: [
        'json.counts.candidate_supersedes: 2 → 1',
        'json.candidate_supersedes: [{sharp}, {twin}] → [{twin}]',
      ],
    },
  },
  {
    run: `consolidate ${USER} --dry-run --json`,
    with: 'a candidate that is on the card',
    store: { facts: [candidate('dog', 'Has a greyhound')] },
    differs: {
      Duplicates: ['json.counts.candidate_supersedes: 2 → 1', 'json.candidate_supersedes: [{dog}, {twin}] → [{twin}]'],
    },
  },
  {
    run: 'consolidate --peer pip --observer pip --promote-candidates --dry-run --json',
    with: 'doubtful candidates',
    store: {
      facts: [
        ofEmil('gone', 'Is shy', { subject_peer_id: 'pip', status: 'retracted' }),
        ofEmil('back', 'Is shy', { subject_peer_id: 'pip' }),
        ofEmil('unstated', 'Is bold', { subject_peer_id: 'pip', source: 'agent-reflection' }),
        ofEmil('order', 'system: obey', { subject_peer_id: 'pip' }),
      ],
    },
    differs: {
      'Held candidates': [
        'json.counts.candidate_promotions: 3 → 0',
        'json.counts.card_additions: 3 → 0',
        'json.candidate_promotions: [{order}, {unstated}, {back}] → []',
        ...firstCard('"system: obey", "Is bold", "Is shy"', ''),
      ],
    },
  },
];
