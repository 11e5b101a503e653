import { z } from 'zod';
import type { Change } from '../../../shared/changes/changes.ts';
import { MemdeskError } from '../../../shared/errors.ts';
import { type ValidityEdit, validityIn } from '../../../shared/schemas/validity.ts';
import { OPERATOR } from '../../review/draft.ts';
import * as edits from '../../review/edits-in-place.ts';
import { submit } from '../../review/submit.ts';
import { checked, labelText } from '../../review/validation.ts';
import type { Store } from '../../store/store.ts';
import { cardKey, getCard } from '../../store/tables/cards.ts';
import { getAlias } from '../../store/tables/peers.ts';
import { requireFact, requirePair } from '../../store/tables/unknown-names.ts';
import { periodOf } from '../../store/tables/validity.ts';
import type { Invocation } from '../command.ts';
import { dateFlag } from '../date-flags.ts';
import { type EncodingFlag, readJsonFile } from '../files.ts';
import { deliveryLines, inMode } from '../modes.ts';
import { outline } from '../outline.ts';
import { print } from '../output.ts';
import { reading } from '../stores.ts';

type PairFlags = { peer: string; observer: string };
type ValidityFlags = { validFrom?: string; validUntil?: string; pin?: true; unpin?: true };

function validityEditOf({ validFrom, validUntil, pin, unpin }: ValidityFlags): ValidityEdit {
  const dateOrNone = (flag: string, given?: string): string | null | undefined =>
    given === 'none' ? null : dateFlag(flag, given);
  return validityIn({
    valid_from: dateOrNone('--valid-from', validFrom),
    valid_until: dateOrNone('--valid-until', validUntil),
    pinned: unpin ? false : pin,
  });
}

function datedFact(store: Store, id: string): object {
  return { ...requireFact(store, id), ...periodOf(store, id) };
}

/** Applies one edit, and prints the row as it then stands. */
async function repair<Compiled extends Change>(
  invocation: Invocation,
  compile: (store: Store) => Compiled[],
  rowOf: (store: Store, changes: Compiled[]) => object | undefined,
): Promise<void> {
  // Checked read-only first, so that a bad edit is not what migrates a store.
  reading(invocation.db, compile);
  const { delivery, row } = await inMode(invocation.db, 'apply', (store, mode) =>
    store.write(() => {
      const changes = compile(store);
      const delivered = submit(store, edits.editDraft(changes), OPERATOR, mode);
      return { delivery: delivered, row: delivered.status === 'applied' ? rowOf(store, changes) : undefined };
    }),
  );
  // A row has a `status` of its own.
  print(invocation, row ? { ...row, history_id: delivery.history_id } : delivery, () => [
    ...(row ? outline(row) : []),
    ...deliveryLines(delivery),
  ]);
}

export function setAlias(
  invocation: Invocation<{ peer: string; source: string; confidence: number; verified?: boolean }>,
): Promise<void> {
  const [alias = ''] = invocation.args;
  const edit = { ...invocation, alias, verified: invocation.verified ?? false };
  return repair(
    invocation,
    (store) => [edits.aliasChange(store, edit)],
    (store) => getAlias(store, alias) ?? getAlias(store, alias.trim()),
  );
}

export function addFact(
  invocation: Invocation<PairFlags & ValidityFlags & { kind: string; source: string; replaces?: string }>,
): Promise<void> {
  const [content = ''] = invocation.args;
  const replaces = checked(labelText.optional(), '--replaces', invocation.replaces);
  const edit = { ...invocation, ...validityEditOf(invocation), content, replaces };
  return repair(
    invocation,
    (store) => [edits.newFactChange(store, edit)],
    (store, [change]) => change && datedFact(store, edits.storedFactId(store, change)),
  );
}

export function editFact(invocation: Invocation<ValidityFlags>): Promise<void> {
  const [id = ''] = invocation.args;
  const edit = validityEditOf(invocation);
  if (Object.keys(edit).length === 0)
    throw new MemdeskError('invalid', 'Say what to change: add --valid-from, --valid-until, --pin or --unpin.');
  return repair(
    invocation,
    (store) => edits.factChanges(store, id, edit),
    (store) => datedFact(store, id),
  );
}

export function retractFact(invocation: Invocation): Promise<void> {
  const [id = ''] = invocation.args;
  return repair(
    invocation,
    (store) => edits.statusChanges(store, { ids: [id], status: 'retracted' }),
    (store) => requireFact(store, id),
  );
}

export async function replaceCard(
  invocation: Invocation<PairFlags & EncodingFlag & { fromFile: string; allowEmpty?: boolean }>,
): Promise<void> {
  const items = checked(z.array(z.string()), invocation.fromFile, await readJsonFile(invocation.fromFile, invocation));
  return repair(
    invocation,
    (store) => [edits.cardChange(store, { ...invocation, items, allow_empty: invocation.allowEmpty })],
    (store) => {
      const key = cardKey(requirePair(store, invocation));
      return getCard(store, key) ?? { ...key, updated_at: store.now(), items };
    },
  );
}
