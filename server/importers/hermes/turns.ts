import { redactSecrets } from '../../../shared/text/secrets.ts';
import { lightForm } from '../../../shared/text/text.ts';
import { digest } from '../../store/ids.ts';
import { isCompressionSummary, speechIn, withoutScaffolding } from '../conversation-text.ts';
import { type MessageRow, textOf } from './state-db.ts';

/** What one side said in one message. The text is empty if it was all Hermes' own. */
export interface HermesMessage extends Omit<MessageRow, 'content'> {
  /** With the gateway's notes, as earlier releases stored it. */
  text: string;
  /** What is stored. */
  speech: string;
  /** Equal for the same text from the same side. */
  key: string;
  isSummary: boolean;
}

/** A turn without its text, which is all that a later session needs to know its copies. */
export type Trace = Pick<HermesMessage, 'id' | 'key' | 'timestamp'>;

function wordsOf(role: string, content: string): Pick<HermesMessage, 'text' | 'speech' | 'key'> {
  const noted = withoutScaffolding(content);
  const own = role === 'user' ? speechIn(content) : noted;
  const text = redactSecrets(noted);
  return { text, speech: own === noted ? text : redactSecrets(own), key: digest(role, lightForm(text)) };
}

/** A live turn and Hermes' history mark an image differently, if at all. */
const IMAGE_MARKER = /\[(?:image|\d+ images?)\]/g;

/** Equal for the same words from the same side, whatever notes came with them. */
export function speechKey(role: string, content: string): string {
  const own = role === 'user' ? speechIn(content) : withoutScaffolding(content);
  return digest(role, lightForm(redactSecrets(own).replace(IMAGE_MARKER, '')));
}

/** The words of a message in the user's role, without notes or images. */
export function promptIn(row: MessageRow | undefined): string {
  return row ? speechIn(textOf(row)).replace(IMAGE_MARKER, '').trim() : '';
}

export function messageFrom(row: MessageRow): HermesMessage {
  const { id, role, timestamp, compacted } = row;
  const content = textOf(row);
  return { id, role, timestamp, compacted, ...wordsOf(role, content), isSummary: isCompressionSummary(content) };
}

/** The longest stretch of `history` from `from` on that `turns` opens with; the latest of equals. */
function longestCopy(
  turns: readonly HermesMessage[],
  history: readonly Trace[],
  from: number,
): { length: number; end: number } {
  let best = { length: 0, end: from };
  for (let start = from; start < history.length; start += 1) {
    let length = 0;
    while (length < turns.length && turns[length]?.key === history[start + length]?.key) length += 1;
    if (length > 0 && length >= best.length) best = { length, end: start + length };
  }
  return best;
}

/** How many of the first turns repeat stretches of the history, in its order. */
function copiedAtStart(turns: readonly HermesMessage[], history: readonly Trace[]): number {
  let copied = 0;
  for (let from = 0; ; ) {
    const { length, end } = longestCopy(turns.slice(copied), history, from);
    if (length === 0) return copied;
    [copied, from] = [copied + length, end];
  }
}

/** How many of the last turns repeat the history's opening, which compression puts back in front of its summary. */
function copiedAtEnd(history: readonly Trace[], most: number): number {
  for (let length = Math.min(most, Math.floor(history.length / 2)); length > 0; length -= 1) {
    const start = history.length - length;
    let same = 0;
    while (same < length && history[same]?.key === history[start + same]?.key) same += 1;
    if (same === length) return length;
  }
  return 0;
}

/** Splits where copies may begin: at a summary, and where archived rows give way to live ones. */
function stretchesOf(turns: readonly HermesMessage[]): HermesMessage[][] {
  const stretches: HermesMessage[][] = [];
  for (const [index, turn] of turns.entries()) {
    const before = turns[index - 1];
    if (!before || turn.isSummary || (before.compacted && !turn.compacted)) stretches.push([]);
    stretches.at(-1)?.push(turn);
  }
  return stretches;
}

/**
 * Compression and branching write earlier turns again, under new ids and often new times. People repeat themselves too,
 * so equal words are a copy only where Hermes puts copies, or if their time is also the same.
 */
export function withoutCopies(turns: readonly HermesMessage[], inherited: readonly Trace[]): HermesMessage[] {
  let own: HermesMessage[] = [];
  let lastAdded = 0;
  for (const stretch of stretchesOf(turns)) {
    if (stretch[0]?.isSummary) own.length -= copiedAtEnd([...inherited, ...own], lastAdded);
    const history = [...inherited, ...own];
    const moments = new Set(history.map(({ key, timestamp }) => `${key} ${timestamp}`));
    const spoken = stretch.filter(({ text }) => text);
    const added = spoken
      .slice(copiedAtStart(spoken, history))
      .filter(({ key, timestamp }) => !moments.has(`${key} ${timestamp}`));
    own = own.concat(added);
    lastAdded = added.length;
  }
  return own;
}
