import { describe, expect, test } from 'vitest';
import type { Fact } from '../../shared/schemas/rows.ts';
import { viewFact } from '../browse/facts.ts';
import { topicTest } from '../recall/claims.ts';
import { changeSettings } from '../review/settings.ts';
import { grantsOf } from '../store/tables/grants.ts';
import { apiOf } from '../testing/api.ts';
import { Chat } from '../testing/chat.ts';
import { Desk, failureOf, patch } from '../testing/desk.ts';
import { explainContext } from './explain-context.ts';

const OWNER = { platform: 'cli', user_id: null, user_peer: 'ada' };

async function household() {
  const desk = new Desk().peer('echo', 'Echo', 'ai');
  const call = await apiOf(desk.store);
  const post = async (url: string, body: object) =>
    (await call('POST', `/api/${url}`, body)).json<{ history_id: string; error: { code: string } }>();
  await post('teams', { team: 'home', create: true, add: ['sage', 'echo'] });
  return { desk, post, sage: new Chat(desk, OWNER), echo: new Chat(desk, { ...OWNER, agent: 'echo' }) };
}

async function found(chat: Chat, query: string): Promise<string[]> {
  return ((await chat.tool('memory_search', { query })).results as Fact[]).map(({ content }) => content);
}

describe('a share', () => {
  test('waits for review, says who would newly read it, shows in their prompt, and can be undone', async () => {
    const { desk, sage, echo } = await household();
    const { status, proposal_id } = await sage.tool('memory_conclude', { content: 'Ada rows', share: 'team' });
    const { changes, context } = desk.view(String(proposal_id));
    expect([status, changes[0]?.new_readers, await found(echo, 'rows')]).toEqual([
      'pending_review',
      ['Echo', 'whoever joins the team home'],
      [],
    ]);
    const entry = desk.approve(String(proposal_id));
    const echoes = { subject_peer_id: 'ada', observer_peer_id: 'echo' };
    expect(desk.context({}, echoes)).toContain('- Ada rows (2026-03-10, from=Sage)');
    expect(context?.find(({ observer_peer_id }) => observer_peer_id === 'echo')?.after).toBe(desk.context({}, echoes));
    desk.undo(entry);
    expect([await found(echo, 'rows'), desk.store.number('SELECT count(*) FROM desk_grants')]).toEqual([[], 0]);
  });

  test('is revoked at once, only by its observer, and is not said again to the agent that lost it', async () => {
    const { desk, post, sage, echo } = await household();
    await post('facts/shares', { ids: [desk.fact('f', 'Ada rows')], grant: ['global'] });
    expect(await echo.recall('Do I row?')).toContain('Ada rows');
    expect(await echo.tool('memory_share', { fact_id: 'f', share: 'private' })).toMatchObject({ success: false });
    expect(await sage.tool('memory_share', { fact_id: 'f', share: 'private' })).toMatchObject({
      status: 'applied',
      shares: [],
    });
    expect(await echo.recall('Do I row?')).not.toContain('Ada rows');
  });

  test("is in its fact's history, and is not taken for the fact's origin", async () => {
    const { desk, post } = await household();
    await post('facts/shares', { ids: [desk.fact('f', 'Ada rows'), desk.fact('g', 'Ada sings')], grant: ['global'] });
    expect(viewFact(desk.store, 'f').events).toHaveLength(1);
    await post('facts/shares', { ids: ['f'], revoke: ['global'] });
    expect(viewFact(desk.store, 'f')).toMatchObject({
      origin: null,
      events: [{ diff: { label: 'Share of a fact added' } }, { diff: { label: 'Share of a fact removed' } }],
    });
  });

  test('by default applies without review, and is private for an agent that the default does not fit', async () => {
    const { desk, sage, echo } = await household();
    changeSettings(desk.store, { share_default: 'team' });
    await sage.tool('memory_conclude', { content: 'Ada rows' });
    await new Chat(desk, { ...OWNER, agent: 'loner' }).tool('memory_conclude', { content: 'Ada rows alone' });
    expect(await found(echo, 'rows')).toEqual(['Ada rows']);
  });

  test('follows a correction and a merge of agents, and goes with its team', async () => {
    const { desk, post } = await household();
    await post('facts/shares', { ids: [desk.fact('f', 'Lives in Oulu')], grant: ['team:home', 'agent:echo'] });
    desk.apply(patch('consolidation', { supersede_fact_ids: ['f'], new_facts: [{ content: 'Lives in Turku' }] }));
    const [heir = ''] = desk.store.column<string>(`SELECT id FROM facts WHERE status = 'active'`);
    desk.peer('pip', 'Pip', 'ai');
    await post('peers/echo/merge', { into: 'pip' });
    const { history_id } = await post('teams', { team: 'home', delete: true });
    expect(grantsOf(desk.store, heir)).toEqual(['agent:pip']);
    desk.undo(history_id);
    expect(grantsOf(desk.store, heir)).toEqual(['agent:pip', 'team:home']);
  });

  test('with an unknown team, project or agent is an error that lists only the agent’s own teams', async () => {
    const { desk, post, sage } = await household();
    await post('teams', { team: 'home', add: ['sage'] });
    await post('teams', { team: 'home', project: 'roof', create: true });
    await post('teams', { team: 'lawyers', create: true });
    const errorFor = async (share: string) =>
      (await sage.tool('memory_conclude', { content: 'Ada rows', share })).error;
    expect(await errorFor('team:hom')).toBe('There is no team "hom". Known ones: home.');
    expect(await errorFor('project:x')).not.toContain('roof');
    expect(await errorFor('agent:ben')).toContain('Known ones: echo, sage.');
    expect(await errorFor('project')).toContain('is in no project');
    expect(failureOf(() => changeSettings(desk.store, { share_default: 'team:x' })).message).toContain(
      'Known ones: home, lawyers.',
    );
    expect(desk.facts()).toEqual([]);
  });

  test('for groups is all that a group hears, and the Context screen says why the rest is absent', async () => {
    const { desk, post } = await household();
    desk.setCard(['Vegan']);
    desk.fact('private', 'Ada rows badly');
    await post('facts/shares', { ids: [desk.fact('open', 'Ada rows on Sundays')], grant: ['groups'] });
    const text = await new Chat(desk, { chat_type: 'group', author_id: '2' }).recall('When does she row?');
    expect([text.includes('Sundays (2026-02-01, about=Ada)'), /badly|Vegan|Identity/.test(text)]).toEqual([
      true,
      false,
    ]);
    const { omitted } = explainContext(desk.store, { peer: 'ada', observer: 'sage', chat: 'group', query: 'rows' });
    expect(omitted).toMatchObject([{ fact_id: 'private', reason: 'not_for_audience' }]);
  });
});

describe('the order of results', () => {
  test("follows the agent's recall profile, and no other agent's", async () => {
    const { desk, post, sage, echo } = await household();
    const ids = [
      desk.fact('a', 'Chose tea', { kind: 'decision' }),
      desk.fact('b', 'Likes tea', { kind: 'preference' }),
    ];
    await post('facts/shares', { ids, grant: ['global'] });
    await post('recall-profiles', { agent: 'echo', weights: { decision: 2, preference: 0.25 } });
    await post('recall-profiles', { agent: 'sage', weights: { decision: 0.5 } });
    expect([await found(echo, 'tea'), await found(sage, 'tea')]).toEqual([
      ['Chose tea', 'Likes tea'],
      ['Likes tea', 'Chose tea'],
    ]);
    expect((await post('recall-profiles', { agent: 'echo', weights: { note: 3 } })).error.code).toBe('invalid');
  });

  test('lets an episodic note fade, until a search returns it', async () => {
    const { desk, sage } = await household();
    desk.fact('lasting', 'The boiler is new', { created_at: '2020-01-01 00:00:00' });
    desk.fact('episode', 'Boiler manual found', { kind: 'episodic', created_at: '2025-11-01 00:00:00' });
    expect((await found(sage, 'boiler manual'))[0]).toBe('The boiler is new');
    expect((await found(sage, 'boiler manual'))[0]).toBe('Boiler manual found');
  });

  test('is followed by the facts that share evidence with a result or replaced a match, but by no hidden one', async () => {
    const { desk, sage } = await household();
    const evidence_message_ids = [desk.say('ada', 'Big news')];
    desk.fact('old', 'Lives in Oulu');
    desk.apply(patch('consolidation', { supersede_fact_ids: ['old'], new_facts: [{ content: 'Moved to Turku' }] }));
    desk.fact('hit', 'Misses Oulu', { evidence_message_ids });
    desk.fact('sibling', 'Has a balcony', { evidence_message_ids });
    desk.fact('hidden', 'Has debts', { evidence_message_ids, observer_peer_id: 'echo' });
    expect((await sage.tool('memory_search', { query: 'Oulu' })).related).toMatchObject([
      { content: 'Moved to Turku', reason: expect.stringContaining('replaced') },
      { content: 'Has a balcony', reason: 'It shares evidence with hit.' },
    ]);
  });
});

describe('a claim', () => {
  test.each([
    ['risk guard', 'See risk_guard.py', true],
    ['risk-guard', 'The RiskGuard class', true],
    ['fix the parser', 'Parsing is slow', true],
    ['迁移机房', '周五迁移到新机房', true],
    ['guard', 'Safeguarding policy', false],
    ['risk guard', 'Her appetite for risk', false],
    ['payment retry queue', 'The queue at the bakery', false],
  ])('on %j matches %j: %s', (topic, text, matches) => {
    expect(topicTest(topic)(text)).toBe(matches);
  });

  test('withholds its work from another window of the same agent, renews, and lapses', async () => {
    const desk = new Desk();
    desk.fact('a', 'The parser is slow');
    desk.fact('b', 'The oven is slow');
    desk.setCard(['Wrote the parser', 'Bakes']);
    const [first, second] = [new Chat(desk, { ...OWNER, instance: '1' }), new Chat(desk, { ...OWNER, instance: '2' })];
    const wait = (minutes: number) => desk.time.setMinutes(desk.time.getMinutes() + minutes);
    await first.tool('memory_claim', { topic: 'parser' });
    wait(20);
    await first.tool('memory_claim', { topic: 'Parser' });
    wait(20);

    const notice = { topic: 'parser', holder: 'Sage', lapses_at: '2026-03-10 09:50:00' };
    expect(await second.tool('memory_claim', { topic: 'speed up parsing' })).toMatchObject({
      success: false,
      ...notice,
    });
    expect(await second.tool('memory_release', { topic: 'parser' })).toMatchObject({ released: [] });
    expect(await second.tool('memory_search', { query: 'slow', limit: 1 })).toMatchObject({ results: [{ id: 'b' }] });
    expect(await second.tool('memory_get_card')).toMatchObject({ card: ['Bakes'], withheld: [notice] });
    expect(await found(first, 'parser')).toEqual(['The parser is slow']);
    changeSettings(desk.store, { 'review.policy': 'auto' });
    await second.tool('memory_set_card', { card: ['Bakes bread'] });
    expect(desk.card()).toEqual(['Bakes bread', 'Wrote the parser']);
    wait(11);
    expect(await found(second, 'parser')).toEqual(['The parser is slow']);
  });

  test('is not for a stranger to make or hear of, and the person can end it', async () => {
    const { desk, post, sage, echo } = await household();
    const stranger = new Chat(desk);
    await echo.tool('memory_claim', { topic: 'tax return' });
    expect(await stranger.tool('memory_claim', { topic: 'garden' })).toMatchObject({ success: false });
    expect(await stranger.recall('How is the tax return?')).not.toContain('Echo');
    expect(await sage.recall('How is the tax return?')).toContain('Echo is working on `tax return`');
    await post(`claims/${desk.store.column<string>('SELECT id FROM desk_claims')[0]}/release`, {});
    expect(await sage.tool('memory_claim', { topic: 'tax return' })).toMatchObject({ claimed: true });
  });
});
