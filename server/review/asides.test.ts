import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Chat } from '../testing/chat.ts';
import { GROQ_KEY } from '../testing/credentials.ts';
import { Desk, PAIR, patch } from '../testing/desk.ts';

const aside = `She gave me ${GROQ_KEY} today`;

/** The file's bytes have every table and index, and rows that were overwritten too. */
function holdsKey(desk: Desk): boolean {
  const bytes = [desk.path, `${desk.path}-wal`].map((file) => readFileSync(file, 'latin1')).join();
  return bytes.toLowerCase().includes(GROQ_KEY.slice(4).toLowerCase());
}

const WAYS_IN: Record<string, (desk: Desk) => unknown> = {
  "a session's title": (desk) => new Chat(desk, { session_title: aside }).turn('Hello there'),
  'a turn and its query': async (desk) => {
    const chat = new Chat(desk);
    desk.fact('f', 'Gave a talk today');
    await chat.recall(aside);
    await chat.turn(aside, aside);
  },
  'the reasons, quote and unknown keys of a patch that waits': (desk) => {
    const new_facts = [{ content: 'Uses Groq', reason: aside, quote: aside }];
    desk.propose(patch('consolidation', { reason: aside, new_facts, scratchpad: { thoughts: [aside] } }));
  },
  'the reason of a patch that the policy applies': async (desk) => {
    const new_facts = [{ content: 'Uses Groq', status: 'candidate', evidence_message_ids: [1] }];
    desk.insert('desk_peer_marks', { peer_id: 'ada', owner: 1 });
    const chat = new Chat(desk);
    await chat.turn('I use Groq');
    const args = { packet: {}, patch: { ...PAIR, reason: aside, new_facts }, apply: true };
    await chat.tool('memory_apply_consolidation_patch', args);
    expect([...desk.facts('candidate'), ...desk.queue()]).toHaveLength(1);
  },
  "an agent's question": (desk) =>
    desk
      .alias('telegram:2', 'ben')
      .propose(patch('peer-review', { human_prompts: [{ peer_id: 'ben', question: aside }] })),
  "a rejection's reason": (desk) => {
    desk.propose(patch('consolidation', { new_facts: [{ content: 'Uses Groq' }] }));
    desk.reject('p1', aside);
  },
  "an undo's reason": (desk) =>
    desk.undo(desk.apply(patch('consolidation', { new_facts: [{ content: 'Uses Groq' }] })), { reason: aside }),
};

test.each(Object.entries(WAYS_IN))('a credential in %s is not stored', async (_, send) => {
  const desk = new Desk();
  await send(desk);
  expect(holdsKey(desk)).toBe(false);
});
