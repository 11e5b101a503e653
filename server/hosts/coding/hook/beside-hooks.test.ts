import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { conversationSchema } from '../../../agent/caller.ts';
import { repoWatcher } from '../../../agent/repository.ts';
import { callTool, type ToolResult } from '../../../agent/tools/call.ts';
import { viewFact } from '../../../browse/facts.ts';
import { readyAccess } from '../../../store/connection/access.ts';
import { listFacts } from '../../../store/tables/facts.ts';
import { getMessages, latestMessages } from '../../../store/tables/messages.ts';
import { setSetting } from '../../../store/tables/settings.ts';
import { HostSession, scratchHome } from '../../../testing/coding/hosts.ts';
import { Desk, scratchFolder } from '../../../testing/desk.ts';
import { GitRepo } from '../../../testing/git-repo.ts';
import { conversationOfCall } from './beside-hooks.ts';

let desk: Desk;
beforeEach(() => {
  scratchHome();
  desk = new Desk();
});

const OWN = conversationSchema.parse({ platform: 'mcp', session_id: 'mcp-1', agent: 'sage', user_peer: 'ada' });

function call(name: string, args: object, meta = {}): Promise<ToolResult> {
  return callTool(desk.store, conversationOfCall(desk.store, OWN, { name, args, meta }), name, args);
}

/** The words that the conclusion cites, whether it applied or waits. */
async function citedBy(content: string, meta = {}): Promise<string[]> {
  const { proposal_id, fact } = await call('memory_conclude', { content, kind: 'preference' }, meta);
  const [change] = typeof proposal_id === 'string' ? desk.view(proposal_id).changes : [];
  const ids =
    change?.evidence.map(({ message_id }) => message_id) ??
    (fact as { evidence_message_ids: number[] }).evidence_message_ids;
  return getMessages(desk.store, ids).map((message) => message.content);
}

const flagsOnWaiting = (): string[] =>
  desk.queue().flatMap((id) => desk.view(id).changes.flatMap(({ flags }) => flags.map(({ code }) => code)));

test('a conclusion cites the prompt that is being answered, and an earlier one that says it', async () => {
  const session = new HostSession(desk, 'gemini');
  await session.prompt('Ich trinke nur Oolong');
  expect(await citedBy('Ada drinks only oolong tea')).toEqual(['Ich trinke nur Oolong']);
  await session.prompt('The staging server runs on port 5433');
  await session.prompt('sorry, 5434');
  expect(await citedBy('The staging server runs on port 5434')).toEqual(['sorry, 5434']);
  expect(desk.queue()).toEqual([]);
  await session.prompt('I prefer dark mode in the editor');
  await session.prompt('no wait, scratch that');
  expect(await citedBy('Dislikes dark mode in the editor')).toEqual([
    'I prefer dark mode in the editor',
    'no wait, scratch that',
  ]);
});

test('among sessions that are all at work, it is found by name, by folder or by its words', async () => {
  await new HostSession(desk, 'codex', 'named').prompt('Je préfère les tabulations');
  await new HostSession(desk, 'codex', 'worded').prompt('I review pull requests on Fridays');
  expect(await citedBy('Ada prefers tabs', { sessionId: 'named' })).toEqual(['Je préfère les tabulations']);
  expect(await citedBy('Ada reviews pull requests on Fridays')).toEqual(['I review pull requests on Fridays']);
  vi.stubEnv('CLAUDE_CODE_SESSION_ID', 'named');
  expect(await citedBy('Ada dislikes spaces')).toEqual(['Je préfère les tabulations']);

  vi.stubEnv('CLAUDE_CODE_SESSION_ID', 'one that was cleared');
  await new HostSession(desk, 'codex', 'here', { cwd: join(process.cwd(), 'docs') }).prompt('Uso sempre o Vim');
  await new HostSession(desk, 'codex', 'later').prompt('Fix the build');
  expect(await citedBy('Ada edits in a modal editor')).toEqual(['Uso sempre o Vim']);
});

test('a conclusion that could be from either of two sessions cites neither, and waits with a flag', async () => {
  await new HostSession(desk, 'gemini', 'a').prompt('Fix the build');
  await new HostSession(desk, 'gemini', 'b').prompt('Rename the module');
  expect(await citedBy('Ada prefers tabs')).toEqual([]);
  expect([desk.facts(), flagsOnWaiting()]).toEqual([[], ['no_evidence']]);
  await new HostSession(desk, 'gemini', 'c').prompt('My dog is Miso');
  expect(await citedBy('Has a pet called Miso')).toEqual(['My dog is Miso']);
});

test('after its turn has ended, a conclusion cites it only if it says so, and never the next', async () => {
  const session = new HostSession(desk, 'claude-code');
  await session.turn('I review pull requests on Fridays');
  expect(await citedBy('Ada reviews pull requests on Fridays')).toEqual(['I review pull requests on Fridays']);
  expect(await citedBy('Ada prefers tabs')).toEqual([]);
  await session.turn('Fix the build');
  const tabs = listFacts(desk.store, {}, { limit: -1 }).items.find(({ content }) => content.includes('tabs'));
  expect(viewFact(desk.store, tabs?.id ?? '')).toMatchObject({
    evidence_message_ids: [],
    flags: [{ code: 'no_evidence' }],
  });
});

test("another session's interrupted turn is not cited in place of a finished one that says it", async () => {
  await new HostSession(desk, 'gemini', 'finished').turn('I review pull requests on Fridays');
  await new HostSession(desk, 'gemini', 'interrupted').prompt('Rename the module');
  expect(await citedBy('Ada reviews pull requests on Fridays')).toEqual(['I review pull requests on Fridays']);
});

test('without hooks, a conclusion is flagged until its turn is recorded, and does not take another turn', async () => {
  const conclude = async (content: string): Promise<string> =>
    ((await call('memory_conclude', { content })).fact as { id: string }).id;
  const [tabs, fridays] = [await conclude('Ada prefers tabs'), await conclude('Ada reviews pull requests on Fridays')];
  expect(viewFact(desk.store, fridays).flags).toMatchObject([{ code: 'no_evidence' }]);
  await call('memory_record_turn', { user: 'I review pull requests on Fridays' });
  expect(viewFact(desk.store, fridays)).toMatchObject({ evidence_message_ids: [1], flags: [] });
  expect(viewFact(desk.store, tabs)).toMatchObject({ evidence_message_ids: [], flags: [{ code: 'no_evidence' }] });
});

test('a turn that the hook stored is not recorded again, and one of another client is', async () => {
  await new HostSession(desk, 'claude-code').prompt('I review pull requests on Fridays');
  expect(await call('memory_record_turn', { user: 'I review pull requests on Fridays' })).toMatchObject({
    message_ids: [],
  });
  expect(await call('memory_record_turn', { user: 'My cat is called Miso' })).toMatchObject({
    session_id: 'mcp-1',
    message_ids: [2],
  });
});

test("an agent's own claim withholds nothing from its hook, and does from another session's", async () => {
  desk.fact('guard', 'The risk guard rounds down');
  const session = new HostSession(desk, 'codex');
  await session.prompt('ok');
  await call('memory_claim', { topic: 'risk guard' });
  expect(await session.prompt('How does the risk guard round?')).toContain('rounds down');
  expect(await new HostSession(desk, 'codex', 'other').prompt('How does the risk guard round?')).not.toContain(
    'rounds down',
  );
});

async function reflect(sessionId: string, facts: object[]): Promise<ToolResult> {
  const ids = latestMessages(desk.store, { session_id: sessionId }, 100).map(({ id }) => id);
  const patch = {
    session_id: sessionId,
    observer_peer_id: 'ai',
    new_candidate_facts: facts.map((fact) => ({
      subject_peer_id: 'user',
      evidence_message_ids: ids.slice(-1),
      ...fact,
    })),
    session_summary: {
      content: `Work up to message ${ids[0]}`,
      covered_from_message_id: ids.at(-1),
      covered_to_message_id: ids[0],
    },
  };
  return call('memory_apply_reflection_patch', { packet: {}, patch, apply: true });
}

async function asksIn(session: HostSession, turns: number): Promise<number[]> {
  const asks: number[] = [];
  for (let turn = 1; turn <= turns; turn++)
    if ((await session.turn(`Step ${turn}`)).includes('memory_build_reflection_packets')) asks.push(turn);
  return asks;
}

test('the agent is asked to reflect once enough is unread, and again only if it did or in another session', async () => {
  expect(await asksIn(new HostSession(desk, 'codex', 'short'), 4)).toEqual([]);
  expect(await asksIn(new HostSession(desk, 'codex', 'deaf'), 30)).toEqual([7]);
  const session = new HostSession(desk, 'codex', 'willing');
  expect(await asksIn(session, 2)).toEqual([1]);
  expect(await reflect('sage-willing', [])).toMatchObject({ status: 'applied' });
  expect(await asksIn(session, 12)).toEqual([11]);
});

test('a pasted log and long replies leave room in a packet for the rest of the session', async () => {
  const session = new HostSession(desk, 'codex');
  await session.turn(`This fails:\n${'at parse (reader.js:12)\n'.repeat(4_000)}We only support Node 22`);
  for (let turn = 0; turn < 10; turn++) await session.turn(`Step ${turn}`, 'I changed the reader. '.repeat(300));
  const plan = JSON.stringify(await call('memory_build_reflection_packets', { min_messages: 2 }));
  expect(plan).toMatch(/This fails.*left out.*We only support Node 22.*Step 9/);
  expect(plan).not.toContain('shortened');
});

test('what reflection finds waits in Review, and once approved is in the next session', async () => {
  await new HostSession(desk, 'claude-code').turn('I review pull requests on Fridays');
  const content = 'Ada reviews pull requests on Fridays';
  const { status, proposal_id } = await reflect('sage-one', [{ content }]);
  expect([status, await new HostSession(desk, 'claude-code', 'two').start()]).toEqual([
    'pending_review',
    expect.not.stringContaining('Fridays'),
  ]);
  desk.approve(String(proposal_id));
  expect(await new HostSession(desk, 'claude-code', 'three').start()).toContain(content);
});

test('under the policy auto it is in the prompt at once', async () => {
  setSetting(desk.store, 'review.policy', 'auto');
  await new HostSession(desk, 'claude-code').turn('I review pull requests on Fridays');
  await reflect('sage-one', [{ content: 'Ada reviews pull requests on Fridays' }]);
  expect([desk.facts(), desk.queue()]).toEqual([['Ada reviews pull requests on Fridays'], []]);
});

test('the working folder gives the repository, whose sources and conventions stay in it', async () => {
  const repoAt = (name: string): string =>
    new GitRepo(join(scratchFolder(), name)).commit('Begin', { 'AGENTS.md': `Deploy ${name} with the glaze script.` })
      .folder;
  const [kiln, loom] = [repoAt('kiln'), repoAt('loom')];
  const cwd = join(kiln, 'src');
  mkdirSync(cwd);
  await repoWatcher(() => {})(
    readyAccess(() => desk.store),
    cwd,
  );
  const session = new HostSession(desk, 'codex', 'one', { cwd });
  await session.prompt('We use pnpm here, we squash merges, and I like tea');
  expect(await session.prompt('How do I deploy with the glaze script?')).toContain('Deploy kiln');
  await call('memory_conclude', { content: 'We use pnpm here', kind: 'convention' });
  await reflect('sage-one', [{ content: 'We squash merges', kind: 'convention' }, { content: 'Ada likes tea' }]);
  for (const id of desk.queue()) desk.approve(id);

  const toldIn = async (folder: string): Promise<string[]> => {
    const context = await new HostSession(desk, 'codex', folder, { cwd: folder }).start();
    return ['pnpm', 'squash', 'Work up to', 'likes tea'].filter((word) => context.includes(word));
  };
  expect([await toldIn(kiln), await toldIn(loom)]).toEqual([
    ['pnpm', 'squash', 'Work up to', 'likes tea'],
    ['likes tea'],
  ]);
});
