import { MemdeskError } from '../../../../shared/errors.ts';
import { LIMITS } from '../../../../shared/limits.ts';
import type { ImportPreview, ImportResult } from '../../../../shared/schemas/imports.ts';
import { formatNumber, plural } from '../../../../shared/text/text.ts';
import type { GivenFile, Importer } from '../../../importers/importer.ts';
import { previewImport, runImport } from '../../../importers/run.ts';
import type { ImportSource } from '../../../importers/source.ts';
import { OPERATOR } from '../../../review/draft.ts';
import { healthOf } from '../../../review/findings/health.ts';
import { scanInPassing } from '../../../review/findings/scan.ts';
import { emptyLists } from '../../../review/import/lists.ts';
import { expandPath } from '../../../store/connection/location.ts';
import { openForReading, openForWriting, storeExists } from '../../../store/connection/open.ts';
import { backUp } from '../../../store/safekeeping/backup.ts';
import type { Store } from '../../../store/store.ts';
import type { Invocation } from '../../command.ts';
import { type EncodingFlag, readJsonFile, readText, STDIN } from '../../files.ts';
import type { ModeFlags } from '../../modes.ts';
import { advice, paint, plain, print } from '../../output.ts';
import { progressNotes } from '../../progress.ts';
import { createOrWarn } from '../../stores.ts';
import { healthLines } from '../findings.ts';

export type ImportInvocation = Invocation<ModeFlags & EncodingFlag & { backup: boolean; [option: string]: unknown }>;

/** A store's first migration takes a backup whatever the flag says, and then one is enough. */
async function openTarget({ db, backup }: ImportInvocation): Promise<{ store: Store; backupPath: string | null }> {
  if (!storeExists(db)) return { store: createOrWarn(db), backupPath: null };
  let backupPath: string | null = null;
  const store = await openForWriting(db, (path) => {
    backupPath = path;
  });
  if (backup) backupPath ??= await backUp(store.db, db, 'before-import');
  return { store, backupPath };
}

function givenFile({ args: [name = ''], encoding }: ImportInvocation): GivenFile {
  const path = name === STDIN ? null : expandPath(name);
  return { name: path ?? 'stdin', path, text: () => readText(name, { encoding }, LIMITS.importBytes) };
}

async function sourceOf(importer: Importer, invocation: ImportInvocation): Promise<ImportSource> {
  const given: Record<string, unknown> = importer.argument ? { file: givenFile(invocation) } : {};
  for (const [key, { isJsonFile }] of Object.entries(importer.options)) {
    const value = invocation[key];
    given[key] = isJsonFile && typeof value === 'string' ? await readJsonFile(value, invocation) : value;
  }
  const open = await importer.load();
  return open({ ...given, encoding: invocation.encoding });
}

/** The command of every row in the table of importers. */
export async function importWith(importer: Importer, invocation: ImportInvocation): Promise<void> {
  const source = await sourceOf(importer, invocation);
  const { db, dryRun, apply, json } = invocation;
  if (!dryRun && !apply)
    throw new MemdeskError(
      'invalid',
      'Say what to do: add --dry-run to see what would be imported, or --apply to import it.',
    );
  const stores = storeExists(db) ? [openForReading(db)] : [];
  const [existing = null] = stores;
  try {
    if (dryRun) {
      const everyRow = json ? emptyLists() : undefined;
      const plan = await previewImport(source, { path: db, store: existing }, progressNotes(), everyRow);
      return print(invocation, { ...plan, ...everyRow }, previewLines);
    }
    const open = async (): ReturnType<typeof openTarget> => {
      const target = await openTarget(invocation);
      stores.push(target.store);
      return target;
    };
    const result = await runImport(source, { existing, open }, OPERATOR, progressNotes());
    const store = stores.at(-1);
    if (!store || !result.history_id) return print(invocation, result, resultLines);
    scanInPassing(store);
    const findings = healthOf(store);
    print(invocation, { ...result, findings }, () => [...resultLines(result), ...healthLines(findings)]);
  } finally {
    for (const store of stores) store.close();
  }
}

export function warningLines(warnings: string[]): string[] {
  return warnings.map((warning) => paint('yellow', plain(`Warning: ${advice(warning)}`)));
}

function nounFor(table: string, count: number): string {
  const nouns = table === 'session_peers' ? 'memberships' : table;
  return count === 1 ? nouns.replace(/ies$/, 'y').replace(/(?<=alias)es$|s$/, '') : nouns;
}

function previewLines({ counts, already_stored, preview, warnings, target }: ImportPreview): string[] {
  const stored: Record<string, number> = already_stored;
  return [
    plain(`This would import into ${target.db_path}:`),
    ...Object.entries(counts).map(
      ([table, count]) =>
        `  ${formatNumber(count).padStart(9)}  ${nounFor(table, count)}${stored[table] ? ` (${formatNumber(stored[table])} already there)` : ''}`,
    ),
    ...preview.facts
      .slice(0, 10)
      .map(({ subject_peer_id, content }) => paint('green', plain(`  + ${subject_peer_id}: ${content}`))),
    ...warningLines(warnings),
    'This was a dry run. Use --apply to import.',
  ];
}

function resultLines({ writes, history_id, backup_path, proposal_ids, warnings, source }: ImportResult): string[] {
  const skipped = writes.messages_skipped_existing + writes.facts_skipped_existing;
  return [
    `Imported ${plural(writes.messages_inserted, 'message')} and ${plural(writes.facts_inserted, 'fact')}${skipped > 0 ? `; ${formatNumber(skipped)} were already there` : ''}.`,
    ...warningLines(warnings),
    ...(backup_path ? [plain(`The store as it was is at ${backup_path}`)] : []),
    ...(history_id ? [advice(`"memdesk undo ${history_id}" takes the import back.`)] : []),
    ...(proposal_ids.length > 0 ? [`Waiting for review: ${proposal_ids.join(', ')}.`] : []),
    ...(history_id && source.kind.startsWith('honcho')
      ? [
          "Honcho's conclusions are candidates, which stay out of the prompt until they are promoted.",
          advice('Next, run "memdesk serve" and settle who is who on the Identity screen.'),
        ]
      : []),
  ];
}
