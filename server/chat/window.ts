import { formatNumber, plural } from '../../shared/text/text.ts';
import type { ChatMessage } from '../models/chat-api.ts';
import { estimateTokens } from '../recall/text/prompt-text.ts';
import type { ChatSettings } from './settings.ts';

export interface Meter {
  tokens: number;
  window: number;
  /** How many earlier messages the model was not sent. */
  left_out: number;
}

/** What a chat template wraps around each message. */
const TOKENS_PER_MESSAGE = 5;
const METER_WIDTH = 10;

export function tokensIn(messages: readonly Pick<ChatMessage, 'content' | 'calls'>[]): number {
  return messages.reduce(
    (sum, { content, calls }) => sum + TOKENS_PER_MESSAGE + estimateTokens(content + (JSON.stringify(calls) ?? '')),
    0,
  );
}

/** How many tokens a prompt may take. The rest is for the reply, and for the error in our estimate. */
export function promptRoom({ window, parameters: { num_predict = 0 } }: ChatSettings): number {
  return window - Math.min(window / 2, Math.max(window / 4, num_predict));
}

/** The newest messages that fit, beginning with one of the person's. */
export function newestWithin(history: readonly ChatMessage[], room: number): ChatMessage[] {
  let tokens = 0;
  const lastTooOld = history.findLastIndex((message) => {
    tokens += tokensIn([message]);
    return tokens > room;
  });
  const start = history.findIndex(({ role }, index) => index > lastTooOld && role === 'user');
  return start < 0 ? [] : history.slice(start);
}

/** A stopped turn may have no reply, and some models refuse two messages in a row from the person. */
export function alternating(messages: readonly ChatMessage[]): ChatMessage[] {
  const joined: ChatMessage[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.role === 'user' && message.role === 'user') last.content += `\n\n${message.content}`;
    else joined.push({ ...message });
  }
  return joined;
}

export function describeMeter({ tokens, window, left_out }: Meter): string {
  const filled = Math.min(METER_WIDTH, Math.ceil((tokens / window) * METER_WIDTH));
  const bar = `[${'#'.repeat(filled).padEnd(METER_WIDTH, '-')}] about ${formatNumber(tokens)} of ${plural(window, 'token')}`;
  return left_out > 0 ? `${bar}; ${plural(left_out, 'earlier message')} left out, still stored` : bar;
}
