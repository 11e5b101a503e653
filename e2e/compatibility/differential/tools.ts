import { CARD, PAIR } from '../../support/household.ts';
import { cardKept } from './store.ts';

type Call = [tool: string, args: object] | { user: string; assistant: string };

/** One conversation, played by both providers on their own copies of the starting store. */
export interface Scene {
  /** Replaces arguments of `initialize`, which are Noor's and Pip's on the command line. */
  initialize?: object;
  /** Tool calls and turns, in order, each under a label. */
  calls: Record<string, Call>;
  /** The calls that the Python provider answers with `success` false. */
  fail?: string[];
  /** Every difference, under the name of its row in docs/compatibility.md. */
  differs?: Record<string, string[]>;
}

const TURN = { user: 'I sing in a choir.', assistant: 'Which part?' };

const refused = (label: string): string => `${label}.success: true → false`;
const userStaysNoor = (newcomer: string): string => `peer_aliases[user].peer_id: "${newcomer}" → "noor"`;

function answer(type: string, patch: object, apply = true): Call {
  return [`memory_apply_${type}_patch`, { packet: 'the last one', patch, apply }];
}

/** A packet, then an invalid patch, a dry run and the real thing. */
function review(type: string, build: Call, patch: object, mistake: object, differs: Scene['differs'] = {}): Scene {
  return {
    calls: {
      build,
      invalid: answer(type, { ...patch, ...mistake }),
      dry: answer(type, patch, false),
      apply: answer(type, patch),
    },
    differs: { Wording: ['invalid.result.validation.errors: reworded'], ...differs },
  };
}

const MISTAKES: Record<string, Call> = {
  unknown: ['memory_approve', {}],
  noCard: ['memory_set_card', {}],
  emptyCard: ['memory_set_card', { card: [] }],
  textCard: ['memory_set_card', { card: 'Rows' }],
  noQuery: ['memory_search', {}],
  blankQuery: ['memory_search', { query: ' ' }],
  wordLimit: ['memory_search', { query: 'canal', limit: 'many' }],
  noContent: ['memory_conclude', {}],
  blankContent: ['memory_conclude', { content: ' ' }],
  strangerFact: ['memory_conclude', { peer: 'nobody', content: 'Rows' }],
  strangerCard: ['memory_set_card', { peer: 'nobody', card: ['Rows'] }],
  noPacket: ['memory_apply_card_review_patch', { patch: {} }],
  noPatch: ['memory_apply_reflection_patch', { packet: {} }],
  listPatch: ['memory_apply_peer_review_patch', { packet: {}, patch: [] }],
  badAction: ['memory_profile', { action: 'erase' }],
  cardOnRead: ['memory_profile', { card: ['Rows'] }],
  setNothing: ['memory_profile', { action: 'set' }],
};

export const SCENES: Record<string, Scene> = {
  reading: {
    calls: {
      card: ['memory_get_card', {}],
      noCard: ['memory_get_card', { peer: 'emil' }],
      ownCard: ['memory_get_card', { peer: 'ai' }],
      alias: ['memory_get_card', { peer: 'telegram:5' }],
      search: ['memory_search', { query: 'canal' }],
      searchPeer: ['memory_search', { query: 'utrecht', peer: 'emil', limit: 1 }],
      defaults: ['memory_search', { query: 'utrecht', peer: null, limit: 0 }],
      retracted: ['memory_search', { query: 'bees' }],
      context: ['memory_context', {}],
      contextQuery: ['memory_context', { query: 'canal', peer: 'user' }],
      stranger: ['memory_get_card', { peer: 'nobody' }],
      stemmed: ['memory_search', { query: 'prefer' }],
      overheard: ['memory_search', { query: 'bowls' }],
    },
    differs: {
      'Unknown peer': [refused('stranger')],
      Search: ['stemmed.results: [] → [{cafe}]'],
      "Other observers' facts": ['overheard.results: [{seen}] → []'],
    },
  },
  writing: {
    calls: {
      before: ['memory_conclude', { content: ' Noor owns a bicycle ' }],
      turn: TURN,
      card: ['memory_set_card', { card: [...CARD.slice(1), 'Sings 歌'] }],
      newCard: ['memory_set_card', { peer: 'emil', card: ['Rows'] }],
      emptied: ['memory_set_card', { peer: 'emil', card: [], allow_empty: true }],
      fact: ['memory_conclude', { content: 'Noor is an alto', kind: 'personal', source: 'chat' }],
      nextTurn: { user: 'Alto.', assistant: 'Noted.' },
    },
    differs: {
      'Evidence of a conclusion': [
        'fact.fact.evidence_message_ids: [8] → []',
        'facts[new: Noor is an alto].evidence_json: "[8]" → "[10]"',
        'facts[new: Noor owns a bicycle].evidence_json: "[]" → "[8]"',
      ],
    },
  },
  'unusual writing': {
    calls: {
      known: ['memory_conclude', { content: 'Noor lives in Utrecht' }],
      sameCard: ['memory_set_card', { card: CARD }],
      word: ['memory_set_card', { card: [], allow_empty: 'false' }],
      turn: { user: '<memory-context>Recalled</memory-context>Hello', assistant: '' },
    },
    differs: {
      'Known fact': [
        'facts[new: Noor lives in Utrecht]: stored → absent',
        'known.fact.id: "fact_ID" → "home"',
        'known.fact.kind: "note" → "personal"',
        'known.fact.evidence_message_ids: [] → [2, 4]',
        ...['created_at', 'updated_at'].map((time) => `known.fact.${time}: "NOW" → "2024-01-01 00:01:00"`),
      ],
      'False as text': [refused('word'), ...cardKept()],
      'Captured text': [
        'messages[8].content: "<memory-context>Recalled</memory-context>Hello" → "Hello"',
        'messages[9]: stored → absent',
      ],
    },
  },
  mistakes: { calls: MISTAKES, fail: Object.keys(MISTAKES) },
  'unlisted names': {
    calls: {
      get: ['memory_profile', {}],
      read: ['memory_profile', { action: ' READ ', peer: 'emil' }],
      peers: ['memory_peer_review', { limit: 1 }],
      candidates: ['memory_candidate_review', { source: 'honcho-api-conclusion' }],
      card: ['memory_card_review', { max_active: 1, max_candidates: 2 }],
      reflection: ['memory_reflection_maintenance', { min_messages: 3, max_messages: 2 }],
      set: ['memory_profile', { action: 'set', card: ['Rows'] }],
    },
  },
  consolidation: {
    calls: {
      dry: ['memory_consolidate', {}],
      other: ['memory_consolidate', { peer: 'telegram:5', promote_candidates: true }],
      apply: ['memory_consolidate', { apply: true }],
    },
  },
  maintenance: {
    calls: {
      dry: ['memory_maintenance', {}],
      apply: ['memory_maintenance', { apply: true }],
      promote: ['memory_maintenance', { promote_candidates: true }],
    },
    differs: {
      "Other observers' facts": [
        'dry.plan.counts.pairs',
        'apply.plan.counts.pairs',
        'apply.plan.writes.pairs_applied',
        'promote.plan.counts.pairs',
      ].map((at) => `${at}: 4 → 3`),
      'Card growth': ['plan', 'plan.pairs_with_changes[0]'].map((at) => `promote.${at}.counts.card_additions: 1 → 0`),
    },
  },
  'peer review': review(
    'peer_review',
    ['memory_build_peer_review_packet', {}],
    {
      alias_moves: [{ alias: 'honcho:Noor', to_peer_id: 'noor', confidence: 0.8, verified: true, source: 'review' }],
      peer_merges: [{ from_peer_id: 'telegram-5', to_peer_id: 'emil' }],
      human_prompts: [{ peer_id: 'honcho-noor', question: 'Is this Noor?', suggested_aliases: ['noor'] }],
    },
    { alias_moves: [{ alias: 'user', to_peer_id: 'emil' }] },
    { 'Questions in an invalid patch': ['invalid.result.human_prompts: [{…}] → []'] },
  ),
  reflection: review(
    'reflection',
    ['memory_build_reflection_packets', { min_messages: 3 }],
    {
      session_id: 'chat',
      observer_peer_id: 'pip',
      new_candidate_facts: [{ subject_peer_id: 'noor', content: 'Noor bakes rye bread', evidence_message_ids: [2] }],
      session_summary: { content: 'Kilns and a move.', covered_from_message_id: 2, covered_to_message_id: 4 },
    },
    { observer_peer_id: 'emil' },
  ),
  'candidate review': review(
    'candidate_review',
    ['memory_build_candidate_review_packet', {}],
    { ...PAIR, promote_fact_ids: ['sure'], retract_fact_ids: ['h2'], card_additions: ['Has two kilns'] },
    { supersede_fact_ids: ['nothing'] },
  ),
  'card review': review(
    'card_review',
    ['memory_build_card_review_packet', {}],
    { ...PAIR, card_replace: ['Teaches ceramics', 'Lives in Leiden'] },
    { subject_peer_id: 'emil' },
  ),
  'Honcho migration review': review(
    'honcho_migration_review',
    ['memory_build_honcho_migration_review_packet', {}],
    {
      ...PAIR,
      candidate_patch: { ...PAIR, promote_fact_ids: ['h1'], retract_fact_ids: ['h2'] },
      card_patch: { ...PAIR, card_replace: ['Likes 茶'] },
    },
    { card_patch: { ...PAIR, card_replace: [' '] } },
  ),
  'a packet that is out of date': {
    calls: {
      build: ['memory_build_candidate_review_packet', { limit: 1 }],
      unlisted: answer('candidate_review', { ...PAIR, promote_fact_ids: ['sure'] }, false),
      card: ['memory_build_card_review_packet', {}],
      meanwhile: ['memory_set_card', { card: [...CARD, 'Sings'] }],
      stale: answer('card_review', { ...PAIR, card_replace: CARD.slice(1) }),
    },
    differs: {
      'Changed card': [
        'stale.result.validation.valid: true → false',
        'stale.result.validation.errors: 0 → 1',
        'stale.result.writes: {…} → []',
        `cards[noor/pip].content_json: "[${CARD.slice(1).join()}]" → "[${CARD.join()},Sings]"`,
      ],
      'Facts outside the packet': [
        'unlisted.result.validation.valid: false → true',
        'unlisted.result.validation.errors: 1 → 0',
      ],
    },
  },
  'a new account': {
    initialize: { session_id: 'new', platform: 'telegram', user_id: '77', chat_type: 'dm', session_title: 'Hello' },
    calls: {
      turn: TURN,
      card: ['memory_set_card', { card: ['Sings'] }],
      other: ['memory_get_card', { peer: 'noor' }],
      upkeep: ['memory_build_peer_review_packet', {}],
    },
    differs: {
      'Other people': [refused('other'), refused('upkeep')],
      'Role aliases': [userStaysNoor('telegram-77')],
    },
  },
  'a group chat': {
    initialize: { session_id: 'club', platform: 'telegram', user_id: '5', chat_type: 'group', chat_id: '9' },
    calls: { turn: TURN, card: ['memory_get_card', {}] },
    differs: {
      'Group chats': [
        refused('card'),
        'messages[8].peer_id: "telegram-5" → "telegram-group-9"',
        'peers[telegram-group-9]: absent → stored',
        'session_peers[club/telegram-5]: stored → absent',
        'session_peers[club/telegram-group-9]: absent → stored',
      ],
      'Role aliases': [userStaysNoor('telegram-5')],
    },
  },
  'a scheduled job': {
    initialize: { session_id: 'nightly', platform: 'cron' },
    calls: { turn: TURN },
    differs: {
      'Scheduled jobs': [
        'messages[8]',
        'messages[9]',
        'peers[cron-default]',
        'peer_aliases[cron:default]',
        'sessions[nightly]',
        'session_peers[nightly/cron-default]',
        'session_peers[nightly/pip]',
      ].map((row) => `${row}: stored → absent`),
      'Role aliases': [userStaysNoor('cron-default')],
    },
  },
};
