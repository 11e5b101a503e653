import { execFileSync } from 'node:child_process';
import { symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { agentScope } from '../../recall/scope.ts';
import { Desk } from '../../testing/desk.ts';
import { Home } from '../../testing/imports/other-programs.ts';
import { locateCheckout } from '../repo/git.ts';

const topic = (front: string, body: string): string => `---\n${front}\n---\n\n${body}\n`;
const projectOf = (folder: string): string => `.claude/projects/${folder.replace(/[^A-Za-z\d]/g, '-')}`;

/** Each fact of a dry run, as "observer status kind: content". */
async function planned(home: Home, ...args: string[]): Promise<string[]> {
  const { facts } = await home.plan(...args);
  return facts.map((fact) => `${fact.observer_peer_id} ${fact.status} ${fact.kind}: ${fact.content}`);
}

test("each of Claude Code's topic files is one fact, of its type and date", async () => {
  const home = new Home();
  const write = (name: string, text: string): string => home.write(`.claude/projects/-app/memory/${name}`, text);
  write('MEMORY.md', '# Memory index\n\n- [Tea](tea.md) — drinks\n- Builds with make');
  write('a.md', topic('description: a: b\ntype: user\nmodified: 2026-03-02T09:00:00+01:00', 'Drinks oolong.'));
  write('b.md', topic('name: tests\nmetadata:\n  type: feedback', 'No mocks.\n\n**Why:** see [[tea]].'));
  utimesSync(write('c.md', '- Has no\n- front matter'), 86_400, 86_400);
  expect(await planned(home, 'claude-code')).toEqual([
    'claude-code active note: Builds with make',
    'claude-code active user_profile: Drinks oolong.',
    'claude-code active preference: No mocks.\n**Why:** see [[tea]].',
    'claude-code active note: - Has no\n- front matter',
  ]);
  const { facts, warnings } = await home.plan('claude-code');
  expect([facts[1]?.created_at, facts[3]?.created_at]).toEqual(['2026-03-02 08:00:00', '1970-01-02 00:00:00']);
  expect(warnings).toEqual([expect.stringContaining('folder was not found')]);

  write('a.md', '---\nname: tea\ndescr');
  await expect(home.plan('claude-code')).rejects.toThrow('cut off');
});

test("a project's memory is told in its repository alone, which settings or a transcript name", async () => {
  const desk = new Desk();
  const home = new Home(desk.path);
  const [app, site] = [home.repository('my.app'), home.repository('site')];
  home.write('.claude.json', JSON.stringify({ projects: { [app]: {} } }));
  home.write(`${projectOf(site)}/1.jsonl`, `{"type":"summary"}\n${JSON.stringify({ cwd: join(site, 'src') })}\n`);
  for (const folder of [app, site])
    home.write(`${projectOf(folder)}/memory/a.md`, topic('type: project', 'Ships daily'));
  home.write(`${projectOf(app)}/memory/b.md`, topic('type: reference', 'Bugs are in Linear'));
  home.write(`${projectOf(app)}/memory/c.md`, topic('type: user', 'Drinks oolong'));
  expect((await home.import('claude-code')).warnings).toEqual([]);

  const toldIn = (folder: string | undefined, agentId = 'claude-code'): string[] => {
    const repoId = folder && locateCheckout(folder).id;
    const scope = agentScope(desk.store, { agentId, audience: { kind: 'owner' }, repoId });
    const context = desk.context({ scope }, { subject_peer_id: 'cli-default', observer_peer_id: agentId });
    return ['daily', 'Linear', 'oolong'].filter((word) => context.includes(word));
  };
  expect([toldIn(app), toldIn(site), toldIn(undefined), toldIn(app, 'sage')]).toEqual([
    ['daily', 'Linear', 'oolong'],
    ['daily', 'oolong'],
    ['oolong'],
    ['daily', 'Linear'],
  ]);
});

test('instructions are candidates, without includes, twins and what the repository tracks', async () => {
  const home = new Home();
  const app = home.repository('app');
  home.write('.claude.json', JSON.stringify({ projects: { [app]: {}, [home.folder]: {} } }));
  home.write('.claude/settings.json', '{"autoMemoryDirectory": "~/moved"}');
  home.write('moved/tea.md', topic('type: user', 'Drinks oolong'));
  const global = home.write('.claude/CLAUDE.md', '@~/other.md\n\n## Tools\n- Use pnpm. <!-- why -->');
  home.write('.claude/rules/a.md', topic('paths:\n  - "*.ts"', '- No any.'));
  symlinkSync(global, join(home.folder, '.claude/rules/b.md'));
  home.write('app/CLAUDE.md', '- Tracked.');
  home.write('app/CLAUDE.local.md', '- Use port 81.');
  execFileSync('git', ['-C', app, 'add', 'CLAUDE.md']);
  expect((await planned(home, 'claude-code')).sort()).toEqual([
    'claude-code active user_profile: Drinks oolong',
    ...['No any.', 'Tools: Use pnpm.', 'Use port 81.'].map((rule) => `claude-code candidate convention: ${rule}`),
  ]);
});

test("Gemini CLI's and Codex's files go to their agents", async () => {
  const home = new Home();
  const gemini = home.write(
    '.gemini/GEMINI.md',
    '- Be brief.\n## Gemini Added Memories\n- I use fish.\n## Git\n- Rebase.',
  );
  expect(await planned(home, 'markdown', gemini)).toEqual([
    'gemini active note: I use fish.',
    'gemini candidate convention: Be brief.',
    'gemini candidate convention: Git: Rebase.',
  ]);
  const app = home.repository('app');
  home.write('.gemini/tmp/app/.project_root', app);
  const notes = home.write('.gemini/tmp/app/memory/MEMORY.md', '- Ships daily');
  expect((await home.plan('markdown', notes)).facts).toMatchObject([{ shares: [`repo:${locateCheckout(app).id}`] }]);

  home.write('.codex/AGENTS.md', '- Use npm.');
  home.write('.codex/AGENTS.override.md', '- Use pnpm.');
  expect(await planned(home, 'markdown', '~/.codex')).toEqual(['codex candidate convention: Use pnpm.']);
});

test('a folder is read without its hidden files, and one with no Markdown is refused', async () => {
  const home = new Home();
  home.write('notes/.trash/old.md', '- Old');
  home.write('notes/photo.png', 'not text');
  await expect(home.plan('markdown', '~/notes')).rejects.toThrow('no Markdown memories');
  home.write('notes/people/tomas.md', topic('title: Tomas', '- Sails'));
  home.write('notes/USER.md', 'Rows,\nbadly\n§\nDives');
  symlinkSync(join(home.folder, 'notes'), join(home.folder, 'notes/loop'));
  const { facts } = await home.plan('markdown', '~/notes');
  expect(facts.map(({ content }) => content)).toEqual(['Rows,\nbadly', 'Dives', 'Tomas: Sails']);
});

test("OpenClaw's profile keeps its dates and statuses, and loses its template", async () => {
  const home = new Home();
  vi.stubEnv('TZ', 'Asia/Tokyo');
  const entry = (day: string, status: string, text: string): string =>
    `<!-- observed: ${day} | status: ${status} -->\n\n- ${text}\n`;
  const lines = [
    '# USER.md - User Model\n\nWrite one directive an entry:\n',
    `\`\`\`md\n${entry('2026-01-01', 'active', 'An example.')}\`\`\`\n`,
    '- **Name:** Ada\n- **Timezone:**\n- **Pronouns:** _(optional)_\n\n_(A hint.)_\n\n## Directives\n',
    entry('YYYY-MM-DD', 'active', 'Prefer ...'),
    entry('2026-02-01', 'superseded', 'Prefer miles.'),
    entry('2026-03-02', 'active', 'Prefer metric.'),
  ];
  home.write('.openclaw/workspace/USER.md', lines.join('\n'));
  home.write('.openclaw/workspace/users/tomas/USER.md', '- Sails');
  expect((await home.plan('openclaw')).facts).toMatchObject([
    { subject_peer_id: 'cli-default', content: 'Name: Ada', kind: 'user_profile', status: 'active' },
    { content: 'Prefer miles.', status: 'superseded' },
    { content: 'Prefer metric.', status: 'active', created_at: '2026-03-01 15:00:00' },
    { subject_peer_id: 'tomas', content: 'Sails' },
  ]);
});

test("OpenClaw's memory and daily notes come without dreams, chats and repeats, each to its agent", async () => {
  const home = new Home();
  const files = {
    'MEMORY.md':
      '- The NAS is upstairs. <!-- importance: 7 -->\n## Promoted From Short-Term Memory (2026-03-03)\n- Fixed the fan. [score=0.9 source=memory/2026-03-02.md:1-1]',
    'memory/2026-03-02.md':
      '# 2026-03-02\n- Fixed the fan.\n- Bought a disk.\n<!-- openclaw:dreaming:rem:start -->\n- A dream\n<!-- openclaw:dreaming:rem:end -->',
    'memory/2026-03-02-chat.md': '# Session: 2026-03-02\n- user: hello',
    'memory/dreaming/2026-03-02.md': '- A dream',
    'DREAMS.md': '- A dream',
  };
  for (const [name, text] of Object.entries(files)) home.write(`.openclaw/workspace/${name}`, text);
  home.write('.openclaw/workspace-ops/MEMORY.md', '- Pages at night');
  home.write('.openclaw-work/workspace/MEMORY.md', '- Files expenses');
  expect(await planned(home, 'openclaw', '--assistant-peer', 'pip')).toEqual([
    'pip active agent_memory: The NAS is upstairs.',
    'pip active agent_memory: Fixed the fan.',
    'pip candidate note: Bought a disk.',
    'ops active agent_memory: Pages at night',
    'work active agent_memory: Files expenses',
  ]);
  vi.stubEnv('OPENCLAW_WORKSPACE_DIR', '~/.openclaw/workspace-ops');
  expect((await home.plan('openclaw')).facts).toMatchObject([
    { subject_peer_id: 'default', observer_peer_id: 'default' },
  ]);
});
