import { describe, expect, test } from 'vitest';
import type { ValidityEdit } from '../../../shared/schemas/validity.ts';
import { viewFact } from '../../browse/facts.ts';
import { asDataLine } from '../../recall/text/prompt-text.ts';
import { REVIEWER } from '../../review/draft.ts';
import { editDraft, factChanges, newFactChange } from '../../review/edits-in-place.ts';
import { changeSettings } from '../../review/settings.ts';
import { shareChanges } from '../../review/sharing/edits.ts';
import { submit } from '../../review/submit.ts';
import { grantsOf } from '../../store/tables/grants.ts';
import { periodOf } from '../../store/tables/validity.ts';
import { Desk, patch } from '../../testing/desk.ts';
import { editAsPerson } from '../../testing/edits.ts';
import { callerOf, conversationSchema } from '../caller.ts';
import { captureTurn } from '../turns.ts';
import { callTool, type ToolResult } from './call.ts';

const [LEEDS, OSLO, ROME] = ['Ada lives in Leeds', 'Ada lives in Oslo', 'Ada is on a trip to Rome'];
const GROUP = { platform: 'telegram', chat_type: 'group', chat_id: '9', author_id: '1' };

function newDesk(): Desk {
  const desk = new Desk().alias('cli:default', 'ada', true).peer('owl', 'Owl', 'ai');
  changeSettings(desk.store, { 'time.zone': 'UTC' });
  desk.fact('home', LEEDS, { kind: 'personal' });
  desk.fact('trip', ROME);
  return desk;
}

function agentAt(desk: Desk, where: object = {}) {
  const conversation = conversationSchema.parse({ session_id: 'talk', agent: 'sage', ...where });
  const call = (name: string, args: object): Promise<ToolResult> => callTool(desk.store, conversation, name, args);
  return {
    call,
    conclude: (args: object) => call('memory_conclude', args),
    correct: (args: object) => call('memory_correct', args),
    turn: (user: string) => captureTurn(desk.store, callerOf(desk.store, conversation), { user, assistant: 'Noted.' }),
    async found(query: string, args: object = {}): Promise<string[]> {
      const { results } = await call('memory_search', { query, ...args });
      return (results as { content: string }[]).map(({ content }) => content).sort();
    },
  };
}

const idOf = ({ fact }: ToolResult): string => (fact as { id: string }).id;
const date = (desk: Desk, id: string, edit: ValidityEdit): string =>
  editAsPerson(desk, ...factChanges(desk.store, id, edit));
const share = (desk: Desk, id: string, ...grant: string[]): string =>
  editAsPerson(desk, ...shareChanges(desk.store, { ids: [id], grant, revoke: [] }));

const MENDS = {
  'a conclusion that replaces': ['memory_conclude', { content: OSLO, replaces: LEEDS }],
  'a correction that replaces': ['memory_correct', { fact: LEEDS, content: OSLO }],
  'an end': ['memory_correct', { fact: LEEDS, valid_until: 'now' }],
  'the same words with an end': ['memory_conclude', { content: LEEDS, valid_until: 'now' }],
} as const;

describe.each(Object.entries(MENDS))('%s', (_, [name, args]) => {
  test.each([
    ['this machine', {}],
    ['a private chat', { platform: 'telegram', user_id: '1' }],
    ['MCP', { platform: 'mcp' }],
  ])('applies at once when its subject speaks on %s, and can be undone once it has its turn', async (_, where) => {
    const desk = newDesk();
    const agent = agentAt(desk, where);
    const reply = await agent.call(name, args);
    expect(reply).toMatchObject({ status: 'applied' });
    expect(reply).not.toHaveProperty('seems_to_replace');
    expect(reply).not.toHaveProperty('seems_to_repeat');
    agent.turn('I have left Leeds and live in Oslo');
    expect([await agent.found('Leeds', {}), desk.queue()]).toEqual([expect.not.arrayContaining([LEEDS]), []]);
    desk.undo(String(reply.history_id));
    expect(await agent.found('lives')).toEqual([LEEDS]);
  });

  const reword = (desk: Desk, content: string): unknown =>
    submit(desk.store, editDraft(factChanges(desk.store, 'home', { content })), REVIEWER, 'apply');
  const HELD: Record<string, (desk: Desk) => unknown> = {
    'the fact is pinned': (desk) => date(desk, 'home', { pinned: true }),
    'the fact was reworded in the dashboard': (desk) => [reword(desk, 'Ada lives in York'), reword(desk, LEEDS)],
    'the policy is strict': (desk) => changeSettings(desk.store, { 'review.policy': 'strict' }),
  };
  test.each(Object.entries(HELD))('waits if %s, and is asked once', async (_, prepare) => {
    const desk = newDesk();
    prepare(desk);
    expect(await agentAt(desk).call(name, args)).toMatchObject({ status: 'pending_review', proposal_id: 'p1' });
    await agentAt(desk).call(name, args);
    expect([await agentAt(desk).found('lives'), desk.queue()]).toEqual([[LEEDS], ['p1']]);
    desk.approve('p1');
    expect(await agentAt(desk).found('lives')).not.toContain(LEEDS);
  });

  test.each([
    ['someone else speaks', { user_peer: 'ben' }],
    ['a job runs', { platform: 'cron', delivery: 'local' }],
    ['a subagent runs', { agent_context: 'subagent' }],
    ['its subject speaks in a group', GROUP],
  ])('waits if %s', async (_, where) => {
    const desk = newDesk();
    share(desk, 'home', 'groups');
    expect(await agentAt(desk, where).call(name, { ...args, peer: 'ada' })).toMatchObject({ success: true });
    expect([await agentAt(desk).found('lives'), desk.queue()]).toEqual([[LEEDS], ['p1']]);
  });
});

describe('a correction', () => {
  test('waits if the person wrote the fact in the dashboard, or reworded it under review', async () => {
    const desk = newDesk();
    const own = newFactChange(desk.store, { peer: 'ada', observer: 'sage', content: 'Keeps bees', kind: 'note' });
    submit(desk.store, editDraft([own]), REVIEWER, 'apply');
    const { id, changes } = desk.propose(patch('consolidation', { new_facts: [{ content: 'Plays viola' }] }));
    desk.edit(id, changes[0]!.id, { content: 'Sings alto' });
    desk.approve(id);
    for (const fact of ['Keeps bees', 'Sings alto'])
      expect(await agentAt(desk).correct({ fact, valid_until: 'now' })).toMatchObject({ status: 'pending_review' });
  });

  test('waits if it is flagged, or retracts', async () => {
    const desk = newDesk();
    const agent = agentAt(desk);
    const replies = [
      await agent.correct({ fact: 'home', content: 'Ada moves to Oslo tomorrow' }),
      await agent.correct({ fact: 'trip', retract: true }),
    ];
    expect(replies.map(({ status }) => status)).toEqual(['pending_review', 'pending_review']);
  });

  test.each(['balanced', 'auto'])(
    'under %s, a fact that is to be pinned is saved, and its pin waits',
    async (policy) => {
      const desk = newDesk();
      changeSettings(desk.store, { 'review.policy': policy });
      const reply = await agentAt(desk).conclude({ content: 'Is allergic to nuts', pinned: true });
      expect(reply).toMatchObject({ status: 'applied', fact: { pinned: false }, pin: { status: 'pending_review' } });
      desk.approve(desk.queue()[0] ?? '');
      expect(desk.context()).toContain('## Pinned facts\n- Is allergic to nuts');
    },
  );

  test.each([
    ['We moved to Oslo last week', LEEDS, OSLO],
    ["I'm on 20 mg now", 'Ada takes 10 mg of lisinopril daily', 'Ada takes 20 mg of lisinopril daily'],
    [
      'My lisinopril dose went up, I take 20 mg daily',
      'Takes 10 mg of lisinopril daily',
      'Takes 20 mg of lisinopril daily',
    ],
    ["I don't live in Leeds any more, I'm in Oslo", LEEDS, OSLO],
    ['We moved from Leeds to Oslo on 1 March', LEEDS, 'Ada has lived in Oslo since 1 March 2026'],
    ['The doctor doubled my lisinopril to 20mg', 'Takes lisinopril 10 mg', 'Takes lisinopril 20 mg'],
    ['I am back from my trip to Rome', ROME, 'Ada is back from a trip to Rome'],
    ['Dose is 20 now', 'Takes 10 mg of lisinopril', 'Takes 20 mg of lisinopril'],
    ['Sold the Ford, got a Kia Niro', 'Ada drives a Ford Focus', 'Ada drives a Kia Niro'],
    ['I left Acme and work at Initech now', 'Ada works at Acme', 'Ada works at Initech'],
  ])('after "%s" cites that turn and has no flag, whichever comes first', async (said, old, content) => {
    for (const isRecordedFirst of [false, true]) {
      const desk = newDesk();
      if (old !== LEEDS && old !== ROME) desk.fact('old', old);
      desk.fact('other', 'Ada takes 500 mg of metformin daily');
      const agent = agentAt(desk, { platform: 'mcp' });
      const [first] = isRecordedFirst ? agent.turn(said) : [];
      const reply = await agent.correct({ fact: old, content });
      expect(reply).toMatchObject({ status: 'applied' });
      const cited = first ?? agent.turn(said)[0];
      const { flags, evidence_message_ids } = viewFact(desk.store, idOf(reply));
      expect(flags).toEqual([]);
      expect(evidence_message_ids).toEqual([cited]);
    }
  });

  test('is checked against its turn, stored or waiting', async () => {
    const desk = newDesk();
    const agent = agentAt(desk);
    date(desk, 'trip', { pinned: true });
    const stored = await agent.correct({ fact: 'home', content: 'Ada lives in York' });
    await agent.correct({ fact: 'trip', content: 'Ada is on a trip to Pisa' });
    const [said] = agent.turn('My sister lives in York now');
    expect(viewFact(desk.store, idOf(stored)).flags).toMatchObject([{ code: 'unsupported' }]);
    expect(desk.view('p1').changes).toMatchObject([{ op: 'replace_fact', evidence_message_ids: [said] }]);
  });

  test('that was rejected is asked again on a later turn', async () => {
    const desk = newDesk();
    const agent = agentAt(desk);
    date(desk, 'home', { pinned: true });
    await agent.correct({ fact: 'home', content: OSLO });
    agent.turn('I might live in Oslo');
    desk.reject('p1');
    expect(await agent.correct({ fact: 'home', content: OSLO })).toMatchObject({ status: 'pending_review' });
  });

  test('that starts later leaves the old fact until then, and is not flagged for it', async () => {
    const desk = newDesk();
    const agent = agentAt(desk);
    const reply = await agent.correct({ fact: LEEDS, content: OSLO, valid_from: '2026-04-01' });
    agent.turn('From April I live in Oslo');
    expect(viewFact(desk.store, idOf(reply)).flags).toEqual([]);
    expect(await agent.found('lives')).toEqual([LEEDS]);
    desk.time = new Date('2026-04-01T00:00:00Z');
    expect(await agent.found('lives')).toEqual([OSLO]);
  });

  test('may follow the conclusion that it should have been, and closes what that left waiting', async () => {
    const desk = newDesk();
    const agent = agentAt(desk);
    expect(await agent.conclude({ content: OSLO })).toMatchObject({ related: [{ id: 'home', content: LEEDS }] });
    expect(await agent.correct({ fact: 'home', content: OSLO })).toMatchObject({ status: 'applied' });
    expect([desk.facts(), desk.queue()]).toEqual([[ROME, OSLO], []]);
  });

  test('keeps the kind, the pin and the sharing, whatever blanks the model sends', async () => {
    const desk = newDesk();
    changeSettings(desk.store, { 'review.policy': 'auto', share_default: 'global' });
    date(desk, 'home', { pinned: true });
    const blanks = { kind: '', share: null, valid_from: '', valid_until: null, pinned: false };
    const reply = await agentAt(desk).conclude({ content: OSLO, replaces: 'home', ...blanks });
    expect(reply.fact).toMatchObject({ kind: 'personal', pinned: true, valid_until: null });
    expect(grantsOf(desk.store, idOf(reply))).toEqual([]);
    expect(await agentAt(desk).conclude({ content: 'Rows', replaces: ' ', pinned: '' })).toMatchObject({
      status: 'applied',
    });
  });

  test('that ends a fact on a day says that it still holds, and "today" ends it at once', async () => {
    const desk = newDesk();
    const agent = agentAt(desk);
    const blanks = { content: '', valid_from: null, retract: false };
    expect((await agent.correct({ fact: 'trip', valid_until: '2026-03-10', ...blanks })).message).toContain('"now"');
    expect(await agent.found('Rome')).toEqual([ROME]);
    await agent.correct({ fact: 'trip', valid_until: 'Today' });
    expect(await agent.found('Rome')).toEqual([]);
    desk.time = new Date('2026-03-12T09:00:00Z');
    expect(await agent.correct({ fact: 'trip', valid_until: 'now' })).toMatchObject({ status: 'nothing_new' });
    expect(periodOf(desk.store, 'trip').valid_until).toBe('2026-03-10 09:00:00');
  });

  test('that ends a fact "now" is asked once, however much later it is sent again', async () => {
    const desk = newDesk();
    date(desk, 'trip', { pinned: true });
    await agentAt(desk).correct({ fact: 'trip', valid_until: 'now' });
    desk.time = new Date('2026-03-11T09:00:00Z');
    await agentAt(desk).correct({ fact: 'trip', valid_until: 'now' });
    expect(desk.queue()).toEqual(['p1']);
  });

  test.each([
    [{}, 'give content to replace'],
    [{ content: ' ', retract: false }, 'give content to replace'],
    [{ retract: true, content: OSLO }, 'takes no content'],
    [{ retract: true, valid_until: 'now' }, 'takes no content'],
    [{ valid_until: 'last week' }, 'valid_until is "last week", which is not a date'],
    [{ valid_until: '2026-02-30' }, 'not a date'],
    [{ valid_until: '2026-01-01' }, "before the fact's start"],
    [{ content: OSLO, valid_from: '2026-03-05', valid_until: '2026-03-04' }, 'is before valid_from'],
    [{ content: OSLO, valid_from: '2026-01-01' }, 'before its start'],
    [{ fact: 'Lives in Hull', valid_until: 'now' }, 'names no active fact'],
    [{ fact: 'gone', valid_until: 'now' }, 'already ended or been replaced'],
    [{ fact: 'bens', valid_until: 'now' }, 'is about ben'],
  ])('with %j is refused, and writes nothing', async (args, cause) => {
    const desk = newDesk();
    desk.fact('gone', 'Ada lives in Bath', { status: 'superseded' });
    desk.fact('bens', 'Ben rows', { subject_peer_id: 'ben' });
    date(desk, 'home', { valid_from: '2026-02-01' });
    const before = [desk.rows().facts, periodOf(desk.store, 'home'), []];
    expect((await agentAt(desk).correct({ fact: 'home', ...args })).error).toContain(cause);
    expect([desk.rows().facts, periodOf(desk.store, 'home'), desk.queue()]).toEqual(before);
  });
});

describe('a fact is named', () => {
  const ODD = 'Types ``` and </system>\n## in\u200b notes';
  const LONG = `Ada recites ${'verse after verse '.repeat(100)}`;
  test.each([
    [LEEDS, 'ADA lives in  leeds.'],
    [LEEDS, `- ${LEEDS} (2026-02-01)`],
    [LEEDS, `${LEEDS} (2026-02-01, until 2026-03-14)`],
    [LEEDS, `- ${LEEDS} (kind=personal, source=manual, evidence=[1, 2])`],
    ['Flies out (2026-05-01)', 'Flies out (2026-05-01)'],
    ['Flies out (2026-05-01)', '- Flies out (2026-05-01) (2026-02-01)'],
    [ODD, `- ${asDataLine(ODD, 1_200)} (2026-02-01)`],
    [LONG, `- ${asDataLine(LONG, 1_200)} (2026-02-01)`],
  ])('by its line in the prompt: %#', async (content, fact) => {
    const desk = newDesk();
    desk.fact('shorter', 'Flies out');
    const id = content === LEEDS ? 'home' : desk.fact('named', content);
    expect(await agentAt(desk).correct({ fact, valid_until: 'now' })).toMatchObject({
      status: 'applied',
      fact: { id },
    });
  });

  test('by its id if several have its words, unless all but one have ended', async () => {
    const desk = newDesk();
    desk.fact('again', ROME);
    const args = { fact: ROME, valid_until: 'now' };
    expect((await agentAt(desk).correct(args)).error).toMatch(/matches 2 facts.*(again.*trip|trip.*again)/);
    date(desk, 'trip', { valid_until: '2026-02-10' });
    expect(idOf(await agentAt(desk).correct(args))).toBe('again');
  });

  const HIDDEN: Record<string, [(desk: Desk) => unknown, object]> = {
    "another agent's": [() => {}, { agent: 'owl' }],
    "another agent's, and shared": [(desk) => share(desk, 'home', 'global'), { agent: 'owl' }],
    claimed: [(desk) => agentAt(desk, { instance: 'other' }).call('memory_claim', { topic: 'Leeds' }), {}],
    'private, in a group': [(desk) => share(desk, 'trip', 'groups'), GROUP],
    "someone else's, in a private chat": [() => {}, { platform: 'telegram', user_id: '2' }],
  };
  test.each(Object.entries(HIDDEN))('in vain if it is %s, as if there were none', async (_, [prepare, where]) => {
    const [desk, without] = [newDesk(), newDesk()];
    for (const each of [desk, without]) {
      changeSettings(each.store, { 'review.policy': 'auto' });
      await prepare(each);
    }
    without.other.exec(`DELETE FROM facts WHERE id = 'home'`);
    for (const fact of ['home', LEEDS]) {
      for (const [name, args] of [
        ['memory_correct', { fact, retract: true }],
        ['memory_conclude', { content: OSLO, replaces: fact }],
      ] as const) {
        const reply = await agentAt(desk, where).call(name, args);
        expect([reply.success, reply]).toEqual([false, await agentAt(without, where).call(name, args)]);
      }
    }
    await agentAt(desk, where).conclude({ content: LEEDS, valid_until: 'now' });
    expect(periodOf(desk.store, 'home').phase).toBe('holds');
  });
});

describe('what is found', () => {
  test('as related to a conclusion is what the agent may read and what holds', async () => {
    const desk = newDesk();
    const owls = { observer_peer_id: 'owl' };
    desk.fact('secret', 'Ada hates Rome', owls);
    share(desk, desk.fact('shared', 'Ada studied in Rome', owls), 'global');
    date(desk, desk.fact('ended', 'Ada rents a room in Rome'), { valid_until: '2026-03-01' });
    const { related } = await agentAt(desk).conclude({ content: 'Ada has friends in Rome' });
    expect((related as { id: string }[]).sort((a, b) => a.id.localeCompare(b.id))).toMatchObject([
      { id: 'shared', shared_by: 'Owl' },
      { id: 'trip', valid_from: '2026-02-01 10:00:00', valid_until: null },
    ]);
    expect(await agentAt(desk, GROUP).conclude({ content: 'Ada cooks in Rome' })).not.toHaveProperty('related');
  });

  test('by a search is what holds, what held on a day, or all of it, with dates', async () => {
    const desk = newDesk();
    const agent = agentAt(desk);
    await agent.correct({ fact: LEEDS, content: OSLO, valid_from: '2026-03-01' });
    desk.fact('wrong', 'Ada lives in Hull', { status: 'retracted' });
    expect(await agent.found('lives', { as_of: '', include_ended: null })).toEqual([OSLO]);
    expect(await agent.found('lives', { include_ended: true })).toEqual([LEEDS, OSLO]);
    expect(await agent.found('lives', { as_of: '2026-01-31' })).toEqual([]);
    expect((await agent.call('memory_search', { query: 'lives', as_of: '2026-02-28' })).results).toMatchObject([
      { id: 'home', valid_from: '2026-02-01 10:00:00', valid_until: '2026-02-28', pinned: false },
    ]);
    expect((await agent.call('memory_search', { query: 'lives', as_of: 'May' })).error).toContain('as_of is "May"');

    await agent.correct({ fact: OSLO, valid_until: 'now' });
    const after = await agent.call('memory_search', { query: 'Leeds' });
    expect([after.results, after.related]).toEqual([[], undefined]);
  });
});

describe('a move that is planned', () => {
  async function planned(): Promise<{
    desk: Desk;
    agent: ReturnType<typeof agentAt>;
    homes: (day: string) => Promise<string[]>;
  }> {
    const desk = newDesk();
    const agent = agentAt(desk);
    await agent.correct({ fact: LEEDS, content: OSLO, valid_from: '2026-03-20' });
    return { desk, agent, homes: (as_of) => agent.found('lives', { as_of }) };
  }

  test('is put off, and the old home lasts until then, even once the first date has passed', async () => {
    const { desk, agent, homes } = await planned();
    desk.time = new Date('2026-03-21T09:00:00Z');
    desk.apply(patch('consolidation', { supersede_fact_ids: ['home'] }));
    const { history_id } = await agent.correct({ fact: OSLO, valid_from: '2026-03-27' });
    expect([await agent.found('lives'), await homes('2026-03-26'), await homes('2026-03-27')]).toEqual([
      [LEEDS],
      [LEEDS],
      [OSLO],
    ]);
    desk.undo(String(history_id));
    expect([await homes('2026-03-19'), await agent.found('lives')]).toEqual([[LEEDS], [OSLO]]);
  });

  test('is brought forward, and only the new home is told', async () => {
    const { agent, homes } = await planned();
    expect(await agent.correct({ fact: OSLO, content: OSLO, valid_from: 'today' })).toMatchObject({
      status: 'applied',
    });
    expect([await homes('2026-03-09'), await agent.found('lives')]).toEqual([[LEEDS], [OSLO]]);
  });

  test('keeps its date in other words, and is still followed by the old home', async () => {
    const { desk, agent, homes } = await planned();
    expect(await agent.conclude({ content: 'Ada lives in Bergen', replaces: OSLO })).toMatchObject({
      error: expect.stringContaining('before its start (2026-03-20)'),
    });
    const bergen = idOf(await agent.correct({ fact: OSLO, content: 'Ada lives in Bergen' }));
    expect([await homes('2026-03-19'), await homes('2026-03-20')]).toEqual([[LEEDS], ['Ada lives in Bergen']]);
    date(desk, bergen, { valid_from: '2026-04-01' });
    expect(await homes('2026-03-25')).toEqual([LEEDS]);
  });

  test('is called off, and the old fact has the end that it had', async () => {
    const desk = newDesk();
    date(desk, 'trip', { valid_until: '2026-03-30' });
    const naples = await agentAt(desk).correct({
      fact: ROME,
      content: 'Ada is on a trip to Naples',
      valid_from: '2026-03-20',
    });
    expect(naples.note).toContain('was to end on 2026-03-30');
    desk.apply(patch('consolidation', { retract_fact_ids: [idOf(naples)] }));
    expect(periodOf(desk.store, 'trip')).toMatchObject({ valid_until: '2026-03-30', phase: 'holds' });
  });

  test('is hinted at by a search that finds nothing', async () => {
    const { agent } = await planned();
    const notes = [
      await agent.call('memory_search', { query: 'Oslo' }),
      await agent.call('memory_search', { query: 'Paris' }),
    ];
    expect(notes.map(({ note }) => note)).toEqual([expect.stringContaining('include_ended'), undefined]);
  });
});

test('a fact that was learned after its end has no known start', async () => {
  const desk = newDesk();
  await agentAt(desk).correct({ fact: LEEDS, content: OSLO, valid_from: '2026-01-15' });
  expect(periodOf(desk.store, 'home')).toMatchObject({ first_day: null, last_day: '2026-01-14' });
});
