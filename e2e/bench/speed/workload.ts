import { setTimeout as sleep } from 'node:timers/promises';
import type { RealWords } from '../locomo/real-words.ts';
import type { Timed } from '../python-driver.ts';
import type { ContextCall, Side } from './sides.ts';

export type Task = 'route' | 'context' | 'turn' | 'question' | 'keywords' | 'paste';
export type Counts = Record<Exclude<Task, 'turn'>, number>;
type Both<Program> = Record<'python' | 'memdesk', Program>;
export interface Sample extends Timed<boolean> {
  task: Task;
  side: keyof Both<unknown>;
}

const WARM_UP: Counts = { route: 20, context: 20, question: 3, keywords: 3, paste: 0 };
const TURNS_PER_CHAT = 20;
const PASTE_LENGTH = 50_000;
/** Stands for the model's and the user's time, so that what one call leaves to do is not timed with the next. */
const PAUSE_MS = 15;

async function onBoth<Program>(
  programs: Both<Program>,
  task: Task,
  call: (program: Program) => Promise<Timed<boolean>>,
): Promise<Sample[]> {
  const samples: Sample[] = [];
  for (const side of ['python', 'memdesk'] as const) {
    await sleep(PAUSE_MS);
    samples.push({ task, side, ...(await call(programs[side])) });
  }
  return samples;
}

/** Asks both for a pair's context in turn, outside any chat and with no writes. The warm-up is not in the samples. */
export async function playRoute(calls: Both<ContextCall>, words: RealWords, counts: Counts): Promise<Sample[]> {
  async function play({ route }: Counts): Promise<Sample[]> {
    const samples: Sample[] = [];
    for (const query of Array.from({ length: route }, words.question))
      samples.push(...(await onBoth(calls, 'route', (context) => context(query))));
    return samples;
  }

  await play(WARM_UP);
  return play(counts);
}

/** Puts the same chats and searches to both sides in turn. The warm-up is not in the samples. */
export async function playChats(sides: Both<Side>, words: RealWords, counts: Counts): Promise<Sample[]> {
  let chats = 0;

  async function beginChat(): Promise<void> {
    const session = `chat-${++chats}`;
    for (const side of Object.values(sides)) await side.begin(session);
  }

  async function play({ context, question, keywords, paste }: Counts): Promise<Sample[]> {
    const samples: Sample[] = [];
    const time = async (task: Task, call: (side: Side) => Promise<Timed<boolean>>): Promise<void> => {
      samples.push(...(await onBoth(sides, task, call)));
    };
    for (let turn = 0; turn < context; turn++) {
      if (turn % TURNS_PER_CHAT === 0) await beginChat();
      const [user, assistant] = [words.question(), words.message()];
      await time('context', (side) => side.context(user));
      await time('turn', (side) => side.storeTurn(user, assistant));
    }
    for (const query of Array.from({ length: question }, words.question))
      await time('question', (side) => side.searchMessages(query));
    for (const query of Array.from({ length: keywords }, words.keywords))
      await time('keywords', (side) => side.searchMessages(query));
    for (const text of Array.from({ length: paste }, () => pastedText(words))) {
      await beginChat();
      await time('paste', (side) => side.context(text));
    }
    return samples;
  }

  await play(WARM_UP);
  return play(counts);
}

function pastedText(words: RealWords): string {
  let text = '';
  while (text.length < PASTE_LENGTH) text += `${words.message()} `;
  return text.slice(0, PASTE_LENGTH);
}
