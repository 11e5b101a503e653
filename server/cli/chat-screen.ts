import type { Screen } from '../chat/chat.ts';
import { terminalText } from '../chat/terminal-text.ts';
import { paint, plain } from './output.ts';

interface ChatScreen extends Screen {
  /** Shows that something is on its way, since a model may take a while to load. */
  wait(): void;
  /** Leaves the cursor at the start of an empty line. */
  endLine(): void;
}

/** Replies go to stdout and remarks to stderr, so that a pipe gets only the replies. */
export function chatScreen(showsReplies: boolean): ChatScreen {
  let safe = terminalText();
  let last: string | undefined;
  let isWaiting = false;
  const endLine = (): void => {
    if (isWaiting) process.stderr.write('\r   \r');
    if (last !== undefined && last !== '\n') process.stdout.write('\n');
    [safe, last, isWaiting] = [terminalText(), undefined, false];
  };
  return {
    endLine,
    wait() {
      isWaiting = Boolean(process.stderr.isTTY);
      if (isWaiting) process.stderr.write(paint('dim', '...'));
    },
    stream(piece) {
      if (!showsReplies) return;
      if (isWaiting) endLine();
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
