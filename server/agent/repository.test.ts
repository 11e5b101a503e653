import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { forgetRequestSchema } from '../../shared/schemas/forget.ts';
import { locateCheckout } from '../importers/repo/git.ts';
import { importedRepo, refreshRepo, removeRepo } from '../importers/repo/refresh.ts';
import { surveyOf } from '../importers/repo/sources.ts';
import type { PassageResult } from '../recall/search/passage-corpus.ts';
import { OPERATOR } from '../review/draft.ts';
import { forget } from '../review/forget/forget.ts';
import { readyAccess } from '../store/connection/access.ts';
import { countPassages } from '../store/indexes/passages.ts';
import { allRepos, getRepo } from '../store/tables/repos.ts';
import { Chat } from '../testing/chat.ts';
import { Desk, failureOf, scratchFolder } from '../testing/desk.ts';
import { GitRepo } from '../testing/git-repo.ts';
import { conversationSchema } from './caller.ts';
import { repoWatcher } from './repository.ts';
import { callTool, type ToolResult } from './tools/call.ts';

const GUIDE = '# Guide\n\nInvoices are rounded with the banker rule.\n\nDeploys happen on Tuesdays.\n';

const newRepo = (files: Record<string, string | Uint8Array> = { 'AGENTS.md': GUIDE }): GitRepo =>
  new GitRepo(join(scratchFolder(), 'app')).commit('Start', files);

async function read({ store }: Desk, folder: string, encodings?: string[]): Promise<void> {
  const checkout = locateCheckout(folder);
  await refreshRepo(store, checkout, await surveyOf(checkout, encodings));
}

function agentIn({ store }: Desk, repo: string | undefined, more: object = {}) {
  const conversation = conversationSchema.parse({ session_id: 's', agent: 'sage', user_peer: 'ada', repo, ...more });
  const tool = (name: string, args: object): Promise<ToolResult> => callTool(store, conversation, name, args);
  const search = async (query: string, limit = 10): Promise<PassageResult[]> =>
    (await tool('memory_search', { query, limit })).results as PassageResult[];
  return { tool, search, sources: async (query: string) => (await search(query)).map(({ source }) => source) };
}

test('tracked instructions, decisions and commits are found with their source, however they were saved', async () => {
  const desk = new Desk();
  const repo = newRepo({
    'web/CLAUDE.md': Buffer.from('\ufeff# Café\r\n\r\nKiwi one\r\n', 'utf16le'),
    'docs/adr/0001 größe.md': Buffer.from('Kiwi café\r', 'latin1'),
    'README.md': 'Kiwi in no source',
  });
  repo.commit('Drop the kiwi\n\nIt leaked token=abc123def456').write({ 'DECISIONS.md': 'Kiwi untracked' });
  await read(desk, join(repo.folder, 'web'), ['windows-1252']);
  const found = await agentIn(desk, repo.folder).search('kiwi');
  expect(Object.fromEntries(found.map(({ source, content }) => [source, content]))).toEqual({
    'web/CLAUDE.md:3': 'Kiwi one',
    'docs/adr/0001 größe.md:1': 'Kiwi café',
    [`commit ${repo.git(['rev-parse', 'HEAD']).slice(0, 12)}`]: 'Drop the kiwi\n\nIt leaked token=[redacted]',
  });
});

test('facts and passages share the results, and the one with more of the question comes first', async () => {
  const [desk, repo] = [new Desk(), newRepo()];
  desk.fact('late', 'Ada sends invoices late');
  await read(desk, repo.folder);
  const { search } = agentIn(desk, repo.folder);
  expect(await search('How are invoices rounded?')).toMatchObject([{ kind: 'repository' }, { id: 'late' }]);
  expect(await search('late invoices', 1)).toMatchObject([{ id: 'late' }]);
});

test('a watcher looks now and then, and drops removed text and rewritten history', async () => {
  const [desk, repo] = [new Desk(), newRepo().commit('Try the walrus cache')];
  let now = 0;
  const watch = repoWatcher(expect.unreachable as () => void, () => now);
  const look = (): Promise<void> =>
    watch(
      readyAccess(() => desk.store),
      repo.folder,
    );
  const { sources } = agentIn(desk, repo.folder);
  await look();
  repo.write({ 'AGENTS.md': 'Deploys happen on Fridays.' }).git(['commit', '-qa', '--amend', '-m', 'Move the day']);
  await look();
  expect(await sources('walrus banker')).toHaveLength(2);
  now += 60_000;
  await look();
  expect([await sources('walrus banker'), await sources('deploys')]).toEqual([[], ['AGENTS.md:1']]);
  rmSync(join(repo.folder, 'AGENTS.md'));
  now += 60_000;
  await look();
  expect(await sources('deploys')).toEqual([]);
});

test('a watcher skips a file that is not UTF-8 with one warning, and keeps one that a person had read', async () => {
  const western = (text: string): Buffer => Buffer.from(text, 'latin1');
  const [desk, repo] = [new Desk(), newRepo({ 'AGENTS.md': western('Kiwi café'), 'CLAUDE.md': 'Kiwi größe' })];
  const warnings: unknown[] = [];
  let now = 0;
  const watch = repoWatcher(
    (warning) => warnings.push(warning),
    () => now,
  );
  const look = async (): Promise<string[]> => {
    now += 60_000;
    await watch(
      readyAccess(() => desk.store),
      repo.folder,
    );
    return (await agentIn(desk, repo.folder).search('kiwi')).map(({ content }) => content).sort();
  };
  expect([await look(), await look()]).toEqual([['Kiwi größe'], ['Kiwi größe']]);
  await read(desk, repo.folder, ['AGENTS.md=windows-1252']);
  repo.write({ 'CLAUDE.md': 'Kiwi süß' });
  expect(await look()).toEqual(['Kiwi café', 'Kiwi süß']);
  expect(warnings).toEqual([expect.stringMatching(/AGENTS\.md is not valid UTF-8.*--encoding/)]);
  repo.write({ 'AGENTS.md': western('Kiwi crème') });
  expect([await look(), warnings.length]).toEqual([['Kiwi süß'], 2]);
});

test('worktrees are one repository, and two of one name share neither sources nor notes', async () => {
  const [desk, first, second] = [new Desk(), newRepo(), newRepo({ 'AGENTS.md': 'Invoices are never rounded.' })];
  const worktree = join(scratchFolder(), 'feature');
  first.git(['worktree', 'add', '-q', worktree]);
  for (const folder of [worktree, first.folder, second.folder]) await read(desk, folder);
  expect(allRepos(desk.store).map(({ name }) => name)).toEqual(['app', 'app-2']);
  await agentIn(desk, first.folder).tool('memory_conclude', { content: 'The invoices job needs Redis' });
  const told = async (repo?: string, agent = 'sage'): Promise<string[]> =>
    (await agentIn(desk, repo, { agent }).search('invoices')).map(({ content }) => content).sort();
  expect(await told(worktree, 'pip')).toEqual([
    'Invoices are rounded with the banker rule.',
    'The invoices job needs Redis',
  ]);
  expect([await told(second.folder), await told()]).toEqual([['Invoices are never rounded.'], []]);

  await removeRepo(desk.store, importedRepo(desk.store, 'app-2'));
  expect([await told(second.folder), (await told(worktree)).length]).toEqual([[], 2]);
});

test('a conversation is sent a strong match once, and a stranger or a group is sent none', async () => {
  const [desk, { folder: repo }] = [new Desk(), newRepo()];
  const question = 'How are invoices rounded?';
  const owner = new Chat(desk, { platform: 'cli', user_id: null, user_peer: 'ada', repo });
  await owner.send('start');
  await expect.poll(() => getRepo(desk.store, locateCheckout(repo).id)?.version, { timeout: 20_000 }).toBeTruthy();
  expect(await owner.recall('My cat sat on the invoices again')).not.toContain('banker');
  expect(await owner.recall(question)).toContain(
    '## From the repository\n- Guide: Invoices are rounded with the banker rule. (source=AGENTS.md:3)',
  );
  expect(await owner.recall(question)).toBe('');
  for (const who of [{ user_id: '99' }, { chat_type: 'group', chat_id: '7' }]) {
    const chat = new Chat(desk, { ...who, repo });
    await chat.send('start');
    const tools = ['memory_search', 'memory_context'].map((name) => chat.tool(name, { query: question }));
    expect(JSON.stringify([await chat.recall(question), await Promise.all(tools)])).not.toContain('banker');
  }
});

test("a claim withholds a passage by its path, from other agents' searches and context", async () => {
  const [desk, repo] = [new Desk(), newRepo({ 'risk_guard/AGENTS.md': 'Limits reset nightly.' })];
  await read(desk, repo.folder);
  const [holder, other] = [agentIn(desk, repo.folder), agentIn(desk, repo.folder, { agent: 'pip' })];
  await holder.tool('memory_claim', { topic: 'risk guard' });
  const query = 'limits reset';
  expect(await other.tool('memory_search', { query })).toMatchObject({
    results: [],
    withheld: [{ topic: 'risk guard' }],
  });
  expect((await other.tool('memory_context', { query })).context).not.toContain('nightly');
  expect((await holder.tool('memory_context', { query })).context).toContain('nightly');
});

test('a forgotten passage leaves no bytes, and stays out when its file changes', async () => {
  const guide = `${GUIDE}\nAsk Zoltanka about quokkas.\n\n## Zoltanka\n\nAway in wombatember.\n`;
  const [desk, repo] = [new Desk().peer('zed', 'Zoltanka'), newRepo({ 'AGENTS.md': guide }).commit('Thank Zoltanka')];
  await read(desk, repo.folder);
  const receipt = await forget(desk.store, forgetRequestSchema.parse({ peer: 'zed' }), OPERATOR);
  expect(receipt.erased.passage).toBe(3);
  expect(readFileSync(desk.path, 'latin1')).not.toMatch(/zoltank|quokk|wombat/i);
  await read(desk, repo.commit('Shift', { 'AGENTS.md': `Intro\n\n${guide}` }).folder);
  expect(await agentIn(desk, repo.folder).sources('Zoltanka quokkas wombatember banker')).toEqual(['AGENTS.md:5']);
});

test('a long history is read in batches, and an empty one is no error', async () => {
  const [desk, repo] = [new Desk(), new GitRepo(scratchFolder())];
  await read(desk, repo.folder);
  const commit = (n: number): string =>
    `commit refs/heads/main\ncommitter T <t@example.com> ${1.7e9 + n} +0000\ndata <<END\nStep n${n}x\nEND\n`;
  repo.git(['fast-import', '--quiet'], Array.from({ length: 450 }, (_, n) => commit(n)).join(''));
  const outcomes = await Promise.allSettled([read(desk, repo.folder), read(desk, repo.folder)]);
  expect(outcomes.map(({ status }) => status)).toContain('fulfilled');
  expect(countPassages(desk.store, locateCheckout(repo.folder).id)).toBe(450);
  expect((await agentIn(desk, repo.folder).search('step n7x'))[0]?.content).toBe('Step n7x');
});

test.skipIf(process.platform === 'win32')(
  "a repository's config runs nothing, and its links lead only to tracked files",
  async () => {
    const [desk, repo, outside] = [new Desk(), newRepo(), scratchFolder()];
    writeFileSync(join(outside, 'diary'), 'The banker is outside');
    symlinkSync(join(outside, 'diary'), join(repo.folder, 'DECISIONS.md'));
    symlinkSync('AGENTS.md', join(repo.folder, 'CLAUDE.md'));
    repo.commit('Link');
    const program = join(outside, 'program');
    writeFileSync(program, '#!/bin/sh\ntouch "$0.ran"\n');
    chmodSync(program, 0o755);
    for (const key of ['core.fsmonitor', 'core.pager']) repo.git(['config', key, program]);
    await read(desk, repo.folder);
    expect(existsSync(`${program}.ran`)).toBe(false);
    expect(await agentIn(desk, repo.folder).sources('banker')).toEqual(['AGENTS.md:3']);
  },
);

test('a folder that is no repository is named once while memory goes on working, and so is a missing git', async () => {
  const [desk, folder] = [new Desk(), scratchFolder()];
  desk.fact('tea', 'Ada likes tea');
  const errors: unknown[] = [];
  let now = 0;
  const watch = repoWatcher(
    (error) => errors.push(error),
    () => now,
  );
  for (; now < 180_000; now += 60_000)
    await watch(
      readyAccess(() => desk.store),
      folder,
    );
  expect(errors).toMatchObject([{ message: expect.stringContaining('is not a git repository') }]);
  expect(await agentIn(desk, folder).search('tea')).toMatchObject([{ id: 'tea' }]);
  vi.stubEnv('PATH', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(failureOf(() => locateCheckout(folder)).message).toContain('Install git');
});

test('among passages that share its words, a question is answered with the right file and line', async () => {
  const rules = [
    '# Working on the shop',
    'Edit the schema only through a migration.',
    'A released build is tagged, and its notes go\non the website.',
    'A released migration is never edited: add the next one.',
    'Edit the fixtures freely.',
  ];
  const repo = newRepo({
    'AGENTS.md': rules.join('\n\n'),
    'web/CLAUDE.md': '# The page\n\nEdit the styles in one file.\n\nThe page is released with the server.\n',
    'docs/adr/0001-migrations.md': '# Migrations\n\nEach migration runs in a transaction.\n\nA backup comes first.\n',
  });
  repo.commit('Add a migration for refunds').commit('Edit the release notes');
  const desk = new Desk();
  await read(desk, repo.folder);
  const [best, ...others] = await agentIn(desk, repo.folder).sources('May I edit a released migration?');
  expect(best).toBe('AGENTS.md:8');
  expect(others.length).toBeGreaterThan(4);
});
