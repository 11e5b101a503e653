import { join } from 'node:path';
import { ROOT } from '../setup/commands.js';
import { venvProgram } from '../setup/python.js';
import type { Sandbox } from '../support/sandbox.ts';
import { startLineProgram } from './json-lines.ts';

export interface Timed<Result> {
  ms: number;
  result: Result;
}

/** The calls of e2e/python/time_package.py. */
interface Calls {
  start(session: string, platform: string, userId: string, agent: string): null;
  prefetch(query: string): string;
  build_context(subject: string, observer: string, query: string): string;
  sync_turn(user: string, assistant: string): null;
  /** For each fact found, its evidence. */
  search_facts(query: string): number[][];
  search_messages(query: string): number[];
  synchronous(): number;
}

export interface PythonDriver {
  call<Name extends keyof Calls>(name: Name, ...args: Parameters<Calls[Name]>): Promise<Timed<ReturnType<Calls[Name]>>>;
  close(): Promise<void>;
}

/** The installed `hermes-local-memory`, in a process that times its own calls. */
export function startPythonDriver(sandbox: Sandbox, db: string): PythonDriver {
  const driver = startLineProgram(sandbox, venvProgram('python'), [join(ROOT, 'e2e/python/time_package.py'), db]);
  return { call: (name, ...args) => driver.ask([name, ...args]), close: () => driver.close() };
}
