import { describe, expect, onTestFinished, test } from 'vitest';
import { viewFact } from '../../browse/facts.ts';
import { endpointOf } from '../../models/embeddings.ts';
import { embedAll } from '../../recall/meaning/embedder.ts';
import { queueEmbedding } from '../../review/proposals/embedding.ts';
import { changeSettings } from '../../review/settings.ts';
import { Desk, patch } from '../../testing/desk.ts';
import { startEmbeddingsServer } from '../../testing/embeddings-server.ts';
import { erase, filesWith } from '../../testing/forgetting.ts';
import { realModelFolder } from '../../testing/real-model.ts';
import { conversationSchema } from '../caller.ts';
import { callTool, type ToolResult } from './call.ts';

function agentAt(desk: Desk, platform = 'cli') {
  const conversation = conversationSchema.parse({ session_id: 'talk', agent: 'sage', user_peer: 'ada', platform });
  const call = (name: string, args: object): Promise<ToolResult> => callTool(desk.store, conversation, name, args);
  return {
    call,
    conclude: (content: string) => call('memory_conclude', { content }),
    record: (user: string) => call('memory_record_turn', { user, assistant: 'Noted.' }),
  };
}

const idOf = ({ fact }: ToolResult): string => (fact as { id: string }).id;

async function embeddedBy(desk: Desk, url: string, model: string): Promise<void> {
  changeSettings(desk.store, { 'embeddings.url': url, 'embeddings.model': model });
  await embedAll(desk.store, endpointOf(desk.store)!);
}

describe('a conclusion', () => {
  test('that corrects a fact applies at once, and the end of the old one waits', async () => {
    const desk = new Desk();
    desk.fact('old', 'Ada lives in Leeds');
    expect(await agentAt(desk).conclude('Ada lives in Oslo')).toMatchObject({
      status: 'applied',
      seems_to_replace: [{ id: 'old', content: 'Ada lives in Leeds' }],
    });
    expect(desk.facts()).toEqual(['Ada lives in Leeds', 'Ada lives in Oslo']);
    expect(desk.view('p1')).toMatchObject({
      changes: [
        {
          op: 'set_fact_status',
          fact_id: 'old',
          status: 'superseded',
          flags: [{ code: 'seems_outdated', message: expect.stringContaining('Ada lives in Oslo') as string }],
        },
      ],
    });
    desk.approve('p1');
    expect(desk.facts()).toEqual(['Ada lives in Oslo']);
  });

  test('that is undone no longer asks for the end of the fact that it corrected', async () => {
    const desk = new Desk();
    desk.fact('old', 'Ada lives in Leeds');
    const { history_id } = await agentAt(desk).conclude('Ada lives in Oslo');
    const undone = desk.undo(String(history_id));
    expect([desk.queue(), desk.facts()]).toEqual([[], ['Ada lives in Leeds']]);
    desk.undo(undone.id);
    expect(desk.queue()).toEqual(['p1']);
  });

  test('that its turn does not support says so beside the end of the old fact', async () => {
    const desk = new Desk();
    const agent = agentAt(desk);
    desk.fact('old', 'Ada lives in Leeds');
    await agent.conclude('Ada lives in York');
    await agent.record('My sister lives in York now');
    expect(desk.view('p1').changes).toMatchObject([
      {
        flags: [{ message: expect.stringContaining('someone else') as string }],
        evidence: [{ message: { content: 'My sister lives in York now' } }],
      },
    ]);
  });

  test.each([
    ['strict', ['Ada lives in Leeds'], ['p1']],
    ['auto', ['Ada lives in Leeds', 'Ada lives in Oslo'], []],
  ])('that corrects a fact is not split under %s', async (policy, facts, queue) => {
    const desk = new Desk();
    changeSettings(desk.store, { 'review.policy': policy });
    desk.fact('old', 'Ada lives in Leeds');
    await agentAt(desk).conclude('Ada lives in Oslo');
    expect([desk.facts(), desk.queue()]).toEqual([facts, queue]);
  });

  test('that corrects a fact waits if it has another flag too', async () => {
    const desk = new Desk();
    desk.fact('old', 'Ada lives in Leeds');
    expect((await agentAt(desk).conclude('Ada lives in Oslo from tomorrow')).status).toBe('pending_review');
  });

  test('that repeats a fact waits, and the agent is shown that fact', async () => {
    const desk = new Desk();
    desk.fact('tea', 'Ada drinks green tea');
    expect(await agentAt(desk).conclude('The user is drinking green tea')).toMatchObject({
      status: 'pending_review',
      seems_to_repeat: [{ id: 'tea', content: 'Ada drinks green tea' }],
    });
  });

  test("is not shown another repository's note that it repeats", async () => {
    const desk = new Desk();
    desk.fact('note', 'Ada drinks green tea');
    desk.insert('desk_grants', { fact_id: 'note', share: 'repo:elsewhere' });
    expect(JSON.stringify(await agentAt(desk).conclude('The user is drinking green tea'))).not.toContain('drinks');
  });

  test('that only shares words with a fact applies', async () => {
    const desk = new Desk();
    desk.fact('old', 'Ada is allergic to latex');
    expect((await agentAt(desk).conclude('Ada is allergic to walnuts')).status).toBe('applied');
    expect(desk.queue()).toEqual([]);
  });

  test('is checked when its turn is stored, and keeps its flag until it is reworded or something is forgotten', async () => {
    const desk = new Desk();
    const agent = agentAt(desk);
    const id = idOf(await agent.conclude('Ada takes 75 mg of sertraline'));
    await agent.record('I take 50 mg of sertraline');
    const flags = [{ code: 'unsupported', message: 'The message says 50, not 75.' }];
    expect(viewFact(desk.store, id)).toMatchObject({ status: 'active', flags });

    desk.other.exec(`UPDATE facts SET content = 'Ada takes 50 mg of sertraline'`);
    expect(viewFact(desk.store, id).flags).toEqual([]);
    await erase(desk, { fact: id });
    expect(filesWith(desk, 'not 75')).toEqual([]);
  });

  test('waits if the turn that an MCP client has just recorded does not support it', async () => {
    const desk = new Desk();
    const agent = agentAt(desk, 'mcp');
    desk.fact('old', 'Ada takes 25 mg of sertraline');
    await agent.record('I take 50 mg of sertraline now');
    expect(await agent.conclude('Ada takes 75 mg of sertraline')).toMatchObject({
      status: 'pending_review',
      doubt: { message: 'The message says 50, not 75.' },
    });
  });

  test.each([
    ['it corrects that turn', 0, true],
    ['the person has had time to say more', 60_000, false],
  ])('cites the next turn, and not the last, if %s', async (_, laterMs, wasConcluded) => {
    const desk = new Desk();
    const agent = agentAt(desk, 'mcp');
    if (wasConcluded) await agent.conclude('Ada takes 50 mg of sertraline');
    await agent.record('I take 50 mg of sertraline');
    desk.time = new Date(desk.time.getTime() + laterMs);
    const id = idOf(await agent.conclude('Ada takes 75 mg of sertraline'));
    await agent.record('Sorry, it is 75');
    expect(viewFact(desk.store, id).evidence).toMatchObject([{ message: { content: 'Sorry, it is 75' } }]);
  });
});

describe('with the built-in model', () => {
  async function withModel(): Promise<Desk> {
    const desk = new Desk();
    desk.fact('sea', 'Ada gets seasick.');
    desk.fact('tram', 'Ada commutes to work by tram.');
    desk.fact('cat', 'Ada has a cat called Pixel.');
    desk.fact('greek', 'Ada is learning Greek.');
    await embeddedBy(desk, 'local', await realModelFolder());
    return desk;
  }

  test('a repeat and an update in other words are flagged once their vectors are there', async () => {
    const desk = await withModel();
    const contents = ['Ada feels sick on boats.', 'Ada now cycles to work.', 'Ada collects stamps.'];
    const new_facts = contents.map((content) => ({ content, evidence_message_ids: [desk.say('ada', content)] }));
    const { id, ...arrived } = desk.propose(patch('consolidation', { new_facts }));
    expect(arrived).toMatchObject({ checking: true, flag_count: 0, coverage: { facts: 3, meaning: 0 } });

    await queueEmbedding().step(desk.store, new AbortController().signal);
    const checked = ['rules', 'meaning'];
    expect(desk.view(id)).toMatchObject({
      checking: false,
      revision: 1,
      changes: [
        {
          checked,
          flags: [{ code: 'repeats_fact', fact_id: 'sea', check: 'meaning' }],
          similar: [{ id: 'sea' }, {}, {}],
        },
        { checked, flags: [{ code: 'outdates_fact', fact_id: 'tram', check: 'meaning' }] },
        { checked, flags: [] },
      ],
    });
    expect(desk.edit(id, 'c1', { content: 'Ada sings.' })).toMatchObject({
      checking: true,
      changes: [{ checked: ['rules'] }, { checked }, { checked }],
    });
  }, 400_000);

  test('of two waiting facts that say the same, the second is flagged as soon as the first is approved', async () => {
    const desk = await withModel();
    const [first, second] = ['Ada is frightened of spiders.', 'Spiders scare Ada.'].map(
      (content) =>
        desk.propose(
          patch('consolidation', { new_facts: [{ content, evidence_message_ids: [desk.say('ada', content)] }] }),
        ).id,
    );
    await queueEmbedding().step(desk.store, new AbortController().signal);
    expect(desk.view(second!).flag_count).toBe(0);
    desk.approve(first!);
    expect(desk.view(second!).changes).toMatchObject([
      { flags: [{ code: 'repeats_fact' }], checked: ['rules', 'meaning'] },
    ]);
  }, 400_000);
});

describe('with an endpoint', () => {
  async function withEndpoint() {
    const [desk, server] = [new Desk(), await startEmbeddingsServer()];
    onTestFinished(() => server.close());
    desk.fact('boat', 'Ada owns a kayak');
    await embeddedBy(desk, server.url, 'topics');
    return { desk, server, agent: agentAt(desk) };
  }

  test('a conclusion and a patch are compared by meaning before they apply', async () => {
    const { desk, agent } = await withEndpoint();
    expect(await agent.conclude('Ada paddles her own boat')).toMatchObject({ seems_to_repeat: [{ id: 'boat' }] });
    const content = 'Ada goes sailing';
    const body = patch('consolidation', {
      new_facts: [{ content, status: 'candidate', evidence_message_ids: [desk.say('ada', content)] }],
    });
    const result = await agent.call('memory_apply_consolidation_patch', { packet: {}, patch: body, apply: true });
    expect(result.status).toBe('pending_review');
  });

  test('a conclusion goes ahead by the rules alone if the endpoint hangs', async () => {
    const { server, agent } = await withEndpoint();
    server.faults.push('hang');
    expect((await agent.conclude('Ada paddles her own boat')).status).toBe('applied');
  });

  test('a secret in a waiting fact is not sent', async () => {
    const { server, agent } = await withEndpoint();
    await agent.conclude('Her key is sk-FAKE0000000000000000');
    expect(server.requests.at(-1)?.input).toEqual([expect.stringMatching(/^Her key is (?!sk-FAKE)/)]);
  });

  test('a proposal stops checking if the endpoint fails, or refuses its text', async () => {
    const { desk, server } = await withEndpoint();
    const step = async () => queueEmbedding().step(desk.store, new AbortController().signal);
    const { id } = desk.propose(patch('consolidation', { new_facts: [{ content: 'Ada hums' }] }));
    server.faults.push({ status: 401 });
    await expect(step()).rejects.toThrow('401');
    expect(desk.view(id).checking).toBe(false);

    server.refuses = (text) => text === 'Ada hums' && 400;
    await step();
    expect(desk.view(id)).toMatchObject({ checking: false, changes: [{ checked: ['rules'] }] });
  });
});
