import { createWriteStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { bundleLines } from '../../importers/bundle/write.ts';
import { openForReading } from '../../store/connection/open.ts';
import { publish, withDraft } from '../../store/safekeeping/backup.ts';
import { exportText } from '../../store/safekeeping/export.ts';
import type { Invocation } from '../command.ts';
import { writeNewFile } from '../new-file.ts';
import { escapeControls, plain, print } from '../output.ts';

function* safeText(pieces: Iterable<string>): Generator<string> {
  for (const piece of pieces) yield escapeControls(piece);
}

function save(text: Iterable<string>, path: string): Promise<void> {
  return withDraft(path, async (draft) => {
    await pipeline(safeText(text), createWriteStream(draft));
    publish(draft, path);
  });
}

export async function exportStore(invocation: Invocation<{ share?: string }>): Promise<void> {
  const [name = '-'] = invocation.args;
  const { share } = invocation;
  const store = openForReading(invocation.db);
  try {
    const text =
      share === undefined ? exportText(store) : bundleLines(store, share).map((line) => `${JSON.stringify(line)}\n`);
    if (name === '-') return await pipeline(safeText(text), process.stdout, { end: false });
    const path = await writeNewFile(name, invocation.db, (target) => save(text, target));
    const what = share === undefined ? 'the store' : `the bundle for ${share}`;
    print(invocation, { path, bytes: statSync(path).size }, () => [plain(`Exported ${what} to ${path}`)]);
  } finally {
    store.close();
  }
}
