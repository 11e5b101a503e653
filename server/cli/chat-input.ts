import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { paint, plain } from './output.ts';

const BLOCK = '"""';

/** The terminal, for readline. What is typed during a reply must not be drawn into the middle of it. */
function echoUnless(isMuted: () => boolean): Writable {
  const echo = new Writable({
    write(chunk: Buffer, _encoding, done) {
      if (!isMuted()) process.stderr.write(chunk);
      done();
    },
  });
  return Object.defineProperty(echo, 'columns', { get: () => process.stderr.columns });
}

/**
 * What the person types or pipes in, a line or a block at a time. Ctrl-C calls `stop` and drops what was
 * typed ahead. With nothing to stop or drop, it ends the input.
 */
export async function* chatInputs(stop: () => void): AsyncGenerator<string> {
  const isTyped = Boolean(process.stdin.isTTY);
  const waiting: { input: string; wasHidden: boolean }[] = [];
  let [isOpen, isBusy] = [true, false];
  let block: string[] | undefined;
  let wake = (): void => {};
  const reader = createInterface({
    input: process.stdin,
    crlfDelay: Number.POSITIVE_INFINITY,
    ...(isTyped && { output: echoUnless(() => isBusy), terminal: Boolean(process.stderr.isTTY) }),
  });

  const queue = (text: string): void => {
    if (text.trim()) waiting.push({ input: text.trim(), wasHidden: isTyped && isBusy });
  };
  const onLine = (line: string): void => {
    if (line.trim() === BLOCK) {
      queue(block?.join('\n') ?? '');
      block = block ? undefined : [];
    } else if (block) block.push(line);
    else queue(line);
    wake();
  };
  const onClose = (): void => {
    queue(block?.join('\n') ?? '');
    isOpen = false;
    wake();
  };
  const interrupt = (): void => {
    if (isBusy) stop();
    else if (!isTyped || (!reader.line && !block)) reader.close();
    if (!isTyped) return;
    [waiting.length, block] = [0, undefined];
    if (isOpen && reader.terminal) for (const name of ['e', 'u']) reader.write(null, { ctrl: true, name });
    wake();
  };
  reader.on('line', onLine).on('close', onClose).on('SIGINT', interrupt);
  process.on('SIGINT', interrupt);

  try {
    for (let next = waiting.shift(); next || isOpen; next = waiting.shift()) {
      if (next) {
        if (next.wasHidden) process.stderr.write(`${paint('cyan', '> ')}${plain(next.input)}\n`);
        isBusy = true;
        yield next.input;
        isBusy = false;
      } else {
        reader.setPrompt(paint('cyan', block ? '... ' : '> '));
        if (isTyped) reader.prompt(true);
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    }
    if (isTyped) process.stderr.write('\n');
  } finally {
    process.off('SIGINT', interrupt);
    reader.close();
    // A pipe that is still open would keep the process alive.
    process.stdin.destroy();
  }
}
