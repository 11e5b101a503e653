import { CARD, PAIR } from '../../support/household.ts';
import type { Step } from './step.ts';
import { cardKept, REFUSED } from './store.ts';

type Patch = (name: string, fields: object, more?: Partial<Step>) => Step;

function patchOf(type: string, required: object): Patch {
  const command = type === 'consolidation' ? 'apply-patch' : `apply-${type}-patch`;
  return (name, fields, more) => ({
    run: `${command} file.json --apply --json`,
    with: name,
    file: { schema: `hermes-local-memory.${type}-patch.v1`, ...required, ...fields },
    ...more,
  });
}

const consolidation = patchOf('consolidation', PAIR);
const reflection = patchOf('reflection', { session_id: 'chat', observer_peer_id: 'ai' });
const candidateReview = patchOf('candidate-review', PAIR);
const cardReview = patchOf('card-review', PAIR);
const peerReview = patchOf('peer-review', {});
const migration = patchOf('honcho-migration-review', PAIR);

const dry = (step: Step): Step => ({ ...step, run: step.run.replace('--apply', '--dry-run') });
const dryAndApplied = (step: Step): Step[] => [dry(step), step];
const inner = (candidates: object, card_replace: string[]): object => ({
  candidate_patch: { ...PAIR, ...candidates },
  card_patch: { ...PAIR, card_replace },
});
const rye = { subject_peer_id: 'noor', content: 'Noor bakes rye bread', evidence_message_ids: [2] };
const summary = { content: 'Kilns and a move.', covered_from_message_id: 2, covered_to_message_id: 4, model: 'small' };

export const VALID_PATCHES: Step[] = [
  consolidation('every key', {
    card_replace: ['Teaches ceramics', 'Lives in Leiden'],
    promote_fact_ids: ['sure'],
    supersede_fact_ids: ['twin', { id: 'home', reason: 'She moved' }],
    retract_fact_ids: ['unsure'],
    new_facts: [
      { content: 'Noor lives in Leiden' },
      { content: 'Noor sings', kind: 'hobby', source: 'chat', status: 'candidate' },
    ],
  }),
  consolidation('one fact out and one in', {
    schema: null,
    supersede_fact_ids: ['home'],
    new_facts: [{ content: 'Noor lives in Leiden' }],
  }),
  reflection('every key', {
    new_candidate_facts: [
      rye,
      {
        ...rye,
        content: 'Noor moved',
        evidence_message_ids: [4, 2],
        kind: 'personal',
        confidence: 0.8,
        source: 'chat',
      },
    ],
    session_summary: summary,
  }),
  candidateReview('every key', {
    promote_fact_ids: ['sure'],
    supersede_fact_ids: [{ id: 'twin', reason: 'Known' }],
    retract_fact_ids: ['h2'],
    card_additions: ['Has two kilns', 'has a GREYHOUND'],
  }),
  cardReview('a new card', { card_replace: ['Teaches ceramics', 'Has a greyhound'], notes: 'ignored' }),
  peerReview('every key', {
    alias_moves: [{ alias: 'honcho:Noor', to_peer_id: 'noor', confidence: 0.8, verified: true, source: 'review' }],
    peer_merges: [{ from_peer_id: 'telegram-5', to_peer_id: 'emil' }],
    human_prompts: [{ peer_id: 'honcho-noor', question: 'Is this Noor?', suggested_aliases: ['noor'] }],
  }),
  migration('both parts', inner({ promote_fact_ids: ['h1'], retract_fact_ids: ['h2'] }, ['Likes 茶'])),
]
  .flatMap(dryAndApplied)
  .concat(
    [consolidation, reflection, candidateReview, peerReview].map((patch) => patch('nothing in it', {})),
    peerReview('no alias kept', {
      peer_merges: [{ from_peer_id: 'honcho-noor', to_peer_id: 'noor', keep_source_alias: false }],
    }),
  );

const invalid = { differs: { 'Invalid patch': [REFUSED], Wording: ['json.validation.errors: reworded'] } };

export const INVALID_PATCHES: Step[] = [
  consolidation('an unknown fact', { card_replace: ['Gone'], promote_fact_ids: ['nothing'] }, invalid),
  reflection(
    'evidence from another session',
    { new_candidate_facts: [{ ...rye, evidence_message_ids: [5] }] },
    invalid,
  ),
  candidateReview('a fact named twice', { promote_fact_ids: ['sure'], retract_fact_ids: ['sure'] }, invalid),
  cardReview('a repeated line', { card_replace: ['Rows', 'rows'] }, invalid),
  peerReview('a verified alias', { alias_moves: [{ alias: 'user', to_peer_id: 'emil' }] }, invalid),
  migration('a blank line', inner({ promote_fact_ids: ['h1'] }, [' ']), invalid),
].flatMap(dryAndApplied);

const stricter = (row: string): Partial<Step> => ({
  differs: { [row]: [REFUSED, 'json.validation.valid: true → false', 'json.validation.errors: 0 → 1'] },
});
const accepted = {
  differs: { 'Accepted patches': ['json.validation.valid: false → true', 'json.validation.errors: 1 → 0'] },
};

export const UNUSUAL_PATCHES: Step[] = [
  dry(consolidation('a misspelt key', { promote_facts_ids: ['sure'] }, stricter('Patch keys'))),
  dry(consolidation('a key of another type', { card_additions: ['Rows'] }, stricter('Patch keys'))),
  dry(consolidation('an unknown peer', { subject_peer_id: 'nobody' }, stricter('Unknown name'))),
  dry(
    consolidation(
      'a fact named twice',
      { promote_fact_ids: ['sure'], retract_fact_ids: ['sure'] },
      stricter('Contradictory patch'),
    ),
  ),
  dry(consolidation('a retracted fact promoted', { promote_fact_ids: ['wrong'] }, stricter('Contradictory patch'))),
  dry(cardReview('no lines', { card_replace: [] }, stricter('Empty card'))),
  dry(
    reflection(
      'a summary that leaves a gap',
      { session_summary: { ...summary, covered_from_message_id: 4 } },
      stricter('Reflection window'),
    ),
  ),
  dry(
    reflection(
      'evidence that a summary covers',
      { new_candidate_facts: [{ ...rye, evidence_message_ids: [1] }] },
      stricter('Reflection window'),
    ),
  ),
  dry(candidateReview('null for a list', { promote_fact_ids: null }, { exits: 1 })),
  dry(candidateReview('an alias for a peer', { subject_peer_id: 'user', promote_fact_ids: ['sure'] }, accepted)),
  dry(migration('a candidate from another source', inner({ promote_fact_ids: ['sure'] }, ['Kilns']), accepted)),
  consolidation(
    'a bad status',
    { card_replace: ['Gone'], new_facts: [{ content: 'x', status: 'bogus' }] },
    { exits: 1, differs: { 'Failure midway': [...cardKept('Gone')] } },
  ),
  consolidation(
    'confidence and evidence',
    { new_facts: [{ content: 'Noor sings', confidence: 0.4, evidence_message_ids: [2] }] },
    {
      differs: {
        'New facts': [
          'facts[new: Noor sings].confidence: 1 → 0.4',
          'facts[new: Noor sings].evidence_json: "[]" → "[2]"',
        ],
      },
    },
  ),
  consolidation(
    'an active fact promoted',
    { promote_fact_ids: ['home'] },
    {
      differs: {
        'Nothing to change': [
          'json.writes.facts_promoted: 1 → 0',
          'facts[home].updated_at: "NOW" → "2024-01-01 00:01:00"',
        ],
      },
    },
  ),
  reflection(
    'a second run',
    { new_candidate_facts: [rye], session_summary: summary },
    {
      after: ['apply-reflection-patch file.json --apply'],
      differs: {
        'Known fact': [
          'json.writes.candidate_facts_added: 1 → 0',
          'json.writes.summaries_added: 1 → 0',
          'facts[new: Noor bakes rye bread] again: stored → absent',
          'summaries[Kilns and a move.] again: stored → absent',
        ],
      },
    },
  ),
  reflection(
    'no summary',
    { new_candidate_facts: [rye] },
    {
      run: 'reflection-maintenance --observer ai --min-messages 3 --json',
      differs: {
        Checkpoint: [
          'json.counts.packets: 2 → 1',
          'json.counts.unreflected_messages: 6 → 3',
          'json.packets: [{group}, {chat}] → [{group}]',
        ],
      },
      after: ['apply-reflection-patch file.json --apply'],
    },
  ),
  reflection(
    "another observer's summary",
    { session_summary: summary },
    {
      run: 'reflection-maintenance --observer emil --min-messages 3 --json',
      differs: {
        Checkpoint: [
          'json.counts.packets: 1 → 2',
          'json.counts.unreflected_messages: 3 → 6',
          'json.packets: [{group}] → [{group}, {chat}]',
        ],
      },
      after: ['apply-reflection-patch file.json --apply'],
    },
  ),
  migration('additions and a new card', inner({ card_additions: ['Likes 茶'] }, ['Teaches ceramics']), {
    differs: {
      'Migration card': ['cards[noor/pip].content_json: "[Teaches ceramics]" → "[Teaches ceramics,Likes 茶]"'],
    },
  }),
  peerReview(
    'a merged peer with a card',
    { peer_merges: [{ from_peer_id: 'honcho-noor', to_peer_id: 'noor' }] },
    {
      store: { cards: [{ ...PAIR, subject_peer_id: 'honcho-noor', items: ['Sings'] }] },
      differs: {
        Merge: [
          `cards[noor/pip].content_json: "[${CARD.join()}]" → "[${CARD.join()},Sings]"`,
          'cards[noor/pip].updated_at: "2024-01-01 00:01:00" → "NOW"',
        ],
      },
    },
  ),
];
