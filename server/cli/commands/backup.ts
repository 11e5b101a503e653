import { statSync } from 'node:fs';
import { expandPath } from '../../store/connection/location.ts';
import { openForReading } from '../../store/connection/open.ts';
import { copyStore, newBackupPath } from '../../store/safekeeping/backup.ts';
import { isGoodCopy } from '../../store/safekeeping/good-copy.ts';
import { restore } from '../../store/safekeeping/restore.ts';
import type { Invocation } from '../command.ts';
import { writeNewFile } from '../new-file.ts';
import { note, paint, plain, print } from '../output.ts';

export async function backup(invocation: Invocation): Promise<void> {
  const { db, args } = invocation;
  const store = openForReading(db);
  const name = args[0] ?? newBackupPath(db, 'manual');
  const path = await writeNewFile(name, db, (target) => copyStore(store.db, target)).finally(() => store.close());
  const ok = isGoodCopy(path);
  print(invocation, { path, bytes: statSync(path).size, ok }, () => [plain(`Backed up the store to ${path}`)]);
  if (ok) return;
  note('The store is damaged, and so is this copy. Keep your older backups, and run "memdesk doctor".');
  process.exitCode = 1;
}

export async function restoreBackup(invocation: Invocation): Promise<void> {
  const restored = await restore(expandPath(invocation.args[0] ?? ''), invocation.db);
  print(invocation, restored, ({ db_path, restored_from, backup_path, warnings }) => [
    plain(`Restored ${db_path} from ${restored_from}`),
    ...(backup_path ? [plain(`The store as it was is at ${backup_path}`)] : []),
    ...warnings.map((warning) => paint('yellow', `Warning: ${warning}`)),
  ]);
}
