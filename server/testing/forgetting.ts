import { existsSync, readFileSync } from 'node:fs';
import { type ForgetReceipt, type ForgetRequest, forgetRequestSchema } from '../../shared/schemas/forget.ts';
import { runImport } from '../importers/run.ts';
import type { ImportSource } from '../importers/source.ts';
import { OPERATOR } from '../review/draft.ts';
import { forget } from '../review/forget/forget.ts';
import { snapshotsOf } from '../store/safekeeping/snapshot-owners.ts';
import { type Desk, patch } from './desk.ts';

export function erase({ store }: Pick<Desk, 'store'>, request: Partial<ForgetRequest>): Promise<ForgetReceipt> {
  return forget(store, forgetRequestSchema.parse(request), OPERATOR);
}

/** Whether the pattern's bytes occur in the file, in any case. */
export function holds(file: string, pattern: string): boolean {
  return existsSync(file) && new RegExp(pattern, 'i').test(readFileSync(file, 'latin1'));
}

export function filesWith({ path }: Desk, pattern: string): string[] {
  return [path, `${path}-wal`, ...snapshotsOf(path).map((snapshot) => snapshot.path)].filter((file) =>
    holds(file, pattern),
  );
}

export function importFrom({ store }: Desk, source: ImportSource): Promise<unknown> {
  return runImport(source, { existing: store, open: async () => ({ store, backupPath: null }) }, OPERATOR, () => {});
}

export function addFact(content: string, more = {}): object {
  return patch('consolidation', { new_facts: [{ content, ...more }] });
}

export function column({ other }: Desk, sql: string): unknown[] {
  return other.prepare(sql).pluck().all();
}
