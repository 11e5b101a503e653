import type { ShadowRecord } from '../../../shared/schemas/shadow.ts';
import { parseOwn } from '../query.ts';
import type { Store } from '../store.ts';

export function logShadowRecord(store: Store, record: ShadowRecord): void {
  store.run(
    `INSERT INTO desk_shadow_log (session_id, subject_peer_id, observer_peer_id, created_at, record_json)
     VALUES (@session_id, @subject_peer_id, @observer_peer_id, @timestamp, @json)`,
    { ...record, json: JSON.stringify(record) },
  );
}

/** A row from a clock that was far ahead would outlive the setting, so it goes too. */
export function pruneShadowLog(store: Store, before: string): void {
  store.run('DELETE FROM desk_shadow_log WHERE created_at < ? OR created_at > ?', before, store.daysAgo(-1));
}

/** Oldest first. */
export function shadowRecords(store: Store): ShadowRecord[] {
  return store.column<string>('SELECT record_json FROM desk_shadow_log ORDER BY seq').map(parseOwn<ShadowRecord>);
}
