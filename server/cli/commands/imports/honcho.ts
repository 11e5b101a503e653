import { honchoApiSource } from '../../../importers/honcho/api-source.ts';
import { honchoSqliteSource } from '../../../importers/honcho/sqlite-source.ts';
import { readJsonFile } from '../../files.ts';
import { type ImportInvocation, importFrom } from './run.ts';

type HonchoInvocation<Flags> = ImportInvocation<Flags & { workspace: string; identityMap?: string }>;

async function withMapRead<Flags extends { identityMap?: string }>(
  flags: Flags,
): Promise<Omit<Flags, 'identityMap'> & { identityMap: unknown }> {
  return { ...flags, identityMap: flags.identityMap === undefined ? undefined : await readJsonFile(flags.identityMap) };
}

export async function importHonchoApi(
  invocation: HonchoInvocation<{ baseUrl: string; apiKey?: string; pageSize: number }>,
): Promise<void> {
  await importFrom(honchoApiSource(await withMapRead(invocation)), invocation);
}

export async function importHonchoSqlite(invocation: HonchoInvocation<{ sourceDb: string }>): Promise<void> {
  await importFrom(honchoSqliteSource(await withMapRead(invocation)), invocation);
}
