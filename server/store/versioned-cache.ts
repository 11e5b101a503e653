/** Remembers results for one version of the store, and forgets them all when that moves. */
export class VersionedCache {
  private version = Number.NaN;
  private readonly entries = new Map<string, unknown>();

  constructor(private readonly mostEntries = 30_000) {}

  get<T>(version: number, key: string, compute: () => T): T {
    if (version !== this.version || this.entries.size > this.mostEntries) {
      this.entries.clear();
      this.version = version;
    }
    if (this.entries.has(key)) return this.entries.get(key) as T;
    const value = compute();
    if (value !== undefined && version === this.version) this.entries.set(key, value);
    return value;
  }
}
