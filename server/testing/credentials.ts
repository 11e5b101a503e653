import { createHash } from 'node:crypto';

// Credentials are made here and not written out, so that no scanner takes this repository for a leak.

/** Letters and digits that look random, and are the same on every run. */
export function noise(length: number, seed = ''): string {
  const bytes = createHash('shake256', { outputLength: length * 2 + 8 }).update(`${seed}${length}`);
  return bytes.digest('base64').replace(/\W/g, '').slice(0, length);
}

export const GITHUB_TOKEN = `ghp_${noise(36)}`;
export const GROQ_KEY = `gsk_${noise(52)}`;

export const armour = (edge: 'BEGIN' | 'END', label = 'RSA PRIVATE KEY'): string => `-----${edge} ${label}-----`;
