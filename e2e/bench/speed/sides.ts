import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Sandbox } from '../../support/sandbox.ts';
import type { Server } from '../../support/server.ts';
import { MAIN_AGENT, OWNER } from '../generator/cast.ts';
import { startLineProgram } from '../json-lines.ts';
import { type PythonDriver, startPythonDriver, type Timed } from '../python-driver.ts';
import { measuredMemdesk } from '../serving.ts';

/** One program, in the owner's chat with the main agent. A result says whether the call found or stored anything. */
export interface Side {
  begin(session: string): Promise<unknown>;
  context(query: string): Promise<Timed<boolean>>;
  storeTurn(user: string, assistant: string): Promise<Timed<boolean>>;
  searchMessages(query: string): Promise<Timed<boolean>>;
  /** Gives the `PRAGMA synchronous` that it wrote with. */
  close(): Promise<number>;
}

/** The context of the owner and the main agent. The result says whether the query retrieved anything. */
export type ContextCall = (query: string) => Promise<Timed<boolean>>;

/** The heading over the facts that a query retrieved, for the calls that give only text. */
const RETRIEVED = { python: '## Relevant retrieved memories', memdesk: '## Relevant retrieved memories' };

function judged<Result>({ ms, result }: Timed<Result>, isUseful: (result: Result) => boolean): Timed<boolean> {
  return { ms, result: isUseful(result) };
}

export function pythonContext(driver: PythonDriver): ContextCall {
  return async (query) =>
    judged(await driver.call('build_context', OWNER.id, MAIN_AGENT.id, query), (text) =>
      text.includes(RETRIEVED.python),
    );
}

/** The whole round trip, up to the parsed reply. `fetch` keeps its connection alive. */
export function routeContext(server: Server): ContextCall {
  return async (query) => {
    const start = performance.now();
    const { lines, partial } = await server.api('context', {
      query: { peer: OWNER.id, observer: MAIN_AGENT.id, query },
    });
    const ms = performance.now() - start;
    if (partial) throw new Error('The search index is incomplete, which spoils the timings.');
    return { ms, result: lines.some(({ section }) => section === 'retrieved') };
  };
}

export function pythonSide(sandbox: Sandbox, db: string): Side {
  const driver = startPythonDriver(sandbox, db);
  const [platform = '', account = ''] = OWNER.alias.split(':');
  return {
    begin: (session) => driver.call('start', session, platform, account, MAIN_AGENT.id),
    context: async (query) => judged(await driver.call('prefetch', query), (text) => text.includes(RETRIEVED.python)),
    // It returns nothing, and raises if it fails.
    storeTurn: async (user, assistant) => judged(await driver.call('sync_turn', user, assistant), () => true),
    searchMessages: async (query) => judged(await driver.call('search_messages', query), (ids) => ids.length > 0),
    async close() {
      const { result } = await driver.call('synchronous');
      await driver.close();
      return result;
    },
  };
}

export function memdeskSide(sandbox: Sandbox, db: string): Side {
  // The bridge copies the store once an hour. A fresh file under the copy's name puts that off.
  const snapshot = sandbox.write('memdesk-snapshot.db', '');
  const probe = new URL('report-synchronous.js', import.meta.url).href;
  const args = ['--import', probe, ...measuredMemdesk('bridge', '--db', db)];
  const bridge = startLineProgram(sandbox, process.execPath, args);
  const conversation = { session_id: '', platform: 'cli', agent: MAIN_AGENT.id, user_peer: OWNER.id };
  let id = 0;

  async function call<Result>(method: string, fields = {}): Promise<Timed<Result>> {
    const start = performance.now();
    const reply = await bridge.ask<{ result?: Result }>({ id: ++id, method, conversation, ...fields });
    const ms = performance.now() - start;
    if (!reply.result) throw new Error(`The bridge refused ${method}: ${JSON.stringify(reply)}`);
    return { ms, result: reply.result };
  }

  return {
    begin(session) {
      conversation.session_id = session;
      return call('start');
    },
    context: async (query) =>
      judged(await call<{ text: string }>('recall', { query }), ({ text }) => text.includes(RETRIEVED.memdesk)),
    async storeTurn(user, assistant) {
      const reply = await call<{ message_ids: number[] }>('capture', { turn_id: `turn-${id}`, user, assistant });
      return judged(reply, ({ message_ids }) => message_ids.length === 2);
    },
    async searchMessages(query) {
      const reply = await call<{ results?: object[] }>('tool', { name: 'memory_search_messages', args: { query } });
      return judged(reply, ({ results = [] }) => results.length > 0);
    },
    async close() {
      await bridge.close();
      if (statSync(snapshot).size > 0) throw new Error('The bridge took a snapshot, which spoils the timings.');
      return Number(readFileSync(join(sandbox.folder, 'synchronous'), 'utf8'));
    },
  };
}
