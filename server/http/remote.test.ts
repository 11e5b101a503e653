import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { MemdeskError } from '../../shared/errors.ts';
import { changeSettings } from '../review/settings.ts';
import { getSetting } from '../store/tables/settings.ts';
import { apiOf, type Call } from '../testing/api.ts';
import { Desk } from '../testing/desk.ts';
import { scratchHome } from '../testing/junk-imports.ts';
import { loadToken } from './token.ts';

const PUBLIC = 'https://desk.invalid';

async function statusWith(call: Call, headers: Record<string, string>): Promise<number> {
  return (await call('GET', '/api/status', undefined, headers)).statusCode;
}

describe('the public address', () => {
  test.each([
    [' HTTPS://Desk.Invalid:443/ ', PUBLIC],
    ['https://desk.invalid:8443', 'https://desk.invalid:8443'],
    ['https://bücher.invalid', 'https://xn--bcher-kva.invalid'],
    ['https://[fd7a::1]:8443/', 'https://[fd7a::1]:8443'],
    ['http://localhost:8080', 'http://localhost:8080'],
    ['', ''],
  ])('%j is kept as a browser would send it', (given, kept) => {
    const { store } = new Desk();
    changeSettings(store, { 'dashboard.url': given });
    expect(getSetting(store, 'dashboard.url')).toBe(kept);
  });

  test.each([
    ['desk.invalid', 'whole address'],
    ['desk.invalid:8443', 'whole address'],
    ['https://*.invalid', 'whole address'],
    ['http://desk.invalid', 'https://'],
    ['https://ada:secret@desk.invalid', 'password'],
    ['https://desk.invalid/memdesk', 'no path'],
    ['https://desk.invalid/?a=1', 'nothing after'],
    ['https://desk.invalid/#token=secret', 'nothing after'],
  ])('%s is refused with the reason, and is not repeated', (given, reason) => {
    const save = (): void => changeSettings(new Desk().store, { 'dashboard.url': given });
    expect(save).toThrow(reason);
    expect(save).not.toThrow('secret');
  });

  test.each<[string, Record<string, string>, number]>([
    [PUBLIC, { host: 'desk.invalid', origin: PUBLIC }, 200],
    [PUBLIC, { host: 'DESK.invalid:443' }, 200],
    [PUBLIC, { origin: PUBLIC }, 200],
    [PUBLIC, { origin: 'http://127.0.0.1:4747' }, 200],
    [`${PUBLIC}:8443`, { host: 'desk.invalid:8443', origin: `${PUBLIC}:8443` }, 200],
    [`${PUBLIC}:8443`, { host: 'desk.invalid', origin: `${PUBLIC}:8443` }, 200],
    [`${PUBLIC}:8443`, { host: 'desk.invalid', origin: PUBLIC }, 403],
    [PUBLIC, { host: 'desk.invalid', origin: 'http://desk.invalid' }, 403],
    [PUBLIC, { host: 'desk.invalid', origin: 'null' }, 403],
    [PUBLIC, { host: 'desk.invalid:8443' }, 403],
    [PUBLIC, { host: 'desk.invalid.other.invalid' }, 403],
    [PUBLIC, { host: 'other.invalid', origin: PUBLIC }, 403],
    [PUBLIC, { host: 'other.invalid', 'x-forwarded-host': 'desk.invalid' }, 403],
    [PUBLIC, { origin: 'https://other.invalid', 'x-forwarded-host': 'other.invalid' }, 403],
    [PUBLIC, { host: 'desk.invalid', origin: PUBLIC, authorization: '' }, 401],
    ['', { origin: '' }, 403],
  ])('at %j, a request with %j gets %i', async (publicUrl, headers, status) => {
    expect(await statusWith(await apiOf(new Desk().store, { publicUrl }), headers)).toBe(status);
  });

  test('a change of the setting counts from the next request, and a refusal names the way in', async () => {
    const { store } = new Desk();
    const call = await apiOf(store);
    expect((await call('GET', '/', undefined, { host: 'desk.invalid' })).body).toContain('--public-url');
    await call('PATCH', '/api/settings', { 'dashboard.url': PUBLIC });
    expect(await statusWith(call, { host: 'desk.invalid' })).toBe(200);
    changeSettings(store, { 'dashboard.url': '' });
    expect(await statusWith(call, { host: 'desk.invalid' })).toBe(403);
  });

  test('the flag takes the place of the setting, and leaves it as it is', async () => {
    const { store } = new Desk();
    changeSettings(store, { 'dashboard.url': 'https://other.invalid' });
    const call = await apiOf(store, { publicUrl: PUBLIC });
    expect(await statusWith(call, { host: 'other.invalid' })).toBe(403);
    expect((await call('GET', '/api/access')).json()).toMatchObject({ public_url: PUBLIC, from_flag: true });
    expect(getSetting(store, 'dashboard.url')).toBe('https://other.invalid');
  });

  test('when the store is lost, only someone with the token is told why', async () => {
    const { store } = new Desk();
    changeSettings(store, { 'dashboard.url': PUBLIC });
    const call = await apiOf(store);
    store.close(new MemdeskError('no_store', 'The store is gone.'));
    expect(await statusWith(call, { host: 'desk.invalid' })).toBe(503);
    expect(await statusWith(call, { host: 'desk.invalid', authorization: '' })).toBe(401);
  });
});

describe('changing the token', () => {
  const bearing = (token: string): Record<string, string> => ({ authorization: `Bearer ${token}` });

  function configFolder(): string {
    const home = scratchHome();
    vi.stubEnv('XDG_CONFIG_HOME', home);
    vi.stubEnv('MEMDESK_TOKEN', '');
    return join(home, 'memdesk');
  }

  test("signs the old one out of all of the person's servers, and lasts past a restart", async () => {
    const path = join(configFolder(), 'token');
    const { store } = new Desk();
    const [here, there] = [await apiOf(store, { token: loadToken() }), await apiOf(store, { token: loadToken() })];
    const old = readFileSync(path, 'utf8').trim();
    const { token } = (await here('POST', '/api/access/token', undefined, bearing(old))).json<{ token: string }>();
    for (const call of [here, there]) {
      expect([await statusWith(call, bearing(old)), await statusWith(call, bearing(token))]).toEqual([401, 200]);
    }
    expect([loadToken().current(), statSync(path).mode & 0o777]).toEqual([token, 0o600]);
  });

  test('is refused while MEMDESK_TOKEN gives it', async () => {
    const call = await apiOf(new Desk().store);
    const reply = await call('POST', '/api/access/token');
    expect([reply.statusCode, reply.body]).toEqual([409, expect.stringContaining('MEMDESK_TOKEN')]);
    expect((await call('GET', '/api/access')).json()).toMatchObject({ token_fixed: true });
  });

  test('leaves the old one working if the new one cannot be saved', () => {
    const folder = configFolder();
    const token = loadToken();
    const old = token.current();
    rmSync(folder, { recursive: true });
    writeFileSync(folder, '');
    expect(() => token.change()).toThrow('The token is unchanged');
    expect(token.current()).toBe(old);
  });

  test('works for this run where no token can be kept', () => {
    mkdirSync(join(configFolder(), 'token'), { recursive: true });
    const token = loadToken();
    const old = token.current();
    expect(token.change()).not.toBe(old);
    expect(token.current()).not.toBe(old);
  });
});
