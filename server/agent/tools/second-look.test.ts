import { expect, test } from 'vitest';
import type { SecondLookPacket } from '../../../shared/schemas/second-look.ts';
import { secondLookPacket } from '../../patches/second-look/packet.ts';
import { readyAccess } from '../../store/connection/access.ts';
import { setSetting } from '../../store/tables/settings.ts';
import { Desk, patch } from '../../testing/desk.ts';
import { callerOf, conversationSchema } from '../caller.ts';
import { captureTurn } from '../turns.ts';
import type { ToolResult } from './call.ts';
import { callToolWhenReady } from './call-when-ready.ts';

class Agent {
  readonly conversation;

  constructor(
    readonly desk: Desk,
    fields: object = {},
  ) {
    this.conversation = conversationSchema.parse({ session_id: 'night', agent: 'sage', user_peer: 'ada', ...fields });
  }

  call(name: string, args: object = {}): Promise<ToolResult> {
    return callToolWhenReady(
      readyAccess(() => this.desk.store),
      this.conversation,
      { name, args },
      Date.now() + 5_000,
    );
  }

  async items(): Promise<SecondLookPacket['items']> {
    return ((await this.call('memory_build_second_look_packet')).packet as SecondLookPacket).items;
  }

  /** Gives every fact that the operator is offered one verdict. */
  judgeAll(verdict: string, apply = true): Promise<ToolResult> {
    const verdicts = secondLookPacket(this.desk.store, {}, {}).items.map(({ id }) => ({ id, verdict }));
    return this.call('memory_apply_second_look_patch', { patch: { verdicts }, apply });
  }
}

function propose(desk: Desk, content: string, cited: number, observer_peer_id = 'sage'): void {
  desk.propose(patch('consolidation', { observer_peer_id, new_facts: [{ content, evidence_message_ids: [cited] }] }));
}

test("an agent neither sees nor judges another agent's facts", async () => {
  const desk = new Desk().peer('owl', 'Owl', 'ai');
  desk.fact('owls', 'Ada rows in secret', { observer_peer_id: 'owl' });
  desk.say('owl', 'Tell me', { session: 'private' });
  propose(desk, 'Ada takes lithium', desk.say('ada', 'I take lithium', { session: 'private' }), 'owl');
  desk.say('sage', 'Hello');
  propose(desk, 'Ada rows', desk.say('ada', 'I row'));
  const sage = new Agent(desk);
  expect(await sage.items()).toMatchObject([{ content: 'Ada rows', related: [] }]);
  expect(await sage.judgeAll('unsupported', false)).toMatchObject({ status: 'dry_run' });
  expect(await sage.judgeAll('unsupported')).toMatchObject({
    status: 'applied',
    result: { dropped: [{ index: 0 }], kept: [{}] },
  });
  expect(await new Agent(desk, { agent: 'owl' }).items()).toMatchObject([{ content: 'Ada takes lithium' }]);
});

test('a fact is left out once the agent may no longer read its message', async () => {
  const desk = new Desk().peer('owl', 'Owl', 'ai');
  propose(desk, 'Ada rows', desk.say('ada', 'I row to the clinic'));
  desk.say('owl', 'I see');
  const sage = new Agent(desk);
  expect(await sage.items()).toEqual([]);
  expect(await sage.judgeAll('ok')).toMatchObject({ status: 'nothing_new' });
});

test('a group chat gets no packet', async () => {
  const group = new Agent(new Desk(), { platform: 'telegram', chat_type: 'group', chat_id: '9' });
  expect(await group.call('memory_build_second_look_packet')).toMatchObject({ success: false });
});

test("another agent's claim holds back a fact whose messages it covers, and a related fact", async () => {
  const desk = new Desk();
  desk.fact('guard', 'Ada wrote the risk guard');
  propose(desk, 'Ada works late', desk.say('ada', 'I work late on the risk guard', { session: 'work' }));
  propose(desk, 'Ada rows', desk.say('ada', 'I row'));
  const rival = new Agent(desk, { agent: 'owl', session_id: 'other' });
  await rival.call('memory_claim', { topic: 'risk guard' });
  expect(await new Agent(desk).items()).toMatchObject([{ content: 'Ada rows', related: [] }]);
  await rival.call('memory_release');
  expect(await new Agent(desk).items()).toHaveLength(2);
});

test.each(['strict', 'balanced'] as const)(
  'under %s, a conclusion is judged by its turn, and not by its author',
  async (policy) => {
    const desk = new Desk();
    setSetting(desk.store, 'review.policy', policy);
    const [author, night] = [new Agent(desk, { session_id: 'day' }), new Agent(desk)];
    await author.call('memory_conclude', { content: 'Ada takes 75 mg' });
    expect(await author.items()).toEqual([]);
    expect(await author.judgeAll('ok')).toMatchObject({ status: 'nothing_new' });
    expect(await night.items()).toMatchObject([{ turns: [] }]);
    expect(await night.judgeAll('unsupported')).toMatchObject({ status: 'nothing_new' });
    expect(await night.judgeAll('ok')).toMatchObject({ status: 'applied' });

    captureTurn(desk.store, callerOf(desk.store, author.conversation), { user: 'I take 50 mg', assistant: 'Noted' });
    expect(await night.items()).toMatchObject([{ turns: [{ content: 'I take 50 mg', cited: true }, {}] }]);
    expect(await night.judgeAll('unsupported')).toMatchObject({ status: 'applied' });
  },
);

test("an MCP connection is offered its own facts, since its client's subagents share it", async () => {
  const client = new Agent(new Desk(), { platform: 'mcp' });
  await client.call('memory_conclude', { content: 'Ada rows' });
  expect(await client.items()).toHaveLength(1);
});
