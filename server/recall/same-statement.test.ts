import { expect, test } from 'vitest';
import { runToTheEnd } from '../jobs/job.ts';
import { digest } from '../store/ids.ts';
import { Chat } from '../testing/chat.ts';
import { Desk, patch } from '../testing/desk.ts';
import { INDEXING } from './search/indexer.ts';

const conclude = (desk: Desk, content: string): Promise<object> => new Chat(desk).tool('memory_conclude', { content });

test.each([
  ['Takes 5 mg of melatonin', 'Takes .5 mg of melatonin'],
  ['The guard is x != 0', 'The guard is x = 0'],
])('after %j, concluding %j is new, indexed or not', async (first, second) => {
  for (const isIndexed of [false, true]) {
    const desk = new Desk();
    desk.fact('first', first);
    if (isIndexed) await runToTheEnd(desk.store, INDEXING);
    expect(await conclude(desk, `${first.toUpperCase()}.`)).toMatchObject({ status: 'nothing_new' });
    expect(await conclude(desk, second)).not.toMatchObject({ status: 'nothing_new' });
  }
});

test('an index that an earlier release built tells a repeat from a correction', async () => {
  const desk = new Desk();
  desk.fact('half', 'Takes .5 mg');
  await runToTheEnd(desk.store, INDEXING);
  desk.other.prepare('UPDATE desk_fact_docs SET claim = ?').run(digest('ada', 'sage', 'takes 5 mg'));
  expect(await conclude(desk, 'takes .5 mg!')).toMatchObject({ status: 'nothing_new', fact: { id: 'half' } });
  expect(await conclude(desk, 'Takes 5 mg')).not.toMatchObject({ status: 'nothing_new' });
});

test('the context has both of two facts that differ by a mark with meaning', () => {
  const desk = new Desk();
  desk.fact('one', 'Runs ./deploy');
  desk.fact('two', 'Runs ../deploy');
  expect(
    desk
      .context()
      .match(/\.+\/deploy/g)
      ?.sort(),
  ).toEqual(['../deploy', './deploy']);
});

test.each([
  ['I take .5 mg at night', 'I take 5 mg', true],
  ['I take .5 mg at night', '5 mg at night', true],
  ['It was -4 outside', '4 outside', true],
  ['I take .5 mg at night', 'i take .5 mg.', false],
  ['I take it (at night, with food) daily', 'take it (at night', false],
  ['I run deploy.sh, then rest', 'I run deploy', false],
])('in the message %j, that the quote %j is false is %j', (said, quote, isFalse) => {
  const desk = new Desk();
  const new_facts = [{ content: 'Has a habit', quote, evidence_message_ids: [desk.say('ada', said)] }];
  desk.propose(patch('consolidation', { new_facts }));
  expect(desk.view('p1').changes[0]?.flags.some(({ code }) => code === 'false_quote')).toBe(isFalse);
});
