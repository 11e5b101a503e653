import { join } from 'node:path';
import type { Sandbox } from '../../support/sandbox.ts';
import { embedStore } from '../embedding.ts';
import { atLeast, atMost, mean, table } from '../figures.ts';
import { type PromptScores, scorePrompts } from '../locomo/prompt.ts';
import { HOW_TO_GET_LOCOMO, readLocomo } from '../locomo/read.ts';
import { CORPORA, meanPercent, type Score, scoreMemdesk, scorePython } from '../locomo/score.ts';
import { writeLocomoStore } from '../locomo/write.ts';
import type { Options } from '../options.ts';

const TARGETS = { facts: 68, messages: 78 };
const TARGET_GAINS = { facts: 3, messages: 2 };
const PROMPT_TARGETS = { percent: 72, characters: 2200, unrelatedFacts: 0.3 };

/** LoCoMo evidence recall in searches and in the prompt, with a store for each conversation. */
export async function recall(sandbox: Sandbox, { locomo, embeddings }: Options): Promise<string[]> {
  if (!locomo) return [HOW_TO_GET_LOCOMO];
  const theirs: Score[] = [];
  const ours: Score[] = [];
  const fused: Score[] = [];
  const prompts: PromptScores[] = [];
  for (const [index, conversation] of readLocomo(locomo).entries()) {
    const db = join(sandbox.folder, `conversation-${index}.sqlite`);
    writeLocomoStore(db, [conversation]);
    theirs.push(...(await scorePython(sandbox, db, conversation.questions)));
    prompts.push(await scorePrompts(sandbox, db, conversation));
    ours.push(...(await scoreMemdesk(sandbox, db, conversation.questions)));
    if (!embeddings) continue;
    await embedStore(sandbox, db, embeddings);
    fused.push(...(await scoreMemdesk(sandbox, db, conversation.questions)));
  }
  const rows = CORPORA.map((corpus) => [
    corpus,
    meanPercent(theirs, corpus).toFixed(1),
    atLeast(meanPercent(ours, corpus), TARGETS[corpus]),
    String(TARGETS[corpus]),
  ]);
  const heading = `Recall@10, ${ours.length} questions`;
  const gains = CORPORA.map((corpus) => [
    corpus,
    meanPercent(fused, corpus).toFixed(1),
    atLeast(meanPercent(fused, corpus) - meanPercent(ours, corpus), TARGET_GAINS[corpus]),
  ]);
  return [
    table([heading, 'Python package', 'Memdesk', 'Target'], rows),
    ...(embeddings ? [table([heading, `With ${embeddings.model}`, 'Points above keywords'], gains)] : []),
    promptTable(prompts),
  ];
}

function promptTable(prompts: PromptScores[]): string {
  const questions = prompts.flatMap((scores) => scores.questions);
  const unrelated = prompts.flatMap((scores) => scores.unrelated);
  const added = mean(unrelated.map((turn) => turn.added));
  const retrieved = mean(unrelated.map((turn) => turn.retrieved));
  const { percent, characters, unrelatedFacts } = PROMPT_TARGETS;
  return table(
    ['The prompt, with no model', 'Memdesk', 'Target'],
    [
      [
        `Evidence that its facts cite, ${questions.length} questions`,
        atLeast(100 * mean(questions.map(({ share }) => share)), percent),
        String(percent),
      ],
      ['Characters', atMost(mean(questions.map((one) => one.characters)), characters, 0), `At most ${characters}`],
      [
        `Facts that an unrelated turn adds, ${unrelated.length} prompts: the larger of the next two`,
        atMost(Math.max(added, retrieved), unrelatedFacts, 2),
        `At most ${unrelatedFacts}`,
      ],
      ['Facts that a prompt with no query lacks', added.toFixed(2), ''],
      ['Retrieved facts', retrieved.toFixed(2), ''],
    ],
  );
}
