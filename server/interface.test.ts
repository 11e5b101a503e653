import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { apiOf } from './testing/api.ts';
import { Desk } from './testing/desk.ts';
import { interfaceLines, type OpenApi } from './testing/interface-lines.ts';

const SNAPSHOT = join(import.meta.dirname, 'interface.txt');

const recordedLines = (): string[] => readFileSync(SNAPSHOT, 'utf8').split(/\r?\n/).filter(Boolean);

async function offeredLines(): Promise<Set<string>> {
  const call = await apiOf(new Desk().store);
  return new Set(interfaceLines((await call('GET', '/api/openapi.json')).json<OpenApi>()));
}

test('no command, flag, route, parameter, reply key or tool that was promised has gone', async () => {
  const [offered, promised] = [await offeredLines(), recordedLines()];
  expect(new Set(promised.map((line) => line.split(' ')[0]))).toEqual(new Set(['api', 'cli', 'tool']));
  const gone = promised.filter((line) => !offered.has(line));
  expect(gone, 'Scripts and agents rely on these. Keep the old name beside a new one').toEqual([]);
});

test('every name that is offered is recorded', async () => {
  const offered = await offeredLines();
  // `npm run record:interface` only adds, so a line can go only by hand.
  if (process.env.MODE === 'record')
    writeFileSync(SNAPSHOT, `${[...new Set([...recordedLines(), ...offered])].sort().join('\n')}\n`);

  const recorded = new Set(recordedLines());
  const unrecorded = [...offered].filter((line) => !recorded.has(line));
  expect(unrecorded, 'Nothing guards these names yet. Run `npm run record:interface`').toEqual([]);
});
