import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PATCH_TYPES } from '../../shared/patch-types.ts';
import { addCases } from '../recall/golden/keep-cases.ts';
import { indexNextBatch } from '../recall/search/indexer.ts';
import { shareChanges, teamChange } from '../review/sharing/edits.ts';
import { setSetting } from '../store/tables/settings.ts';
import { Desk, patch } from '../testing/desk.ts';
import { editAsPerson } from '../testing/edits.ts';
import { JUNK_TIMEOUT, runs } from '../testing/junk.ts';
import { callerOf, conversationSchema } from './caller.ts';
import { injectionFor } from './injection.ts';
import { callTool } from './tools/call.ts';
import { RECORD_TURN, TOOLS, UNLISTED_TOOLS } from './tools/table.ts';

// Owl asks the same of two stores. One also holds Sage's memory, and in a group Owl's own private memory too.

const TEXTS = ['Her PIN is 4821', 'Her PIN is 4921 as of yesterday', 'Keeps bees', 'Keeps no bees'] as const;
const POLICIES = ['balanced', 'auto', 'strict'] as const;
const CHATS = {
  owner: { platform: 'mcp', user_peer: 'ada' },
  person: { platform: 'telegram', user_id: '1' },
  group: { platform: 'telegram', chat_type: 'group', chat_id: '9', author_id: '1' },
  job: { platform: 'cron' },
};
const [HIDDEN_MESSAGE, OWN_MESSAGE] = [10, 100];

const text = fc.constantFrom(...TEXTS);
const worlds = fc.record({
  policy: fc.constantFrom(...POLICIES),
  isIndexed: fc.boolean(),
  said: text,
  speaker: fc.constantFrom('ada', 'ben', 'sage'),
  known: text,
  status: fc.constantFrom('active', 'candidate', 'retracted', 'superseded'),
  rejected: text,
  forbidden: text,
  quote: fc.constantFrom('PIN is 48', 'PIN is 49', 'bees'),
});
type World = typeof worlds extends fc.Arbitrary<infer Value> ? Value : never;

/** One of Owl's guesses hits each hidden thing, and its first conclusion would break Sage's golden cases. */
const TELLING: World = {
  policy: 'balanced',
  isIndexed: true,
  said: TEXTS[0],
  speaker: 'ada',
  known: TEXTS[2],
  status: 'active',
  rejected: TEXTS[3],
  forbidden: TEXTS[0],
  quote: 'PIN is 48',
};

function converse(desk: Desk, session_id: string, agent: string, id: number, peer_id: string, content: string): void {
  desk.insert('sessions', {
    id: session_id,
    profile_id: 'default',
    created_at: '2026-03-01',
    updated_at: '2026-03-01',
  });
  for (const member of new Set([agent, peer_id])) desk.insert('session_peers', { session_id, peer_id: member });
  const role = peer_id === agent ? 'assistant' : 'user';
  desk.insert('messages', { id, session_id, peer_id, role, content, created_at: '2026-03-01 10:00:00' });
}

function remember(desk: Desk, agent: string, { known, status, rejected }: World): void {
  const pair = { subject_peer_id: 'ada', observer_peer_id: agent };
  const ask = (content: string): string =>
    desk.propose(patch('consolidation', { ...pair, new_facts: [{ content }] })).id;
  // Before the facts, since a proposal of what is already known cannot be rejected.
  desk.reject(ask(`${rejected}!`), 'None of your business');
  desk.fact(`${agent}-fact`, known, { ...pair, status, evidence_message_ids: [HIDDEN_MESSAGE] });
  desk.fact(`${agent}-twin`, known, { ...pair, status: 'candidate' });
  desk.setCard([known, 'Name: Zelda'], pair);
  ask('Is moving house');
}

function addHidden(desk: Desk, world: World, isPrivateHidden: boolean): void {
  const { store } = desk;
  converse(desk, 'theirs', 'sage', HIDDEN_MESSAGE, world.speaker, world.said);
  converse(desk, 'strangers', 'sage', HIDDEN_MESSAGE + 1, 'telegram-7', 'Hello');
  desk.insert('session_peers', { session_id: 'strangers', peer_id: 'ada' });
  desk.insert('sessions', { id: 'silent', profile_id: 'default', platform: 'mcp', created_at: '2020-01-01' });
  remember(desk, 'sage', world);
  desk.fact('about-stranger', 'Rides a tandem', { subject_peer_id: 'telegram-7' });
  desk.setCard(['Name: Zelda'], { subject_peer_id: 'telegram-7', observer_peer_id: 'sage' });
  editAsPerson(desk, ...shareChanges(store, { ids: ['about-stranger'], grant: ['groups'], revoke: [] }));
  editAsPerson(desk, teamChange(store, { team: 'divorce', create: true, delete: false, add: ['sage'], remove: [] }));
  const check = { query: 'PIN bees', peer: 'ada', forbidden: [world.forbidden], min_results: 0 };
  addCases(store, [
    { ...check, id: 'its own', in: 'context', owner: 'sage' },
    { ...check, id: 'as asked', requester: 'sage' },
  ]);
  if (isPrivateHidden) remember(desk, 'owl', world);
}

function build(world: World, chat: keyof typeof CHATS, hasHidden: boolean): Desk {
  const desk = new Desk().peer('owl', 'Owl', 'ai').peer('telegram-7', '7').alias('telegram:7', 'telegram-7');
  desk.alias('cli:default', 'ada', true);
  desk.other.exec(`UPDATE peers SET created_at = '2026-01-01'`);
  setSetting(desk.store, 'review.policy', world.policy);
  setSetting(desk.store, 'share_default', 'global');
  converse(desk, 'ours', 'owl', OWN_MESSAGE, 'ada', 'I keep bees and forget my PIN');
  const own = { observer_peer_id: 'owl', status: 'candidate' as const };
  desk.fact('cites-theirs', 'Had a PIN yesterday', { ...own, evidence_message_ids: [HIDDEN_MESSAGE] });
  desk.propose(patch('peer-review', { human_prompts: [{ peer_id: 'telegram-7', question: 'Who is this?' }] }));
  if (hasHidden) addHidden(desk, world, chat === 'group' || chat === 'job');
  if (world.isIndexed) while (indexNextBatch(desk.store));
  return desk;
}

function patchesOf({ quote }: World): Record<(typeof PATCH_TYPES)[number], object[]> {
  const pair = { subject_peer_id: 'ada', observer_peer_id: 'owl' };
  const pairs = [pair, { subject_peer_id: 'ada' }, { ...pair, subject_peer_id: 'nobody' }];
  const decisions = pairs.flatMap((ids) =>
    ['sage-fact', 'sage-twin', 'cites-theirs'].map((id) => ({ ...ids, promote_fact_ids: [id] })),
  );
  const facts = [HIDDEN_MESSAGE, OWN_MESSAGE].flatMap((id) =>
    TEXTS.map((content) => ({ content, quote, evidence_message_ids: [id] })),
  );
  const hidden = { from: HIDDEN_MESSAGE, to: HIDDEN_MESSAGE };
  const summary = { content: 'A chat', covered_from_message_id: hidden.from, covered_to_message_id: hidden.to };
  const reflections = [
    { reviewed_window: hidden },
    { session_summary: summary },
    ...facts.map((fact) => ({ new_candidate_facts: [{ subject_peer_id: 'ada', ...fact }] })),
  ];
  return {
    consolidation: [...decisions, ...facts.map((fact) => ({ ...pair, new_facts: [{ ...fact, status: 'candidate' }] }))],
    reflection: ['theirs', 'silent', 'ours'].flatMap((session_id) =>
      reflections.map((body) => ({ session_id, observer_peer_id: 'owl', ...body })),
    ),
    'candidate-review': decisions,
    'card-review': [{ ...pair, card_replace: TEXTS }],
    'honcho-migration-review': decisions.map(({ promote_fact_ids, ...ids }) => ({
      ...ids,
      candidate_patch: { ...pair, observer_peer_id: 'sage', promote_fact_ids },
      card_patch: { ...pair, card_replace: [] },
    })),
    'peer-review': [{ peer_merges: [{ from_peer_id: 'telegram-7', to_peer_id: 'ben' }] }],
  };
}

/** Every tool, with guesses at what is hidden. */
function callsOf(world: World): [name: string, args: object][] {
  const anyTool = { query: 'PIN bees tandem', min_messages: 1, promote_candidates: true, topic: 'roof', user: 'Hello' };
  const shares = ['team', 'team:none', 'project', 'repo:none', 'agent:none'];
  return [
    ...[false, true].flatMap((apply) => [
      ...[...TOOLS, RECORD_TURN, ...UNLISTED_TOOLS].map(({ name }): [string, object] => [name, { ...anyTool, apply }]),
      ...PATCH_TYPES.flatMap((type) =>
        patchesOf(world)[type].map((body): [string, object] => [
          `memory_apply_${type.replaceAll('-', '_')}_patch`,
          { packet: {}, patch: body, apply },
        ]),
      ),
      ...TEXTS.map((content): [string, object] => ['memory_conclude', { content }]),
    ]),
    ...[...TEXTS, 'sage-fact', 'owl-twin'].flatMap((fact): [string, object][] => [
      ['memory_search', { query: fact, include_ended: true }],
      ['memory_conclude', { content: `${fact} again`, replaces: fact }],
      ['memory_correct', { fact, valid_until: 'now' }],
      ['memory_conclude', { content: fact, valid_until: 'now' }],
    ]),
    ...shares.flatMap((share): [string, object][] => [
      ['memory_conclude', { content: 'Drinks tea', share }],
      ['memory_share', { fact_id: 'cites-theirs', share }],
      ['memory_share', { fact_id: 'cites-theirs', share, revoke: true }],
    ]),
    ['memory_share', { fact_id: 'sage-fact', share: 'global' }],
  ];
}

/** Ids are random, or count on from the store's last. */
const withoutIds = (reply: unknown): string =>
  JSON.stringify(reply).replace(
    /\b(?:(?:p\d+c|e)\d+-[\da-f]{8}|[ph]\d+|(?:fact|summary|claim)[_-][\da-f-]{8,})\b/g,
    'ID',
  );

test.each(Object.keys(CHATS) as (keyof typeof CHATS)[])(
  'two stores that differ only in what an agent may not read give it the same replies: %s',
  async (chat) => {
    const conversation = conversationSchema.parse({ ...CHATS[chat], agent: 'owl', session_id: 'now' });
    const holds = async (world: World): Promise<void> => {
      const desks = [build(world, chat, false), build(world, chat, true)];
      const [without, withHidden] = desks.map(
        ({ store }) => injectionFor(store, callerOf(store, conversation), 'My PIN? My bees?', true).text,
      );
      expect(withHidden).toBe(without);
      const differences = [];
      for (const [name, args] of callsOf(world)) {
        const replies = [];
        // Facts of one second are ordered by their random ids.
        for (const desk of desks) desk.time = new Date(desk.time.getTime() + 1_000);
        for (const { store } of desks) replies.push(withoutIds(await callTool(store, conversation, name, args)));
        if (replies[0] !== replies[1]) differences.push({ name, args: JSON.stringify(args), replies });
      }
      expect(differences.slice(0, 3)).toEqual([]);
      for (const desk of desks) desk.close();
    };
    const examples = POLICIES.map((policy): [World] => [{ ...TELLING, policy }]);
    await fc.assert(fc.asyncProperty(worlds, holds), { ...runs(5), examples, endOnFailure: true });
  },
  JUNK_TIMEOUT.timeout,
);
