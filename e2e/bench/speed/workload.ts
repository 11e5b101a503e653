import { setTimeout as sleep } from 'node:timers/promises';
import { line, paragraph, phrase } from '../generator/prose.ts';
import { Random } from '../generator/random.ts';
import type { Timed } from '../python-driver.ts';
import type { Side } from './sides.ts';

export type Task = 'context' | 'turn' | 'question' | 'keywords' | 'paste';
export type Counts = Record<Exclude<Task, 'turn'>, number>;
export type Sides = Record<'python' | 'memdesk', Side>;
export interface Sample extends Timed<boolean> {
  task: Task;
  side: keyof Sides;
}

const SEED = 7;
const WARM_UP: Counts = { context: 20, question: 3, keywords: 3, paste: 0 };
const TURNS_PER_CHAT = 20;
const PASTE_LENGTH = 50_000;
/** Stands for the model's and the user's time, so that what one call leaves to do is not timed with the next. */
const PAUSE_MS = 15;

/** Puts the same calls to both sides in turn. No query is asked twice, and the warm-up is not in the samples. */
export async function playWorkload(sides: Sides, counts: Counts): Promise<Sample[]> {
  const random = new Random(SEED);
  const asked = new Set<string>();
  const samples: Sample[] = [];

  function unasked(kind: 'question' | 'query'): string {
    const query = phrase(random, kind);
    if (asked.has(query)) return unasked(kind);
    asked.add(query);
    return query;
  }

  async function onBoth(task: Task, call: (side: Side) => Promise<Timed<boolean>>): Promise<void> {
    for (const side of ['python', 'memdesk'] as const) {
      await sleep(PAUSE_MS);
      samples.push({ task, side, ...(await call(sides[side])) });
    }
  }

  async function beginChat(): Promise<void> {
    const session = `chat-${random.hex(12)}`;
    for (const side of Object.values(sides)) await side.begin(session);
  }

  async function play({ context, question, keywords, paste }: Counts): Promise<void> {
    for (let turn = 0; turn < context; turn++) {
      if (turn % TURNS_PER_CHAT === 0) await beginChat();
      const [user, assistant] = [unasked('question'), paragraph(random, 'assistant')];
      await onBoth('context', (side) => side.context(user));
      await onBoth('turn', (side) => side.storeTurn(user, assistant));
    }
    for (const query of Array.from({ length: question }, () => unasked('question')))
      await onBoth('question', (side) => side.searchMessages(query));
    for (const query of Array.from({ length: keywords }, () => unasked('query')))
      await onBoth('keywords', (side) => side.searchMessages(query));
    for (const text of Array.from({ length: paste }, () => pastedText(random))) {
      await beginChat();
      await onBoth('paste', (side) => side.context(text));
    }
  }

  await play(WARM_UP);
  samples.length = 0;
  await play(counts);
  return samples;
}

function pastedText(random: Random): string {
  let text = '';
  while (text.length < PASTE_LENGTH) text += `${line(random, random.pick(['user', 'assistant', 'summary']))} `;
  return text.slice(0, PASTE_LENGTH);
}
