import { setTimeout as sleep } from 'node:timers/promises';
import type { ImportLists, ImportPreview, ImportResult } from '../../shared/schemas/imports.ts';
import type { Actor } from '../review/draft.ts';
import { emptyLists, IMPORT_TABLES } from '../review/import/lists.ts';
import { ImportWriter } from '../review/import/writer.ts';
import { isNewInQueue, submit } from '../review/submit.ts';
import { blankStore } from '../store/connection/open.ts';
import type { Store } from '../store/store.ts';
import { getFact } from '../store/tables/facts.ts';
import { messageIdBySource } from '../store/tables/imports.ts';
import { flagWarner } from './flagged-rows.ts';
import type { ImportSource, Report } from './source.ts';
import { withoutSecrets } from './without-secrets.ts';

type OnProgress = Report['progress'];

const PREVIEW_LIMIT = 25;
const MOST_WARNINGS = 200;
/** Rows gathered before a commit. */
const ROWS_PER_WRITE = 2_000;
/** Long enough for a process that is waiting for the lock to get it. */
const PAUSE_MS = 10;

function reporting(progress: OnProgress): { report: Report; warnings: () => string[] } {
  const all = new Set<string>();
  const more = (): string[] => (all.size > MOST_WARNINGS ? [`… and ${all.size - MOST_WARNINGS} more warnings.`] : []);
  return {
    report: { warn: (message) => all.add(message), progress },
    warnings: () => [...[...all].slice(0, MOST_WARNINGS), ...more()],
  };
}

function append(into: ImportLists, batch: Partial<ImportLists>, most = Number.POSITIVE_INFINITY): number {
  let added = 0;
  for (const table of IMPORT_TABLES) {
    for (const row of batch[table] ?? []) {
      const list: unknown[] = (into[table] ??= []);
      if (list.length < most && list.push(row)) added += 1;
    }
  }
  return added;
}

async function* rowsOf(
  source: ImportSource,
  report: Report,
  store: Store | null,
): AsyncGenerator<Partial<ImportLists>> {
  const warnOfFlags = flagWarner(store ?? blankStore(), report);
  for await (const read of source.read(report, store)) {
    const batch = withoutSecrets(read, report);
    warnOfFlags(batch);
    yield batch;
  }
}

/** The dry run. `everyRow`, if given, is filled with all that the source holds; otherwise only a sample is kept. */
export async function previewImport(
  source: ImportSource,
  target: { path: string; store: Store | null },
  onProgress: OnProgress,
  everyRow?: ImportLists,
): Promise<ImportPreview> {
  const { report, warnings } = reporting(onProgress);
  const { store } = target;
  const preview = emptyLists();
  const counts: ImportPreview['counts'] = Object.fromEntries(Object.keys(preview).map((table) => [table, 0]));
  const already_stored = { messages: 0, facts: 0 };
  for await (const batch of rowsOf(source, report, store)) {
    append(preview, batch, PREVIEW_LIMIT);
    if (everyRow) append(everyRow, batch);
    for (const table of IMPORT_TABLES)
      if (batch[table]?.length) counts[table] = (counts[table] ?? 0) + batch[table].length;
    if (!store) continue;
    already_stored.messages +=
      batch.messages?.filter((message) => messageIdBySource(store, message.source_message_id)).length ?? 0;
    already_stored.facts += batch.facts?.filter(({ id }) => getFact(store, id)).length ?? 0;
  }
  return {
    mode: 'dry-run',
    source: source.description,
    target: { kind: 'local-memory-sqlite', db_path: target.path },
    counts,
    already_stored,
    warnings: warnings(),
    writes: [],
    preview_limit: PREVIEW_LIMIT,
    preview,
  };
}

export interface ImportTarget {
  /** The store as it is, if there is one. */
  existing: Store | null;
  /** Backs up, creates or migrates the store. It is called only once the source has been read from without a failure. */
  open(): Promise<{ store: Store; backupPath: string | null }>;
}

/** Imports in short transactions beneath one history entry. If it is cut off, running it again completes it. */
export async function runImport(
  source: ImportSource,
  target: ImportTarget,
  person: Actor,
  onProgress: OnProgress,
): Promise<ImportResult> {
  const { report, warnings } = reporting(onProgress);
  let opened: { store: Store; backupPath: string | null; writer: ImportWriter } | undefined;
  let waiting = emptyLists();
  let waitingRows = 0;
  const flush = async (): Promise<NonNullable<typeof opened>> => {
    if (!opened) {
      const { store, backupPath } = await target.open();
      opened = {
        store,
        backupPath,
        writer: new ImportWriter(store, source, person, (message) => report.warn(message)),
      };
    }
    for (const step of opened.writer.stepsFor(waiting)) {
      await opened.store.whenUnlocked();
      step();
      await sleep(PAUSE_MS);
    }
    [waiting, waitingRows] = [emptyLists(), 0];
    return opened;
  };

  for await (const batch of rowsOf(source, report, target.existing)) {
    waitingRows += append(waiting, batch);
    if (waitingRows >= ROWS_PER_WRITE) await flush();
  }
  const { store, backupPath, writer } = await flush();
  const history_id = writer.finish();
  const proposals = (source.leftToReview?.(store) ?? []).map((draft) =>
    submit(store, draft, { ...person, via: 'import' }, 'propose'),
  );
  return {
    mode: 'apply',
    source: source.description,
    target: { kind: 'local-memory-sqlite', db_path: store.path },
    backup_path: backupPath,
    writes: writer.writes,
    warnings: warnings(),
    history_id,
    proposal_ids: proposals.filter(isNewInQueue).map(({ proposal_id }) => proposal_id),
  };
}
