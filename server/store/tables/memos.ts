import { parseOwn } from '../query.ts';
import type { Store } from '../store.ts';

// Small things that agents' processes must agree on, such as when the owner was last reminded.

export function getMemo<T>(store: Store, key: string): T | undefined {
  const [json] = store.column<string>('SELECT value_json FROM desk_memos WHERE key = ?', key);
  return json === undefined ? undefined : parseOwn<T>(json);
}

export function setMemo(store: Store, key: string, value: unknown): void {
  store.run(
    'INSERT INTO desk_memos VALUES (?, ?) ON CONFLICT DO UPDATE SET value_json = excluded.value_json',
    key,
    JSON.stringify(value),
  );
}
