import { createInterface } from 'node:readline';
import type { Screen } from '../chat/chat.ts';
import { terminalText } from '../chat/terminal-text.ts';
import { paint, plain } from './output.ts';

const BLOCK = '"""';

/** Replies go to stdout and remarks to stderr, so that a pipe gets only the replies. */
export function chatScreen(showsReplies: boolean): Screen & { endLine(): void } {
  let safe = terminalText();
  let last: string | undefined;
  const endLine = (): void => {
    if (last !== undefined && last !== '\n') process.stdout.write('\n');
    [safe, last] = [terminalText(), undefined];
  };
  return {
    endLine,
    stream(piece) {
      if (!showsReplies) return;
      const text = safe(last === undefined ? piece.trimStart() : piece);
      process.stdout.write(text);
      last = text.at(-1) ?? last;
    },
    remark(text) {
      endLine();
      process.stderr.write(`${paint('dim', plain(text))}\n`);
    },
  };
}

/**
 * What the person types or pipes in, a line or a block at a time. Ctrl-C calls `stop`. If that had nothing
 * to stop, it clears the line, or ends the input if the line is empty.
 */
export async function* chatInputs(stop: () => boolean): AsyncGenerator<string> {
  const isTyped = Boolean(process.stdin.isTTY);
  const reader = createInterface({
    input: process.stdin,
    ...(isTyped && { output: process.stderr }),
    crlfDelay: Infinity,
  });
  let isOpen = true;
  let block: string[] | undefined;
  const prompt = (): void => {
    reader.setPrompt(paint('cyan', block ? '... ' : '> '));
    if (isTyped && isOpen) reader.prompt(true);
  };
  const interrupt = (): void => {
    if (stop()) return;
    if (!isTyped || (!reader.line && !block)) return reader.close();
    block = undefined;
    for (const name of ['e', 'u']) reader.write(null, { ctrl: true, name });
    prompt();
  };
  reader.on('SIGINT', interrupt).on('close', () => {
    isOpen = false;
  });
  process.on('SIGINT', interrupt);
  try {
    prompt();
    for await (const line of reader) {
      const isFence = line.trim() === BLOCK;
      if (block && !isFence) block.push(line);
      else {
        const input = (isFence ? (block ?? []).join('\n') : line).trim();
        block = isFence && !block ? [] : undefined;
        if (input) yield input;
      }
      prompt();
    }
    if (isTyped) process.stderr.write('\n');
    if (block?.join('').trim()) yield block.join('\n').trim();
  } finally {
    process.off('SIGINT', interrupt);
    reader.close();
    // A pipe that is still open would keep the process alive.
    process.stdin.destroy();
  }
}
