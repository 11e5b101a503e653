import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { decodeText } from '../../../shared/text/decode-text.ts';
import { readJson } from '../../../shared/text/read-json.ts';
import { toTimestamp } from '../../../shared/time.ts';

/** A turn's key joins LoCoMo's `sample_id` and `dia_id` with a slash, and evidence is a list of such keys. */
export interface Conversation {
  id: string;
  speakers: string[];
  sessions: Session[];
  questions: { text: string; evidence: string[] }[];
}

export interface Session {
  id: string;
  date: string;
  turns: { key: string; speaker: string; text: string }[];
  facts: { subject: string; text: string; evidence: string[] }[];
}

export const HOW_TO_GET_LOCOMO =
  'Skipped: this suite needs the LoCoMo data. Download `data/locomo10.json` from ' +
  'https://github.com/snap-research/locomo and add `--locomo FILE`.';

/** The fifth category is questions that the conversation does not answer. */
const ANSWERABLE = [1, 2, 3, 4];

const turnsSchema = z.array(z.object({ speaker: z.string(), dia_id: z.string(), text: z.string() }));
const citation = z.union([z.string(), z.array(z.string())]);
const sampleSchema = z.object({
  sample_id: z.string(),
  conversation: z.looseObject({ speaker_a: z.string(), speaker_b: z.string() }),
  observation: z.record(z.string(), z.record(z.string(), z.array(z.tuple([z.string()], citation)))),
  qa: z.array(z.object({ question: z.string(), category: z.number(), evidence: z.array(z.string()).default([]) })),
});

export function readLocomo(path: string): Conversation[] {
  const samples = z.array(sampleSchema).parse(readJson(decodeText(readFileSync(path), { file: path, option: null })));
  return samples.map(conversationOf);
}

function conversationOf({ sample_id: id, conversation, observation, qa }: z.infer<typeof sampleSchema>): Conversation {
  // Some ids in the data are malformed, or joined in one string.
  const keysIn = (text: string): string[] =>
    [...text.matchAll(/D:?(\d+):(\d+)/g)].map(([, session, turn]) => `${id}/D${Number(session)}:${Number(turn)}`);
  const spoken = Object.keys(conversation)
    .filter((name) => /^session_\d+$/.test(name))
    .map((name) => ({
      name,
      turns: turnsSchema
        .parse(conversation[name])
        .map(({ dia_id, speaker, text }) => ({ key: `${id}/${dia_id}`, speaker, text })),
    }));
  const known = new Set(spoken.flatMap(({ turns }) => turns.map(({ key }) => key)));
  const evidenceIn = (cited: string[]): string[] => [...new Set(cited.flatMap(keysIn))].filter((key) => known.has(key));

  return {
    id,
    speakers: [conversation.speaker_a, conversation.speaker_b],
    sessions: spoken.map(({ name, turns }) => ({
      id: `${id}-${name}`,
      date: timestampOf(z.string().parse(conversation[`${name}_date_time`])),
      turns,
      facts: Object.entries(observation[`${name}_observation`] ?? {}).flatMap(([subject, entries]) =>
        entries.map(([text, ...cited]) => ({ subject, text, evidence: evidenceIn(cited.flat()) })),
      ),
    })),
    questions: qa
      .filter(({ category }) => ANSWERABLE.includes(category))
      .map(({ question, evidence }) => ({ text: question, evidence: evidenceIn(evidence) }))
      .filter(({ evidence }) => evidence.length > 0),
  };
}

/** From the form `1:56 pm on 8 May, 2023`. */
function timestampOf(written: string): string {
  const [time, day] = written.split(' on ');
  return toTimestamp(new Date(`${day} ${time} UTC`));
}
