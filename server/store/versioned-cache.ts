import { digest } from './ids.ts';

/** A longer key is kept as its digest, since it may hold a whole proposal. */
const LONGEST_KEY = 2_000;

function keyOf(parts: readonly unknown[]): string {
  let key = '';
  // One at a time, because in a JSON list `undefined` and `Infinity` would both be `null`.
  for (const part of parts) key += `${typeof part === 'number' ? part : JSON.stringify(part)},`;
  return key.length > LONGEST_KEY ? digest(key) : key;
}

/** Remembers results for one version of the store, and forgets them all when that moves. */
export class VersionedCache {
  private version = Number.NaN;
  private entries = new Map<string, unknown>();

  constructor(private readonly mostEntries = 30_000) {}

  at(version: number): this {
    if (version !== this.version || this.entries.size > this.mostEntries) {
      this.entries = new Map();
      this.version = version;
    }
    return this;
  }

  /** `undefined` means "not now", and is never kept. */
  get<T>(parts: readonly unknown[], compute: () => T): T {
    // If the version moves during `compute`, the result goes to entries that are no longer read.
    const { entries } = this;
    const key = keyOf(parts);
    const known = entries.get(key);
    if (known !== undefined) return known as T;
    const value = compute();
    if (value !== undefined) entries.set(key, value);
    return value;
  }
}
