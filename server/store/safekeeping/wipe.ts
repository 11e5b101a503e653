import { fdatasyncSync, openSync, readSync, writeSync } from 'node:fs';
import { MemdeskError } from '../../../shared/errors.ts';
import { storeGone } from '../connection/failures.ts';
import { fileId } from '../connection/held-files.ts';
import { openIfWritable } from '../connection/open.ts';
import { makeWay, startSlice } from '../connection/slices.ts';
import { readOnlyRefusal, type Store } from '../store.ts';
import { isTreePage, type Overflow, withoutUnusedBytes } from './page-format.ts';
import { checkpoint, despiteReaders } from './wal.ts';

// VACUUM is SQLite's only way to clear old bytes from a file, and it holds the write lock for as long as the whole file
// takes. This zeroes them in place, a stretch at a time. It changes no byte that SQLite reads, so a reader or a crash
// may come at any moment.

const MOST_PAGES = 2 ** 25;
/** SQLite locks the bytes here, and keeps nothing in their page. */
const LOCK_OFFSET = 2 ** 30;

/** Never closed: closing any descriptor of a file drops every lock that SQLite holds on it in this process. */
const descriptors = new Map<string, number>();

function descriptorOf(path: string): number {
  const id = fileId(path);
  const descriptor = descriptors.get(id) ?? openSync(path, 'r+');
  descriptors.set(id, descriptor);
  return descriptor;
}

function damaged(path: string, where: string): MemdeskError {
  return new MemdeskError('bad_store', `${path} is damaged (${where}). "memdesk doctor" says more.`);
}

/** The file as it stands. It holds only while the write lock is held and the WAL has nothing newer. */
class Pages {
  private readonly size: number;
  private readonly zeros: Buffer;
  /** For each free page, how many of its first bytes are in use: a list of other free pages, or none. */
  private readonly free = new Map<number, number>();

  constructor(
    private readonly descriptor: number,
    private readonly holder: Store,
  ) {
    this.size = holder.number('PRAGMA page_size');
    this.zeros = Buffer.alloc(this.size);
    for (let trunk = this.read(1).readUInt32BE(32); trunk !== 0 && !this.free.has(trunk); ) {
      const list = this.read(trunk);
      const end = 8 + 4 * list.readUInt32BE(4);
      for (let at = 8; at < end; at += 4) this.free.set(list.readUInt32BE(at), 0);
      this.free.set(trunk, end);
      trunk = list.readUInt32BE(0);
    }
    if (this.free.size !== holder.number('PRAGMA freelist_count')) throw damaged(holder.path, 'its list of free pages');
  }

  wipe(number: number): void {
    if ((number - 1) * this.size === LOCK_OFFSET) return;
    const inUse = this.free.get(number);
    if (inUse !== undefined) return this.zeroFrom(number, inUse);
    const page = this.read(number);
    if (!isTreePage(page)) return;
    const parsed = withoutUnusedBytes(page);
    if (!parsed) throw damaged(this.holder.path, `page ${number}`);
    if (!parsed.clean.equals(page)) writeSync(this.descriptor, parsed.clean, 0, this.size, (number - 1) * this.size);
    for (const overflow of parsed.overflows) this.wipeTail(overflow);
  }

  private wipeTail({ firstPage, bytes }: Overflow): void {
    let [number, left] = [firstPage, bytes];
    for (; left > this.size - 4; left -= this.size - 4) number = this.read(number).readUInt32BE(0);
    this.zeroFrom(number, 4 + left);
  }

  private zeroFrom(number: number, offset: number): void {
    if (this.read(number).compare(this.zeros, offset, this.size, offset) !== 0)
      writeSync(this.descriptor, this.zeros, offset, this.size - offset, (number - 1) * this.size + offset);
  }

  private read(number: number): Buffer {
    const page = Buffer.allocUnsafe(this.size);
    if (number < 1 || readSync(this.descriptor, page, 0, this.size, (number - 1) * this.size) < this.size)
      throw damaged(this.holder.path, `page ${number} is missing`);
    return page;
  }
}

/** False for layouts that neither Memdesk nor the Python package makes: pointer maps, or bytes reserved in each page. */
export function canWipeInPlace(store: Store): boolean {
  const reserved = Buffer.alloc(1);
  readSync(descriptorOf(store.path), reserved, 0, 1, 20);
  return (
    reserved[0] === 0 && store.number('PRAGMA auto_vacuum') === 0 && store.number('PRAGMA page_count') < MOST_PAGES
  );
}

/** Zeroes every free page and every unused byte of the others. The first page holds only the schema. */
export async function wipeInPlace(store: Store): Promise<void> {
  // In a damaged file, a page that is listed as free may be in use. Word indexes are checked last, and do not count:
  // FTS5 checks one against the layout that this connection last saw, which another writer may have changed.
  const [verdict = ''] = store.column<string>('PRAGMA quick_check(1)');
  if (verdict !== 'ok' && !/fts5/i.test(verdict)) throw damaged(store.path, verdict);
  const descriptor = descriptorOf(store.path);
  // A connection of its own, because one that holds the lock cannot checkpoint.
  const holder = openIfWritable(store);
  if (!holder) throw readOnlyRefusal();
  let next = 2;
  // SQLite may copy old bytes into a new page, so this follows the file as it grows, but not for ever.
  const mostPages = 2 * holder.number('PRAGMA page_count');
  const hasMore = (): boolean => next <= holder.number('PRAGMA page_count');
  const wipeSlice = (): boolean => {
    const hasTime = startSlice();
    if (!checkpoint(store, 'PASSIVE')) return false;
    if (descriptorOf(store.path) !== descriptor) throw storeGone(store.path);
    const [pages, last] = [new Pages(descriptor, holder), holder.number('PRAGMA page_count')];
    do pages.wipe(next++);
    while (next <= last && hasTime());
    // Any commit makes other connections drop their cached pages, which would bring the old bytes back.
    holder.db.pragma(`user_version = ${holder.number('PRAGMA user_version')}`);
    return true;
  };
  try {
    while (hasMore()) {
      if (next > mostPages) throw new MemdeskError('busy', `Another program keeps adding to ${store.path}.`);
      await despiteReaders(store, () => holder.writeWhenFree(wipeSlice));
      fdatasyncSync(descriptor);
      await makeWay();
    }
  } finally {
    holder.close();
  }
}
