import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { realModelFolder } from '../../../server/testing/real-model.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import type { Server } from '../../support/server.ts';
import { embedStore } from '../embedding.ts';
import type { Options } from '../options.ts';
import { copyInto, whileServing } from '../serving.ts';
import { type Outcome, outcomesOf, proposeCases, writeStory } from '../stories/play.ts';
import { NEEDS_STORIES, readStories, type Story } from '../stories/read.ts';
import { measures, scoreTable } from '../stories/score.ts';

/** How many wrong, repeated and outdating facts each check flags, and how many sound ones. */
export async function checks(sandbox: Sandbox, { stories: file, looks, embeddings }: Options): Promise<string[]> {
  if (!file) return [NEEDS_STORIES];
  const stories = readStories(file);
  const languages = [...new Set(stories.map(({ language }) => language))];
  const model = embeddings ?? { url: 'local', model: await realModelFolder() };
  const [byRules, byMeaning, bySecondLook]: [Outcome[][], Outcome[][], Outcome[][]] = [[], [], []];
  for (const story of stories) {
    console.error(`Checking ${story.id}...`);
    const db = join(sandbox.folder, `${story.id}.sqlite`);
    writeStory(db, story);
    const embedded = copyInto(sandbox, db, `${story.id}-embedded.sqlite`);
    await embedStore(sandbox, embedded, model, '--facts-only');
    const play = async (server: Server): Promise<Outcome[]> => {
      await proposeCases(server, story);
      return outcomesOf(server, story);
    };
    byRules.push((await whileServing(sandbox, db, play)).result);
    byMeaning.push((await whileServing(sandbox, embedded, play)).result);
    if (looks) bySecondLook.push(await secondLook(sandbox, story, looks));
  }
  const meaningTargets = { sound: 11, repeats: 55, updates: 45, near: 90 };
  return [
    scoreTable('Rules', measures({ wrong: 50, sound: 7 }, languages), byRules),
    scoreTable('Rules and meaning', measures(meaningTargets, languages), byMeaning),
    bySecondLook.some(({ length }) => length > 0)
      ? scoreTable('The second look alone', measures({ wrong: 90, sound: 3 }, languages), bySecondLook)
      : 'The second look has no answers. `--looks DIR` writes packets there; save the answers beside them, and run it again.',
  ];
}

/** The first run leaves a store and its packet in the folder. A later one scores the answer that it finds there. */
async function secondLook(sandbox: Sandbox, story: Story, folder: string): Promise<Outcome[]> {
  const pathOf = (ending: string): string => join(folder, `${story.id}.${ending}`);
  if (!existsSync(pathOf('packet.json'))) {
    mkdirSync(folder, { recursive: true });
    writeStory(pathOf('sqlite'), story);
    const { result } = await whileServing(sandbox, pathOf('sqlite'), async (server) => {
      await proposeCases(server, story);
      return server.api('secondLookPacket', { query: { limit: -1 } });
    });
    writeFileSync(pathOf('packet.json'), JSON.stringify(result, null, 1));
  }
  if (!existsSync(pathOf('answer.json'))) return [];
  const { result } = await whileServing(sandbox, pathOf('sqlite'), async (server) => {
    await server.api('secondLook', { body: JSON.parse(readFileSync(pathOf('answer.json'), 'utf8')) });
    return outcomesOf(server, story);
  });
  return result.map((outcome) => ({ ...outcome, flags: outcome.flags.filter(({ check }) => check === 'second_look') }));
}
