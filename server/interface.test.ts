import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { apiOf } from './testing/api.ts';
import { Desk } from './testing/desk.ts';
import { interfaceLines, type OpenApi } from './testing/interface-lines.ts';

const SNAPSHOT = join(import.meta.dirname, 'interface.txt');

test('no command, flag, route, parameter, reply key or tool that was promised has gone', async () => {
  const call = await apiOf(new Desk().store);
  const offered = new Set(interfaceLines((await call('GET', '/api/openapi.json')).json<OpenApi>()));
  const promised = readFileSync(SNAPSHOT, 'utf8').split(/\r?\n/).filter(Boolean);
  // `npm run record:interface` only adds, so a line can go only by hand.
  if (process.env.MODE === 'record')
    writeFileSync(SNAPSHOT, `${[...new Set([...promised, ...offered])].sort().join('\n')}\n`);

  expect(new Set(promised.map((line) => line.split(' ')[0]))).toEqual(new Set(['api', 'cli', 'tool']));
  const gone = promised.filter((line) => !offered.has(line));
  expect(gone, 'Scripts and agents rely on these. Keep the old name beside a new one').toEqual([]);
});
