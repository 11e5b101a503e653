import type { Names } from '../schemas/rows.ts';
import type { Change } from './changes.ts';
import type { ChangeDescription } from './kind.ts';
import { kindOf } from './table.ts';

export function nameIn(names: Names, peerId: string): string {
  return (Object.hasOwn(names, peerId) && names[peerId]) || peerId;
}

export function describeChange(change: Change, names: Names): ChangeDescription {
  return kindOf(change).describe(change, (id) => nameIn(names, id));
}
