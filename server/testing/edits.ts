import type { Change } from '../../shared/changes/changes.ts';
import type { FactStatus } from '../../shared/schemas/rows.ts';
import type { TeamEdit } from '../../shared/schemas/sharing.ts';
import type { ValidityEdit } from '../../shared/schemas/validity.ts';
import { REVIEWER } from '../review/draft.ts';
import { editDraft, factChanges, mergeKeepingName, statusChanges } from '../review/edits-in-place.ts';
import { shareChanges, teamChange } from '../review/sharing/edits.ts';
import { submit } from '../review/submit.ts';
import type { Desk } from './desk.ts';

// A person's own edits. Each returns its history id.

export function editAsPerson({ store }: Pick<Desk, 'store'>, ...changes: Change[]): string {
  return submit(store, editDraft(changes), REVIEWER, 'apply').history_id ?? '';
}

export function merge(desk: Desk, from: string, to: string): string {
  return editAsPerson(desk, ...mergeKeepingName(desk.store, from, to));
}

export function share(desk: Desk, factId: string, target: string, way: 'grant' | 'revoke' = 'grant'): string {
  return editAsPerson(desk, ...shareChanges(desk.store, { ids: [factId], grant: [], revoke: [], [way]: [target] }));
}

export function editTeam(desk: Desk, edit: Partial<TeamEdit> & { team: string }): string {
  return editAsPerson(desk, teamChange(desk.store, { create: false, delete: false, add: [], remove: [], ...edit }));
}

export function setStatus(desk: Desk, factId: string, status: FactStatus): string {
  return editAsPerson(desk, ...statusChanges(desk.store, { ids: [factId], status }));
}

export function redate(desk: Desk, factId: string, edit: ValidityEdit): string {
  return editAsPerson(desk, ...factChanges(desk.store, factId, edit));
}
