import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { describe, expect, onTestFinished, test } from 'vitest';
import { PATCH_TYPES, type PatchType } from '../../shared/patch-types.ts';
import { conversationSchema } from '../agent/caller.ts';
import { readyAccess } from '../store/connection/access.ts';
import { setSetting } from '../store/tables/settings.ts';
import { Desk, patch } from '../testing/desk.ts';
import { buildMcpServer } from './server.ts';

interface Packet {
  rejected: object[];
}
interface Reply {
  proposal_id: string;
  packet: Packet;
  plan: { packets: [Packet] };
}
type Call = (name: string, args?: object) => Promise<Reply>;

async function connect(desk: Desk): Promise<Call> {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const conversation = conversationSchema.parse({
    platform: 'mcp',
    session_id: 'now',
    agent: 'sage',
    user_peer: 'ada',
  });
  await buildMcpServer(
    readyAccess(() => desk.store),
    conversation,
    'all',
  ).connect(far);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(near);
  onTestFinished(() => client.close());
  return async (name, args = {}) => {
    const { structuredContent } = await client.callTool({ name, arguments: { ...args } });
    expect(structuredContent).toMatchObject({ success: true });
    return structuredContent as Reply;
  };
}

function household(): Desk {
  const desk = new Desk().peer('telegram-7').alias('telegram:7', 'telegram-7');
  desk.say('ada', 'I row on the canal');
  desk.say('sage', 'How nice');
  desk.say('ben', 'I sail');
  desk.say('ada', 'The boat needs paint', { session: 'later' });
  desk.say('sage', 'Blue would suit it', { session: 'later' });
  desk.fact('tea', 'Likes tea');
  desk.fact('twin', 'Likes tea', { status: 'candidate' });
  desk.fact('figs', 'Grows figs', { status: 'candidate', source: 'honcho-api-conclusion' });
  desk.setCard(['Name: Ada', 'Job: nurse']);
  return desk;
}

const summary = { content: 'They talked about rowing.', covered_from_message_id: 1, covered_to_message_id: 3 };
const rowing = { subject_peer_id: 'ada', content: 'Rows on the canal', evidence_message_ids: [1] };

const BODIES: Record<PatchType, Record<string, object>> = {
  consolidation: {
    'a new candidate': { new_facts: [{ ...rowing, subject_peer_id: undefined, status: 'candidate' }] },
    'a retraction': { retract_fact_ids: ['tea'] },
    'a replacement': {
      supersede_fact_ids: ['tea'],
      new_facts: [{ content: 'Likes coffee', evidence_message_ids: [1] }],
    },
  },
  reflection: {
    'a summary': { session_summary: summary },
    'a fact': { new_candidate_facts: [rowing] },
    'a fact about someone who is not in the next session': {
      new_candidate_facts: [{ subject_peer_id: 'ben', content: 'Sails', evidence_message_ids: [3] }],
    },
  },
  'candidate-review': {
    'superseding a duplicate': { supersede_fact_ids: ['twin'] },
    'a promotion': { promote_fact_ids: ['figs'] },
    'a card line': { card_additions: ['Pet: cat'] },
  },
  'card-review': {
    'a rewording': { card_replace: ['Name: Ada', 'Job: spy'] },
    'a removal': { card_replace: ['Name: Ada'] },
    'a new order': { card_replace: ['Job: nurse', 'Name: Ada'] },
  },
  'peer-review': {
    'a merge': { peer_merges: [{ from_peer_id: 'telegram-7', to_peer_id: 'ada' }] },
    'an alias': { alias_moves: [{ alias: 'telegram:7', to_peer_id: 'ben' }] },
  },
  'honcho-migration-review': {
    'a promotion and a card': {
      candidate_patch: patch('candidate-review', { promote_fact_ids: ['figs'] }),
      card_patch: patch('card-review', { card_replace: ['Name: Ada', 'Job: nurse', 'Grows figs'] }),
    },
  },
};

async function nextPacket(call: Call, type: PatchType): Promise<Packet> {
  if (type === 'reflection')
    return (await call('memory_build_reflection_packets', { min_messages: 1 })).plan.packets[0];
  return (await call(`memory_build_${type.replaceAll('-', '_')}_packet`)).packet;
}

const CASES = PATCH_TYPES.flatMap((type) => Object.entries(BODIES[type]).map(([what, body]) => ({ type, what, body })));

describe.each(['strict', 'balanced', 'auto'] as const)('under the %s policy', (policy) => {
  test.each(CASES)(
    '$what, rejected in a $type patch, is explained in the next packet and dropped if resent',
    async ({ type, body }) => {
      const desk = household();
      const call = await connect(desk);
      const send = (): Promise<Reply> =>
        call(`memory_apply_${type.replaceAll('-', '_')}_patch`, { packet: {}, patch: patch(type, body), apply: true });
      setSetting(desk.store, 'review.policy', 'strict');
      const { proposal_id } = await send();
      const before = desk.rows();
      setSetting(desk.store, 'review.policy', policy);
      expect(await send()).toMatchObject({ status: 'pending_review', proposal_id });

      desk.reject(proposal_id, 'That is not so');
      expect((await nextPacket(call, type)).rejected[0]).toMatchObject({ proposal_id, reason: 'That is not so' });
      const again = await send();
      expect(again).toMatchObject({ status: 'nothing_new', message: expect.stringContaining('That is not so') });
      expect([desk.queue(), desk.rows()]).toEqual([[], before]);
    },
  );
});
