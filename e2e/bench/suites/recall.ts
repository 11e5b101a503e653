import { join } from 'node:path';
import type { Sandbox } from '../../support/sandbox.ts';
import { embedStore } from '../embedding.ts';
import { atLeast, table } from '../figures.ts';
import { HOW_TO_GET_LOCOMO, readLocomo } from '../locomo/read.ts';
import { CORPORA, meanPercent, type Score, scoreMemdesk, scorePython } from '../locomo/score.ts';
import { writeLocomoStore } from '../locomo/write.ts';
import type { Options } from '../options.ts';

const TARGETS = { facts: 68, messages: 78 };
const TARGET_GAINS = { facts: 3, messages: 2 };

/** LoCoMo evidence recall, with a store for each conversation. */
export async function recall(sandbox: Sandbox, { locomo, embeddings }: Options): Promise<string[]> {
  if (!locomo) return [HOW_TO_GET_LOCOMO];
  const theirs: Score[] = [];
  const ours: Score[] = [];
  const fused: Score[] = [];
  for (const [index, conversation] of readLocomo(locomo).entries()) {
    const db = join(sandbox.folder, `conversation-${index}.sqlite`);
    writeLocomoStore(db, [conversation]);
    theirs.push(...(await scorePython(sandbox, db, conversation.questions)));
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
  ];
}
