import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { FoundSources, ImportJob } from '../../shared/routes/imports.ts';
import { importer } from '../importers/importer.ts';
import { apiOf, type Call } from '../testing/api.ts';
import { runCommand } from '../testing/command.ts';
import { Desk, scratchFolder } from '../testing/desk.ts';
import { interfaceLines, type OpenApi } from '../testing/interface-lines.ts';
import { scratchHome } from '../testing/junk-imports.ts';

vi.mock(import('../importers/table.ts'), async (original) => {
  const table = await original();
  const notes = importer({
    name: 'test-notes',
    label: 'Notes',
    summary: 'Import a text file with a fact on each line',
    example: 'notes.txt --dry-run',
    argument: 'file',
    options: {
      ...table.PEERS,
      mostLines: { value: 'n', help: 'a number' },
      sideFile: { value: 'file', help: 'a place' },
    },
    load: async () => (await import('../testing/notes-importer.ts')).notesSource,
  });
  return { ...table, IMPORTERS: [...table.IMPORTERS, notes] };
});

const NOTES = Buffer.from('Likes tea\r\n\r\nRuns a café\r\n');
const AS_ADA = { kind: 'test-notes', user_peer: 'ada', assistant_peer: 'sage' };

const upload = (bytes: Buffer): object => ({ name: 'notes.txt', base64: bytes.toString('base64') });

async function finished(call: Call, mode: ImportJob['mode'], source: object): Promise<ImportJob> {
  const latest = async (): Promise<ImportJob> =>
    (await call('GET', '/api/imports/latest')).json<{ job: ImportJob }>().job;
  expect((await call('POST', '/api/imports', { mode, source })).json()).toMatchObject({ mode });
  await expect.poll(async () => (await latest()).running, { timeout: 30_000 }).toBe(false);
  return latest();
}

test('a row is a command with help, a dry run, one history entry and an undo', async () => {
  const desk = new Desk();
  const file = join(scratchFolder(), 'notes.txt');
  writeFileSync(file, NOTES);
  const run = (...args: string[]) =>
    runCommand(desk.path, 'import', 'test-notes', file, '--user-peer', 'ada', '--assistant-peer', 'sage', ...args);

  expect((await run('--help')).stdout).toMatch(/<file>.*--user-peer <id>.*--apply.*import test-notes notes\.txt/s);
  expect(JSON.parse((await run('--dry-run', '--json')).stdout)).toMatchObject({ counts: { facts: 2 } });
  expect(desk.facts()).toEqual([]);

  const { history_id } = JSON.parse((await run('--apply', '--json')).stdout) as { history_id: string };
  expect(desk.facts()).toEqual(['Likes tea', 'Runs a café']);
  expect((await run('--apply')).stdout).toContain('2 were already there');
  expect((await runCommand(desk.path, 'history')).stdout).toContain('Import from the notes in');
  await runCommand(desk.path, 'undo', history_id);
  expect(desk.facts()).toEqual([]);
});

test('a row is a preview and a job over HTTP, which fill in its defaults', async () => {
  const desk = new Desk();
  const call = await apiOf(desk.store);
  const { outcome } = await finished(call, 'dry-run', { kind: 'test-notes', file: upload(NOTES) });
  expect(outcome).toMatchObject({ counts: { facts: 2 }, preview: { peers: [{ id: 'user' }, { id: 'assistant' }] } });
  expect(desk.facts()).toEqual([]);
  await finished(call, 'apply', { ...AS_ADA, file: upload(NOTES) });
  expect(desk.facts()).toEqual(['Likes tea', 'Runs a café']);
});

test('an upload that is not UTF-8 is refused until its encoding is named', async () => {
  const desk = new Desk();
  const call = await apiOf(desk.store);
  const source = { ...AS_ADA, file: upload(Buffer.from('Runs a café', 'latin1')) };
  expect((await finished(call, 'apply', source)).error).toMatchObject({
    details: { undecodable: { file: 'notes.txt' } },
  });
  expect(desk.facts()).toEqual([]);
  await finished(call, 'apply', { ...source, encoding: 'windows-1252' });
  expect(desk.facts()).toEqual(['Runs a café']);
});

test('a row is in OpenAPI and among the forms of the dashboard, without its options that name a place', async () => {
  scratchHome();
  const call = await apiOf(new Desk().store);
  const lines = interfaceLines((await call('GET', '/api/openapi.json')).json<OpenApi>());
  const keys = ['kind = test-notes', 'file.base64', 'user_peer', 'most_lines', 'side_file'];
  expect(keys.filter((key) => !lines.includes(`api startImport body.source.${key}`))).toEqual(['side_file']);
  expect((await call('GET', '/api/imports/sources')).json<FoundSources>().forms?.at(-1)).toMatchObject({
    label: 'Notes',
    takes_file: true,
    fields: [{ key: 'user_peer', label: 'User peer', default: 'user' }, { key: 'assistant_peer' }, { is_number: true }],
  });
});

test.each([
  [{ kind: 'test-notes' }, 'file is required'],
  [{ kind: 'test-notes', file: '/tmp/notes.txt' }, 'file must be an object'],
  [{ kind: 'test-notes', file: upload(NOTES), side_file: 'notes.txt' }, 'unknown key "side_file"'],
  [{ kind: 'test-notes', file: upload(NOTES), user_peer: 'assistant' }, 'its own id'],
  [{ kind: 'test-notes', file: upload(NOTES), user_peer: ' ' }, 'is blank'],
  [{ kind: 'test-notes', file: upload(NOTES), encoding: 'ansi' }, 'Examples are'],
  [{ kind: 'honcho', source_db: 'honcho.sqlite' }, 'source.kind'],
])('the request %j is refused', async (source, why) => {
  const reply = await (await apiOf(new Desk().store))('POST', '/api/imports', { mode: 'apply', source });
  expect(reply.json()).toMatchObject({ error: { code: 'invalid', message: expect.stringContaining(why) } });
});

test('the example in the docs is the importer that these tests run', () => {
  const read = (path: string): string => readFileSync(join(import.meta.dirname, path), 'utf8').replaceAll('\r', '');
  const body = read('../testing/notes-importer.ts').replace(/^import .*\n/gm, '');
  expect(read('../../docs/contributing.md')).toContain(body);
});
