import { createHmac, randomBytes } from 'node:crypto';
import { keyForm } from '../../../shared/text/text.ts';
import type { Store } from '../store.ts';
import { getMemo, setMemo } from '../tables/memos.ts';

/** What a forgotten row is known by, should a source offer it again. */
export type Mark =
  | [kind: 'peer' | 'session' | 'fact' | 'summary' | 'source message', id: string]
  | [kind: 'said' | 'claim', sessionOrSubjectId: string, normalisedText: string]
  | [kind: 'passage', place: string, normalisedText: string];

export const SALT = 'salt of forgotten rows';

/** Marks of earlier releases hold a claim's `keyForm`, which cannot tell ".5" from "5". New ones can. */
const exact = (mark: Mark): string[] => (mark[0] === 'claim' ? [...mark, 'exact'] : mark);

function hashOf(salt: string, mark: string[]): string {
  return createHmac('sha256', salt).update(JSON.stringify(mark)).digest('hex').slice(0, 32);
}

export function markForgotten(store: Store, marks: readonly Mark[]): void {
  const salt = getMemo<string>(store, SALT) ?? randomBytes(16).toString('hex');
  setMemo(store, SALT, salt);
  for (const mark of marks)
    store.run('INSERT INTO desk_forgotten VALUES (?) ON CONFLICT DO NOTHING', hashOf(salt, exact(mark)));
}

/** `null` if nothing has ever been forgotten, which spares an import the hashing. */
export function forgottenTest(store: Store): ((...mark: Mark) => boolean) | null {
  const salt = getMemo<string>(store, SALT);
  if (salt === undefined) return null;
  const has = (mark: string[]): boolean =>
    store.number('SELECT 1 FROM desk_forgotten WHERE hash = ?', hashOf(salt, mark)) > 0;
  return (...mark) => has(exact(mark)) || (mark[0] === 'claim' && has(['claim', mark[1], keyForm(mark[2])]));
}
