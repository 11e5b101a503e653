import { createWriteStream, renameSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { withDraft } from '../../store/backup.ts';
import { exportText } from '../../store/export.ts';
import { openForReading } from '../../store/open.ts';
import type { Store } from '../../store/store.ts';
import type { Invocation } from '../command.ts';
import { writeNewFile } from '../new-file.ts';
import { escapeControls, plain, print } from '../output.ts';

function* safeText(store: Store): Generator<string> {
  for (const piece of exportText(store)) yield escapeControls(piece);
}

function save(store: Store, path: string): Promise<void> {
  return withDraft(path, async (draft) => {
    await pipeline(safeText(store), createWriteStream(draft));
    renameSync(draft, path);
  });
}

export async function exportStore(invocation: Invocation): Promise<void> {
  const [name = '-'] = invocation.args;
  const store = openForReading(invocation.db);
  try {
    if (name === '-') return await pipeline(safeText(store), process.stdout, { end: false });
    const path = await writeNewFile(name, invocation.db, (target) => save(store, target));
    print(invocation, { path, bytes: statSync(path).size }, () => [plain(`Exported the store to ${path}`)]);
  } finally {
    store.close();
  }
}
