import { join } from 'node:path';
import type { Fact, Pair, Peer } from '../../shared/schemas/rows.ts';
import { ROOT } from '../setup/commands.js';
import { venvProgram } from '../setup/python.js';
import { type Program, program, type Sandbox } from './sandbox.ts';

/** Each row holds the arguments of the `LocalMemoryStore` method that writes it. */
export interface StoreDescription {
  peers?: { id: string; display_name: string; kind: Peer['kind']; metadata?: object }[];
  aliases?: { alias: string; peer_id: string; source?: string; confidence?: number; verified?: boolean }[];
  sessions?: { id: string; platform?: string; title?: string }[];
  /** In a new store they get the ids 1, 2, 3 and so on. */
  messages?: { session_id: string; peer_id: string; role: 'user' | 'assistant'; content: string }[];
  facts?: (Pair &
    Pick<Fact, 'content'> &
    Partial<Pick<Fact, 'id' | 'kind' | 'status' | 'source' | 'confidence' | 'evidence_message_ids'>>)[];
  cards?: (Pair & { items: string[] })[];
  summaries?: {
    session_id: string;
    content: string;
    covered_from_message_id?: number;
    covered_to_message_id?: number;
    model?: string;
  }[];
}

/** The real `hermes-local-memory` command, which wants `--db PATH` first. */
export interface PythonPackage extends Program {
  /** Creates the store, or adds to it, through the package's own code. Returns its path. */
  writeStore(description: StoreDescription, path?: string): Promise<string>;
}

export function pythonPackage(sandbox: Sandbox): PythonPackage {
  const driver = program(sandbox, venvProgram('python'), join(ROOT, 'e2e/python/write_store.py'));
  return {
    ...program(sandbox, venvProgram('hermes-local-memory')),
    async writeStore(description, path = join(sandbox.folder, 'local_memory.sqlite')) {
      await driver.output([path], { input: JSON.stringify(description) });
      return path;
    },
  };
}
