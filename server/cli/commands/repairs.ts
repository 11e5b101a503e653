import { z } from 'zod';
import type { Change } from '../../../shared/changes/changes.ts';
import { OPERATOR } from '../../review/draft.ts';
import * as edits from '../../review/edits-in-place.ts';
import { submit } from '../../review/submit.ts';
import { checked } from '../../review/validation.ts';
import type { Store } from '../../store/store.ts';
import { cardKey, getCard } from '../../store/tables/cards.ts';
import { getAlias } from '../../store/tables/peers.ts';
import { requireFact, requirePair } from '../../store/tables/unknown-names.ts';
import type { Invocation } from '../command.ts';
import { type EncodingFlag, readJsonFile } from '../files.ts';
import { deliveryLines, inMode } from '../modes.ts';
import { outline } from '../outline.ts';
import { print } from '../output.ts';
import { reading } from '../stores.ts';

type PairFlags = { peer: string; observer: string };

/** Applies one edit, and prints the row as it then stands. */
async function repair(
  invocation: Invocation,
  compile: (store: Store) => Change[],
  rowOf: (store: Store) => object | undefined,
): Promise<void> {
  // Checked read-only first, so that a bad edit is not what migrates a store.
  reading(invocation.db, compile);
  const { delivery, row } = await inMode(invocation.db, 'apply', (store, mode) =>
    store.write(() => {
      const delivered = submit(store, edits.editDraft(compile(store)), OPERATOR, mode);
      return { delivery: delivered, row: delivered.status === 'applied' ? rowOf(store) : undefined };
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

export function addFact(invocation: Invocation<PairFlags & { kind: string; source: string }>): Promise<void> {
  const [content = ''] = invocation.args;
  return repair(
    invocation,
    (store) => [edits.newFactChange(store, { ...invocation, content })],
    (store) => requireFact(store, edits.storedFactId(store, { ...requirePair(store, invocation), content })),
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
