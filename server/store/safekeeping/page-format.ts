// The layout of a page, as https://www.sqlite.org/fileformat2.html gives it. SQLite never changes it.

const INDEX_INTERIOR = 2;
const TABLE_INTERIOR = 5;
const INDEX_LEAF = 10;
const TABLE_LEAF = 13;
const SMALLEST_CELL = 4;

/** The part of a row that did not fit in its page. */
export interface Overflow {
  firstPage: number;
  bytes: number;
}

/** Any other page in use starts with a page number, whose first byte is 0 or 1 in a file of under 2^25 pages. */
export function isTreePage(page: Buffer): boolean {
  return [INDEX_INTERIOR, TABLE_INTERIOR, INDEX_LEAF, TABLE_LEAF].includes(page.readUInt8(0));
}

function varintAt(page: Buffer, start: number): { value: number; end: number } {
  let value = 0;
  for (let at = start; at < start + 8; at += 1) {
    const byte = page.readUInt8(at);
    value = value * 128 + (byte & 127);
    if (byte < 128) return { value, end: at + 1 };
  }
  return { value: value * 256 + page.readUInt8(start + 8), end: start + 9 };
}

function bytesKeptInPage(payload: number, pageSize: number, type: number): number {
  const share = (parts: number): number => Math.floor(((pageSize - 12) * parts) / 255) - 23;
  const most = type === TABLE_LEAF ? pageSize - 35 : share(64);
  if (payload <= most) return payload;
  const fitting = share(32) + ((payload - share(32)) % (pageSize - 4));
  return fitting <= most ? fitting : share(32);
}

function endOfCell(page: Buffer, start: number, overflows: Overflow[]): number {
  const type = page.readUInt8(0);
  if (type === TABLE_INTERIOR) return varintAt(page, start + 4).end;
  const payload = varintAt(page, type === INDEX_INTERIOR ? start + 4 : start);
  const kept = bytesKeptInPage(payload.value, page.length, type);
  const end = (type === TABLE_LEAF ? varintAt(page, payload.end).end : payload.end) + kept;
  if (kept === payload.value) return Math.max(end, start + SMALLEST_CELL);
  overflows.push({ firstPage: page.readUInt32BE(end), bytes: payload.value - kept });
  return end + 4;
}

/** A tree page with zeros wherever SQLite reads nothing, or `null` unless every byte of it is accounted for. */
export function withoutUnusedBytes(page: Buffer): { clean: Buffer; overflows: Overflow[] } | null {
  const clean = Buffer.alloc(page.length);
  const overflows: Overflow[] = [];
  const pointers = page.readUInt8(0) >= INDEX_LEAF ? 8 : 12;
  const endOfPointers = pointers + 2 * page.readUInt16BE(3);
  page.copy(clean, 0, 0, endOfPointers);

  let accounted = (page.readUInt16BE(5) || 65_536) + page.readUInt8(7);
  for (let pointer = pointers; pointer < endOfPointers; pointer += 2) {
    const start = page.readUInt16BE(pointer);
    accounted += page.copy(clean, start, start, endOfCell(page, start, overflows));
  }
  for (let block = page.readUInt16BE(1), last = 0; block > last; [last, block] = [block, page.readUInt16BE(block)]) {
    page.copy(clean, block, block, block + 4);
    accounted += page.readUInt16BE(block + 2);
  }
  return accounted === page.length ? { clean, overflows } : null;
}
