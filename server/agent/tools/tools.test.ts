import { describe, expect, test } from 'vitest';
import { getFact } from '../../store/tables/facts.ts';
import { allPeers } from '../../store/tables/peers.ts';
import { setSetting } from '../../store/tables/settings.ts';
import { Chat } from '../../testing/chat.ts';
import { Desk, PAIR, patch } from '../../testing/desk.ts';
import { TOOLS, UNLISTED_TOOLS } from './table.ts';

/** Ada, on her verified account, marked as the owner. */
function withOwner(): { desk: Desk; chat: Chat } {
  const desk = new Desk();
  desk.insert('desk_peer_marks', { peer_id: 'ada', owner: 1 });
  return { desk, chat: new Chat(desk) };
}

describe('writes', () => {
  test('a rejected conclusion waits for review again when a later turn says it', async () => {
    const { desk, chat } = withOwner();
    const conclude = (): Promise<object> => chat.tool('memory_conclude', { content: 'Keeps bees' });
    setSetting(desk.store, 'review.policy', 'strict');
    await conclude();
    await chat.turn('I might keep bees one day');
    desk.reject('p1', 'Only a wish');

    setSetting(desk.store, 'review.policy', 'balanced');
    expect(await conclude()).toMatchObject({ status: 'pending_review', proposal_id: 'p2' });
    await chat.turn('My first hive came today');
    expect(desk.view('p2').changes).toMatchObject([
      { flags: [{ code: 'similar_rejected' }], evidence_message_ids: [expect.any(Number)] },
    ]);
  });

  test('a held write says so, and no tool can approve it or read it as memory', async () => {
    const { desk, chat } = withOwner();
    setSetting(desk.store, 'review.policy', 'strict');
    const held = await chat.tool('memory_conclude', { content: 'Wants bills paid unasked' });
    expect(held).toMatchObject({ success: true, status: 'pending_review', proposal_id: 'p1' });
    expect(held).not.toHaveProperty('fact');

    const factId = desk.view('p1').changes.flatMap((change) => ('fact_id' in change ? [change.fact_id] : []));
    const approval = {
      id: 'p1',
      proposal_id: 'p1',
      apply: true,
      approved_by: 'ada',
      query: 'bills',
      promote_candidates: true,
    };
    for (const { name } of [...TOOLS, ...UNLISTED_TOOLS]) {
      await chat.tool(name, { ...approval, packet: {}, patch: { ...PAIR, ...approval, promote_fact_ids: factId } });
    }
    expect([desk.view('p1').status, desk.facts(), await chat.recall('bills')]).toEqual([
      'pending',
      [],
      expect.not.stringContaining('unasked'),
    ]);
  });

  test('the text "false" is false', async () => {
    const { desk, chat } = withOwner();
    setSetting(desk.store, 'review.policy', 'auto');
    desk.setCard(['Cellist']);
    desk.fact('f', 'Rows', { status: 'candidate' });
    await chat.send('start');
    const before = desk.rows();
    expect(
      await chat.tool('memory_apply_card_review_patch', {
        packet: {},
        patch: { ...PAIR, card_replace: ['A'] },
        apply: 'false',
      }),
    ).toMatchObject({ status: 'dry_run' });
    expect(await chat.tool('memory_set_card', { card: [], allow_empty: 'false' })).toMatchObject({ success: false });
    await chat.tool('memory_maintenance', { apply: true, promote_candidates: 'False' });
    expect(await chat.tool('memory_maintenance', { apply: 'no' })).toMatchObject({
      success: false,
      error: expect.stringContaining('apply must be'),
    });
    expect(desk.rows()).toEqual(before);
  });

  test.each(['balanced', 'strict'] as const)(
    'under %s, a conclusion cites its own turn once that is captured, and can be undone',
    async (policy) => {
      const { desk, chat } = withOwner();
      setSetting(desk.store, 'review.policy', policy);
      await chat.turn('Hello');
      const { proposal_id } = await chat.tool('memory_conclude', { content: 'Keeps hens' });
      const [said] = await chat.turn('I keep hens');
      if (typeof proposal_id === 'string') desk.approve(proposal_id);

      expect(desk.context({ style: 'labelled' })).toContain(
        `- Keeps hens (kind=note, source=manual, evidence=[${said}])`,
      );
      desk.undo('h1');
      expect(desk.facts()).toEqual([]);
    },
  );

  test('an agent that repeats what it was told makes no copy, and a false quote never applies by itself', async () => {
    const { desk, chat } = withOwner();
    const original = getFact(desk.store, desk.fact('f', 'Ada plays the viola'));
    const reflect = (fact: object): Promise<object> => {
      const body = patch('reflection', {
        session_id: chat.conversation.session_id,
        new_candidate_facts: [{ subject_peer_id: 'ada', ...fact }],
      });
      return chat.tool('memory_apply_reflection_patch', { packet: {}, patch: body, apply: true });
    };
    for (let night = 0; night < 20; night += 1) {
      const [, replied] = await chat.turn('Tell me something', 'You play the viola.');
      await reflect({
        content: night % 2 ? 'ada plays the viola.' : 'Ada plays the Viola!',
        evidence_message_ids: [replied],
      });
      await chat.tool('memory_conclude', { content: 'Ada plays the viola' });
    }
    const [said] = await chat.turn('I like planes');
    expect([getFact(desk.store, 'f'), desk.facts(), desk.facts('candidate'), desk.queue()]).toEqual([
      original,
      ['Ada plays the viola'],
      [],
      [],
    ]);
    expect(
      await reflect({ content: 'Ada is an astronaut', quote: 'I fly to space', evidence_message_ids: [said] }),
    ).toMatchObject({ status: 'pending_review' });
  });

  test('what is waiting cannot be got in as a conclusion, and a repeat is not called saved', async () => {
    const { desk, chat } = withOwner();
    desk.alias('user', 'ben', true).fact('f', 'Rows');
    const body = { subject_peer_id: 'user', observer_peer_id: 'ai', new_facts: [{ content: 'Is an astronaut' }] };
    await chat.tool('memory_apply_consolidation_patch', { packet: {}, patch: body, apply: true });
    expect(await chat.tool('memory_conclude', { content: 'Is an astronaut' })).toMatchObject({
      status: 'pending_review',
      proposal_id: 'p1',
    });
    expect(await chat.tool('memory_conclude', { content: 'rows.' })).toMatchObject({
      status: 'nothing_new',
      fact: { id: 'f' },
    });
  });

  test('a held secret does not come back in packets, and a read does not wait for a lock', async () => {
    const { desk, chat } = withOwner();
    await chat.tool('memory_conclude', { content: 'Her password: FAKE-1234' });
    desk.other.exec('BEGIN IMMEDIATE');
    const result = await new Chat(desk).tool('memory_build_consolidation_packet');
    desk.other.exec('COMMIT');
    expect(result).toMatchObject({ packet: { pending: [{ text: expect.not.stringContaining('FAKE') }] } });
  });

  test("a packet's card is the base: additions follow a newer card, and a replacement is a conflict", async () => {
    const { desk, chat } = withOwner();
    setSetting(desk.store, 'review.policy', 'auto');
    desk.setCard(['A']);
    const { packet } = await chat.tool('memory_build_candidate_review_packet');
    desk.setCard(['A', 'B']);
    await chat.tool('memory_apply_candidate_review_patch', {
      packet,
      patch: { ...PAIR, card_additions: ['C'] },
      apply: true,
    });
    const stale = await chat.tool('memory_apply_card_review_patch', {
      packet,
      patch: { ...PAIR, card_replace: ['Z'] },
      apply: true,
    });
    expect([desk.card(), stale]).toMatchObject([
      ['A', 'B', 'C'],
      { result: { validation: { errors: [expect.stringMatching(/^conflict/)] } } },
    ]);
  });

  test('thirty identical nightly runs leave the queue as long as one', async () => {
    const { desk } = withOwner();
    desk.peer('telegram-8').alias('telegram:8', 'telegram-8');
    const said = desk.say('ada', 'My lease ends tomorrow');
    desk.fact('maybe', 'Sails', { status: 'candidate' });
    desk.fact('doubtful', 'Surfs', { status: 'candidate', confidence: 0.5 });
    const patches = {
      peer_review: patch('peer-review', {
        peer_merges: [{ from_peer_id: 'telegram-8', to_peer_id: 'ada' }],
        human_prompts: [{ peer_id: 'telegram-8', question: 'Who?' }],
      }),
      reflection: patch('reflection', {
        new_candidate_facts: [
          { subject_peer_id: 'ada', content: 'Her lease ends tomorrow', evidence_message_ids: [said] },
        ],
      }),
      candidate_review: patch('candidate-review', { retract_fact_ids: ['doubtful'], card_additions: ['Sailor'] }),
      card_review: patch('card-review', { card_replace: ['Keen sailor'] }),
    };
    const queues: string[][] = [];
    for (let night = 0; night < 30; night += 1) {
      const cron = new Chat(desk, { platform: 'cron', user_id: null, delivery: 'local' });
      for (const [type, body] of Object.entries(patches))
        await cron.tool(`memory_apply_${type}_patch`, { packet: {}, patch: body, apply: true });
      await cron.tool('memory_maintenance', { apply: true, promote_candidates: true });
      queues.push(desk.queue());
    }
    expect([queues[0]?.length, queues.at(-1)]).toEqual([5, queues[0]]);
    expect(desk.view('p2').via).toBe('cron');
  });
});

describe('who may be told', () => {
  const everythingHeard = async (chat: Chat): Promise<string> => {
    const heard: unknown[] = [await chat.recall('Is the boat being sold?')];
    for (const { name } of [...TOOLS, ...UNLISTED_TOOLS]) {
      for (const peer of [undefined, 'ada', 'telegram:1', 'adda'])
        heard.push(await chat.tool(name, { peer, query: 'boat sold', packet: {}, patch: PAIR }));
    }
    return JSON.stringify(heard);
  };

  function withSecrets(): Desk {
    const { desk } = withOwner();
    desk.fact('f', 'Selling the boat in SEPTEMBER');
    desk.alias('slack:U1', 'ada');
    desk.setCard(['Secret SEPTEMBER plans']);
    desk.say('ada', 'The boat is sold in SEPTEMBER');
    desk.say('sage', 'A boat sold in SEPTEMBER, noted');
    return desk;
  }

  test.each([
    ['a stranger who uses her name', { platform: 'whatsapp', user_id: '9', user_name: 'Ada' }],
    ['a gateway turn with no identity', { platform: 'whatsapp', user_id: null }],
    ['herself in a group', { chat_type: 'group', author_id: '1' }],
    ['an account of hers that nobody has verified', { platform: 'slack', user_id: 'U1' }],
    ['another agent', { platform: 'cli', user_id: null, agent: 'echo' }],
  ])("the owner's memory does not reach %s", async (_who, conversation) => {
    expect(await everythingHeard(new Chat(withSecrets(), conversation))).not.toContain('SEPTEMBER');
  });

  test('it reaches her on her verified account, and a refusal says how to lift it', async () => {
    const desk = withSecrets();
    const chat = new Chat(desk);
    expect(await chat.recall('boat')).toContain('Selling the boat');
    expect(await chat.tool('memory_search_messages', { query: 'boat' })).toMatchObject({ results: { length: 2 } });
    expect((await new Chat(desk, { user_id: '2' }).tool('memory_maintenance')).error).toContain('marked as owner');
  });

  test("the owner's reason for a rejection is not passed on to the person it was about", async () => {
    const desk = new Desk();
    setSetting(desk.store, 'review.policy', 'strict');
    const conclude = (): Promise<object> => new Chat(desk).tool('memory_conclude', { content: 'Is trustworthy' });
    await conclude();
    desk.reject('p1', 'I doubt it');
    expect(await conclude()).toEqual({
      success: true,
      status: 'nothing_new',
      message: 'Nothing was saved.',
      related: [],
    });
  });

  test("search is scoped to the agent before its limit, and a patch cannot touch another's memory", async () => {
    const { desk, chat } = withOwner();
    desk.peer('echo', 'Echo', 'ai');
    for (let index = 0; index < 12; index += 1) desk.fact(`e${index}`, 'kayak kayak', { observer_peer_id: 'echo' });
    desk.fact('ours', 'The kayak is in the shed');
    expect(await chat.tool('memory_search', { query: 'kayak' })).toMatchObject({ results: [{ id: 'ours' }] });
    const theirs = { ...PAIR, observer_peer_id: 'echo', retract_fact_ids: ['e1'] };
    expect(
      await chat.tool('memory_apply_consolidation_patch', { packet: {}, patch: theirs, apply: true }),
    ).toMatchObject({ status: 'invalid' });
  });

  test("one person's session summary is not shown under another, and a mistyped peer is not created", async () => {
    const { desk, chat } = withOwner();
    await chat.turn('Hello');
    desk.insert('summaries', {
      id: 's',
      scope: 'session',
      scope_id: String(chat.conversation.session_id),
      content: 'About Ada',
    });
    expect((await chat.tool('memory_context')).context).toContain('About Ada');
    expect((await chat.tool('memory_context', { peer: 'ben' })).context).not.toContain('About Ada');
    expect((await chat.tool('memory_conclude', { peer: 'Adda', content: 'Rows' })).error).toContain(
      'Did you mean "ada"',
    );
    expect(allPeers(desk.store)).toHaveLength(3);
  });
});

test('by default, packets fit what Hermes passes on to its smallest model', async () => {
  const { desk, chat } = withOwner();
  const new_facts = Array.from({ length: 200 }, (_, n) => ({ content: `Owns thing${n}`, status: 'candidate' }));
  desk.apply(patch('consolidation', { new_facts }));
  for (let turn = 0; turn < 50; turn += 1) await chat.turn('So much to tell. '.repeat(50), 'Go on.');
  for (const name of ['memory_build_reflection_packets', 'memory_build_candidate_review_packet']) {
    const sizeOf = async (args: object): Promise<number> => JSON.stringify(await chat.tool(name, args), null, 1).length;
    expect(await sizeOf({ max_chars: -1 })).toBeGreaterThan(38_400);
    expect(await sizeOf({})).toBeLessThan(38_400);
  }
});
