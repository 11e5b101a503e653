import { openForReading, storeExists } from '../../store/connection/open.ts';
import type { Invocation } from '../command.ts';
import { plain, print } from '../output.ts';
import { createOrWarn } from '../stores.ts';

export function init(invocation: Invocation): void {
  const { db } = invocation;
  const created = !storeExists(db);
  (created ? createOrWarn(db) : openForReading(db)).close();
  print(invocation, { db_path: db, created }, () => [
    plain(created ? `Created an empty store at ${db}` : `There is already a store at ${db}, and it was left as it is.`),
  ]);
}
