import { createHash, randomBytes } from 'node:crypto';

export function newId(prefix: 'fact' | 'summary' | 'window' | 'distinct' | 'claim'): string {
  return `${prefix}_${randomBytes(8).toString('hex')}`;
}

/** A short, stable stand-in for some texts, to look them up by. */
export function digest(...parts: string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 20);
}
