import { createHmac, randomBytes } from 'node:crypto';
import { getMemo, setMemo } from './memos.ts';
import type { Store } from './store.ts';

/** What a forgotten row is known by, should a source offer it again. */
export type Mark =
  | [kind: 'peer' | 'session' | 'fact' | 'summary' | 'source message', id: string]
  | [kind: 'said' | 'claim', sessionOrSubjectId: string, normalisedText: string]
  | [kind: 'passage', place: string, normalisedText: string];

export const SALT = 'salt of forgotten rows';

function hashOf(salt: string, mark: Mark): string {
  return createHmac('sha256', salt).update(JSON.stringify(mark)).digest('hex').slice(0, 32);
}

export function markForgotten(store: Store, marks: readonly Mark[]): void {
  const salt = getMemo<string>(store, SALT) ?? randomBytes(16).toString('hex');
  setMemo(store, SALT, salt);
  for (const mark of marks)
    store.run('INSERT INTO desk_forgotten VALUES (?) ON CONFLICT DO NOTHING', hashOf(salt, mark));
}

/** `null` if nothing has ever been forgotten, which spares an import the hashing. */
export function forgottenTest(store: Store): ((...mark: Mark) => boolean) | null {
  const salt = getMemo<string>(store, SALT);
  if (salt === undefined) return null;
  return (...mark) => store.number('SELECT 1 FROM desk_forgotten WHERE hash = ?', hashOf(salt, mark)) > 0;
}
