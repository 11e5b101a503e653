import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from './desk.ts';
import { contractBreaches, HAS_CONTRACT } from './honcho-contract.ts';
import { startHonchoServer } from './honcho-server.ts';

const PEERS = '/workspaces/hermes/peers/list';
const EMPTY_PAGE = { items: [], total: 0, page: 1, size: 50, pages: 0 };

const breachesOf = (path: string, body: unknown = {}, reply: unknown = EMPTY_PAGE): string[] =>
  contractBreaches({ method: 'POST', url: new URL(`http://127.0.0.1/v3${path}`), body }, reply);

describe.skipIf(!HAS_CONTRACT)("against Honcho's OpenAPI file, which MEMDESK_HONCHO_OPENAPI names", () => {
  test('a sound request and reply pass', () => {
    expect(breachesOf(`${PEERS}?page=1&size=50`)).toEqual([]);
  });

  test('a wrong route, parameter, value, body or reply is a breach', () => {
    expect(breachesOf('/nowhere')).toEqual([expect.stringContaining('is no route')]);
    expect(breachesOf(`${PEERS}?colour=1`)).toEqual([expect.stringContaining('takes no colour')]);
    expect(breachesOf(`${PEERS}?page=0`)).toEqual([expect.stringContaining('parameters/')]);
    expect(breachesOf(PEERS, { filters: 7 })).toEqual([expect.stringContaining('requestBody/')]);
    expect(breachesOf(PEERS, {}, { ...EMPTY_PAGE, items: [{}] })).toEqual([expect.stringContaining('responses/200')]);
  });

  test('a breach fails the test that used the mock', async () => {
    const server = await startHonchoServer({ peers: [] });
    await fetch(`${server.baseUrl}${PEERS}?colour=1`, { method: 'POST', body: '{}' });
    await expect(server.close()).rejects.toThrow('takes no colour');
  });
});

test('an OpenAPI file that is named and missing is an error', async () => {
  vi.stubEnv('MEMDESK_HONCHO_OPENAPI', join(scratchFolder(), 'missing.json'));
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.resetModules();
  await expect(import('./honcho-contract.ts')).rejects.toThrow('missing.json, which does not exist');
});
