import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { apiOf } from '../testing/api.ts';
import { runCommand } from '../testing/command.ts';
import { Desk, scratchFolder } from '../testing/desk.ts';
import { GitRepo } from '../testing/git-repo.ts';
import { writeMemoryFile } from '../testing/hermes-home.ts';
import { scratchHome } from '../testing/junk-imports.ts';

const western = (text: string): Buffer => Buffer.from(text.replace('€', '\x80'), 'latin1');
const PAIR = ['--peer', 'ada', '--observer', 'sage'];
const WESTERN = ['--encoding', 'windows-1252'];

const patchWith = (content: string): string =>
  JSON.stringify({ subject_peer_id: 'ada', observer_peer_id: 'sage', new_facts: [{ content }] });

function saved(bytes: Buffer | string, name = 'saved.json', folder = scratchFolder()): string {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

test.each([
  [['propose'], patchWith('Café at 5 €'), []],
  [['apply-patch'], patchWith('Café at 5 €'), ['--apply']],
  [['card', 'replace', '--from-file'], '["Café at 5 €"]', PAIR],
  [['golden', 'add'], '{"query": "Café at 5 €"}', []],
  [['golden-recall', '--cases'], '{"query": "Café at 5 €"}', []],
])('%j refuses a file in windows-1252 until that is named', async (command, text, flags) => {
  const desk = new Desk();
  const file = saved(western(text));
  const before = desk.rows();
  expect(await runCommand(desk.path, ...command, file, ...flags)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/saved\.json is not valid UTF-8: line 1 .*--encoding/),
  });
  expect(desk.rows()).toEqual(before);
  expect((await runCommand(desk.path, ...command, file, ...flags, ...WESTERN, '--json')).stdout).toContain(
    'Café at 5 €',
  );
});

test.each([
  [['import', 'bundle'], 'not the start of a bundle'],
  [['shadow-summary', '--log'], 'of the log is damaged'],
  [['import', 'honcho', '--source-db', 'none', '--dry-run', '--identity-map'], '"é€" is none of its sections'],
])('%j gets as far as the content only once the encoding is named', async (command, complaint) => {
  const { path } = new Desk();
  const file = saved(western('{"é€": 1}'));
  expect((await runCommand(path, ...command, file)).stderr).toContain('saved.json is not valid UTF-8');
  expect((await runCommand(path, ...command, file, ...WESTERN)).stderr).toContain(complaint);
});

test('an unknown encoding is wrong usage, with examples', async () => {
  expect(await runCommand(new Desk().path, 'propose', 'patch.json', '--encoding', 'ansi')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('windows-1252, iso-8859-2'),
  });
});

test('a folder of patches in two encodings is queued with neither garbled', async () => {
  const [desk, folder] = [new Desk(), scratchFolder()];
  saved(patchWith('Likes crème brûlée'), 'new.json', folder);
  const old = saved(western(patchWith('Runs a café')), 'old.json', folder);
  const forAll = await runCommand(desk.path, 'propose', folder, ...WESTERN);
  expect([forAll.code, desk.queue().length]).toEqual([1, 1]);
  expect(forAll.stderr).toMatch(/new\.json is valid UTF-8.*FILE=windows-1252/);
  expect((await runCommand(desk.path, 'propose', folder, '--encoding', `${old}=windows-1252`)).code).toBe(0);
  for (const id of desk.queue()) desk.approve(id);
  expect(desk.facts()).toEqual(['Likes crème brûlée', 'Runs a café']);
});

test("Hermes' two files may differ in encoding, and until both can be read neither is imported", async () => {
  const [desk, home] = [new Desk(), scratchHome()];
  writeMemoryFile(home, 'USER.md', western('Runs a café'));
  writeMemoryFile(home, 'MEMORY.md', 'Speaks Türkçe');
  const run = (...flags: string[]) => runCommand(desk.path, 'import', 'hermes-markdown', '--apply', ...flags);
  const before = desk.rows();
  expect((await run()).stderr).toContain('USER.md is not valid UTF-8');
  expect((await run(...WESTERN)).stderr).toContain('MEMORY.md is valid UTF-8');
  expect(desk.rows()).toEqual(before);
  await run('--encoding', 'USER.md=windows-1252');
  expect(desk.store.column('SELECT content FROM facts ORDER BY content')).toEqual(['Runs a café', 'Speaks Türkçe']);
  expect((await runCommand(desk.path, 'shadow-replay')).stderr).toContain('USER.md is not valid UTF-8');
  expect((await runCommand(desk.path, 'shadow-replay', '--encoding', 'USER.md=windows-1252')).code).toBe(0);
});

test('a repository is refused with the flag that reads it, and a wrong encoding can be corrected', async () => {
  const desk = new Desk();
  const repo = new GitRepo(join(scratchFolder(), 'app'))
    .write({ 'AGENTS.md': western('Kiwi café'), 'web/AGENTS.md': 'Kiwi größe', 'adr/logo.txt': 'PNG\0' })
    .commit('Start');
  const run = (...flags: string[]) => runCommand(desk.path, 'import', 'repo', repo.folder, ...flags);
  const passages = () => desk.store.column('SELECT content FROM desk_passages WHERE path NOT NULL ORDER BY content');
  expect(await run()).toMatchObject({ code: 1, stderr: expect.stringContaining('--encoding AGENTS.md=windows-1252') });
  expect((await run(...WESTERN)).stderr).toContain('web/AGENTS.md is valid UTF-8');
  expect(passages()).toEqual([]);
  expect((await run('--encoding', 'AGENTS.md=windows-1251')).stdout).toContain('adr/logo.txt has NUL bytes');
  await run('--encoding', 'AGENTS.md=windows-1252');
  expect(passages()).toEqual(['Kiwi café', 'Kiwi größe']);
});

test("a path in Hermes' memdesk.json is never garbled, and --db does without that file", async () => {
  const home = scratchHome();
  saved(western('{"db": "café.sqlite"}'), 'memdesk.json', home);
  expect((await runCommand('', 'status')).stderr).toMatch(/memdesk\.json is not valid UTF-8.*Save it as UTF-8\.$/m);
  expect((await runCommand(new Desk().path, 'status')).code).toBe(0);
});

test.each([
  ['/api/proposals', patchWith('Café at 5 €')],
  ['/api/golden-cases', '{"query": "Café at 5 €"}'],
])('%s refuses a body in windows-1252 until that is named', async (route, text) => {
  const call = await apiOf(new Desk().store);
  const post = async (query: string) =>
    (await call('POST', route + query, western(text), { 'content-type': 'text/plain' })).body;
  expect(await post('')).toMatch(/"invalid".*\?encoding=windows-1252.*"undecodable"/);
  expect(await post('?encoding=ansi')).toMatch(/"invalid".*Examples are windows-1252/);
  expect(await post('?encoding=windows-1252')).toContain('Café at 5 €');
});

test('discovery offers a memory file that needs an encoding, and says what it skipped', async () => {
  const home = scratchHome();
  writeMemoryFile(home, 'USER.md', western('Runs a café'));
  saved(western('{"workspace": "café"}'), 'honcho.json', home);
  const call = await apiOf(new Desk().store);
  const failures = [/USER\.md.*choose its encoding/, /honcho\.json.*Save it as UTF-8/];
  expect((await call('GET', '/api/imports/sources')).json()).toMatchObject({
    hermes: [
      { markdown: { entries: 0 }, failures: failures.map((failure): unknown => expect.stringMatching(failure)) },
    ],
    honcho: null,
  });
});
