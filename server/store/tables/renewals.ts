import type { Store } from '../store.ts';

export function renewedAt(store: Store, factId: string): string | undefined {
  return store.column<string>('SELECT renewed_at FROM desk_renewals WHERE fact_id = ?', factId)[0];
}

export function renew(store: Store, factId: string): void {
  store.run(
    'INSERT INTO desk_renewals VALUES (?, ?) ON CONFLICT DO UPDATE SET renewed_at = excluded.renewed_at',
    factId,
    store.now(),
  );
}
