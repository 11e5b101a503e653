import type { FindingKind } from '../../shared/findings/kinds.ts';
import type { Finding } from '../../shared/findings/schemas.ts';
import { listFindings } from '../browse/findings.ts';
import { atOnce } from '../jobs/turns.ts';
import { scanning } from '../review/findings/scan.ts';
import type { Store } from '../store/store.ts';

/** The findings once everything has been examined, without the unused facts unless those are asked for. */
export function findingsIn(store: Store, kind?: FindingKind): Finding[] {
  atOnce(scanning(store));
  return listFindings(store, { kind }, { limit: -1 }).items.filter((finding) => kind ?? finding.kind !== 'unused');
}

/** Each as its kind and the ids of its facts, such as "conflict old new". */
export function faultsIn(store: Store): string[] {
  return findingsIn(store).map(({ kind, fact_ids }) => [kind, ...fact_ids].join(' '));
}

export function theFinding(store: Store, kind: FindingKind): Finding {
  const [finding, ...others] = findingsIn(store, kind);
  if (!finding || others.length > 0)
    throw new Error(`Expected one ${kind}, and there are: ${faultsIn(store).join('; ')}`);
  return finding;
}

/** A text that shares no word with that of any other number, and has no digit. */
export function unrelatedText(number: number): string {
  const letters = String(number).replace(/\d/g, (digit) => 'bcdfghjklm'.charAt(Number(digit)));
  return `Ada qa${letters}x zo${letters}x wu${letters}x`;
}
