import { type Readable, Transform } from 'node:stream';
import type { MemdeskError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import { parseStored } from '../../shared/text/parse-stored.ts';
import { excessIn, tooLarge } from '../../shared/text/read-json.ts';

const NEWLINE = 10;
/** A patch lies this deep in a request: in its params, in their arguments. */
const ENVELOPE_LEVELS = 3;
const EDGE_BYTES = 512;

const SCALAR = String.raw`(?:"[^"\\]*"|[\w.+-]+)`;
const FIELD = String.raw`\s*"\w+"\s*:\s*${SCALAR}\s*`;
const ID = String.raw`\s*"id"\s*:\s*(${SCALAR})\s*`;
const LEADING_ID = new RegExp(String.raw`^\s*\{(?:${FIELD},)*${ID}[,}]`);
const TRAILING_ID = new RegExp(String.raw`,${ID}(?:,${FIELD})*\}\s*$`);

/** Clients write a request's id before its content or after it, so it can be found without parsing the rest. */
function idIn(edge: Buffer, pattern: RegExp): unknown {
  return parseStored(pattern.exec(edge.toString())?.[1] ?? '');
}

/** Passes on the lines of JSON that are within the limits. Any other is refused by its id, and never held whole. */
export function boundedLines(input: Readable, refuse: (id: unknown, error: MemdeskError) => void): Readable {
  let parts: Buffer[] = [];
  let size = 0;
  let tail = Buffer.alloc(0);
  let refused = false;
  const head = (): Buffer => Buffer.concat(parts, Math.min(size, EDGE_BYTES));

  function add(part: Buffer): void {
    const wasWithin = size <= LIMITS.requestLineBytes;
    if (wasWithin) parts.push(part);
    size += part.length;
    tail = Buffer.concat([tail, part.subarray(-EDGE_BYTES)]).subarray(-EDGE_BYTES);
    if (!wasWithin || size <= LIMITS.requestLineBytes) return;
    parts = [head()];
    // The line may never end, so the answer goes now if it can.
    const id = idIn(head(), LEADING_ID);
    refused = id !== undefined;
    if (refused) refuse(id, tooLarge(LIMITS.requestLineBytes));
  }

  function endLine(lines: Transform): void {
    const line = Buffer.concat(parts);
    const error =
      size > LIMITS.requestLineBytes
        ? tooLarge(LIMITS.requestLineBytes)
        : excessIn(line.toString('latin1'), ENVELOPE_LEVELS);
    if (!error) lines.push(line);
    else if (!refused) refuse(idIn(head(), LEADING_ID) ?? idIn(tail, TRAILING_ID) ?? null, error);
    [parts, size, tail, refused] = [[], 0, Buffer.alloc(0), false];
  }

  return input.pipe(
    new Transform({
      transform(chunk: Buffer, _encoding, done) {
        let start = 0;
        for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
          add(chunk.subarray(start, end + 1));
          endLine(this);
          start = end + 1;
        }
        if (start < chunk.length) add(chunk.subarray(start));
        done();
      },
      flush(done) {
        if (size > 0) endLine(this);
        done();
      },
    }),
  );
}
