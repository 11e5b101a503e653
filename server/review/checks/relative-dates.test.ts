import { describe, expect, test } from 'vitest';
import { viewFact } from '../../browse/facts.ts';
import { setSetting } from '../../store/tables/settings.ts';
import { Chat } from '../../testing/chat.ts';
import { Desk, PAIR, patch } from '../../testing/desk.ts';
import { OPERATOR } from '../draft.ts';
import { editDraft, factChanges } from '../edits-in-place.ts';
import { listProposals } from '../proposals/list.ts';
import { submit } from '../submit.ts';
import { withDatesWritten } from './language/written-dates.ts';
import { checkOnceStored } from './stored-facts.ts';

const TUESDAY = '2026-03-10';

/** It is Tuesday evening in Los Angeles. */
function evening(): Desk {
  const desk = new Desk();
  desk.time = new Date('2026-03-11T03:00:00Z');
  setSetting(desk.store, 'time.zone', 'America/Los_Angeles');
  return desk;
}

function propose(desk: Desk, content: string, said = content): string {
  const evidence_message_ids = [desk.say('ada', said, { at: desk.store.now() })];
  desk.propose(patch('consolidation', { new_facts: [{ content, evidence_message_ids }] }));
  return desk.queue().at(-1) ?? '';
}

const flagsOf = (desk: Desk, id: string) => desk.view(id).changes[0]?.flags;

describe('a relative date is written out', () => {
  test.each([
    ['Ada flies to Rome tomorrow', 'Ada flies to Rome on 2026-03-11', '2026-03-11'],
    ['Tomorrow Ada flies to Rome.', 'On 2026-03-11 Ada flies to Rome.', '2026-03-11'],
    ['Ada has a party tonight', 'Ada has a party on the evening of 2026-03-10', '2026-03-10'],
    ['Ada has an exam tomorrow morning', 'Ada has an exam on the morning of 2026-03-11', '2026-03-11'],
    ['Ada has a viva the day after tomorrow', 'Ada has a viva on 2026-03-12', '2026-03-12'],
    ['Ada is in Oslo next week', 'Ada is in Oslo in the week of 2026-03-16', '2026-03-22'],
    ['Ada is visiting Ben this weekend', 'Ada is visiting Ben on the weekend of 2026-03-14', '2026-03-15'],
    ['Ada has an interview this Friday', 'Ada has an interview on 2026-03-13', '2026-03-13'],
    ['Ada has an interview next Monday', 'Ada has an interview on 2026-03-16', '2026-03-16'],
    ['Ada travels to Peru next month', 'Ada travels to Peru in April 2026', '2026-04-30'],
    ['Ada has a scan in 3 days', 'Ada has a scan on 2026-03-13', '2026-03-13'],
    ['Ada has an exam in two weeks', 'Ada has an exam around 2026-03-24', '2026-03-27'],
    ['Ada is fasting until tomorrow', 'Ada is fasting until 2026-03-11', '2026-03-11'],
    ['Ada is away from today until next Monday', 'Ada is away from 2026-03-10 until 2026-03-16', '2026-03-16'],
    ['Ada starts a new job tomorrow', 'Ada starts a new job on 2026-03-11', undefined],
    ['Ada is going to move to Oslo next year', 'Ada is going to move to Oslo in 2027', undefined],
    ['Ada is in Oslo from next week', 'Ada is in Oslo from the week of 2026-03-16', undefined],
    ['Ada is vegan and flies tomorrow', 'Ada is vegan and flies on 2026-03-11', undefined],
    ['Ada moved yesterday', 'Ada moved on 2026-03-09', undefined],
    ['Ada passed the exam earlier today', 'Ada passed the exam on 2026-03-10', undefined],
    ['Ada ran a race last Friday', 'Ada ran a race on 2026-03-06', undefined],
    ['Ada got a cat 3 days ago', 'Ada got a cat on 2026-03-07', undefined],
    ['Ada quit smoking about two years ago', 'Ada quit smoking around 2024', undefined],
    ['Ada has been vegan since last month', 'Ada has been vegan since February 2026', undefined],
    ['Tomorrow is her birthday', '2026-03-11 is her birthday', undefined],
  ])('%j becomes %j, until %s, which no rule doubts', (content, suggestion, suggested_until) => {
    const desk = evening();
    const id = propose(desk, content);
    expect(flagsOf(desk, id)).toEqual([
      { code: 'relative_date', message: expect.any(String) as string, suggestion, suggested_until },
    ]);
    const edit = { content: suggestion, valid_until: suggested_until };
    expect(desk.edit(id, 'c1', edit).changes[0]?.flags).toEqual([]);
  });

  test.each([
    'Ada flies next Friday',
    'Ada flies next weekend',
    'Ada flies this Monday',
    'Ada flies a week from tomorrow',
    'Ada flies in a few days',
    'Ada flies in an hour',
    'Ada flies tomorrow and returns next summer',
    'Ada wrote the book in two weeks',
    'Ada has not had a holiday in 3 years',
    'Ada went hiking this weekend',
    'Ada moved over two years ago',
    'Ada moved twenty three days ago',
    'Ada moved 1.5 years ago',
    'Ada moved years ago',
    'Ada is in her last year of school',
    "Ada dreads tomorrow's exam",
    'Ada reads USA Today',
    'Ada likes the song "see you tomorrow"',
    'Ada flies in 99999999999 years',
  ])('but not in %j, where it is in doubt', (content) => {
    expect(withDatesWritten(content, TUESDAY)).toBeNull();
  });

  test.each([
    ['2026-12-31', 'Flies next month', 'Flies in January 2027'],
    ['2026-03-31', 'Moved last month', 'Moved in February 2026'],
    ['2026-03-15', 'Flies next week', 'Flies in the week of 2026-03-16'],
    ['2026-03-15', 'Flies next weekend', 'Flies on the weekend of 2026-03-21'],
    ['2026-03-15', 'Flies this week', undefined],
    ['9999-12-31', 'Flies tomorrow', undefined],
    ['2026-03-13', 'Flew last Monday', undefined],
  ])('on %s, %j is %j', (day, content, wording) => {
    expect(withDatesWritten(content, day)?.wording).toBe(wording);
  });

  test('with no end for a change that has one, or that starts later', () => {
    const desk = evening();
    const id = propose(desk, 'Ada flies to Rome tomorrow');
    for (const edit of [{ valid_until: '2026-03-20' }, { valid_from: '2026-03-15', valid_until: null }]) {
      const [flag] = desk.edit(id, 'c1', edit).changes[0]?.flags ?? [];
      expect([flag?.suggestion, flag?.suggested_until]).toEqual(['Ada flies to Rome on 2026-03-11', undefined]);
    }
  });
});

describe('a relative date counts from', () => {
  test("the day in the person's zone, and follows a change of zone", () => {
    const desk = evening();
    const id = propose(desk, 'Ada flies tomorrow', 'I fly tomorrow');
    expect(flagsOf(desk, id)?.[0]?.message).toContain('It was said on 2026-03-10, so it means 2026-03-11.');
    const keys = () => listProposals(desk.store, 'pending', { limit: 1 }).items[0]?.flag_keys;
    const before = keys();
    setSetting(desk.store, 'time.zone', 'Asia/Tokyo');
    expect(flagsOf(desk, id)?.[0]?.message).toContain('It was said on 2026-03-11, so it means 2026-03-12.');
    expect(keys()).not.toEqual(before);
  });

  test('that day in the rules on evidence too', () => {
    const desk = evening();
    expect(flagsOf(desk, propose(desk, 'Ada has a viva on 20 March', 'My viva is tomorrow'))?.[0]?.message).toBe(
      'The message says "tomorrow" on 2026-03-10, which is another day.',
    );
  });

  test('the cited message that has it', () => {
    const desk = evening();
    const evidence_message_ids = [
      desk.say('ada', 'I fly tomorrow', { at: '2026-03-01 20:00:00' }),
      desk.say('ada', 'The flight is to Rome', { at: '2026-03-02 20:00:00' }),
    ];
    desk.propose(patch('consolidation', { new_facts: [{ content: 'Flies to Rome tomorrow', evidence_message_ids }] }));
    expect(flagsOf(desk, 'p1')?.[0]?.suggestion).toBe('Flies to Rome on 2026-03-02');
  });

  test('the day of a conclusion that cites no message, however long it waits', async () => {
    const desk = evening();
    await new Chat(desk).tool('memory_conclude', { content: 'Ada flies to Rome tomorrow' });
    desk.time = new Date('2026-03-20T03:00:00Z');
    const fix = [{ suggestion: 'Ada flies to Rome on 2026-03-11', suggested_until: '2026-03-11' }];
    expect(flagsOf(desk, 'p1')).toMatchObject(fix);
    desk.approve('p1');
    expect(flagsOf(desk, 'p1')).toMatchObject(fix);
  });

  test("the person's present zone on the page of a fact that applied without review", () => {
    const desk = evening();
    const id = desk.fact('f', 'Ada flies tomorrow', { created_at: desk.store.now() });
    desk.store.write(() => checkOnceStored(desk.store, [id]));
    setSetting(desk.store, 'time.zone', 'Asia/Tokyo');
    const { flags } = viewFact(desk.store, id);
    expect(flags).toMatchObject([{ suggestion: 'Ada flies on 2026-03-12' }]);
  });
});

test('a fact that ends by the clock is no longer one to outdate, in the list or on the page', () => {
  const desk = evening();
  const old = desk.fact('old', 'Ada lives in Porto', PAIR);
  submit(
    desk.store,
    editDraft(factChanges(desk.store, old, { valid_until: '2026-03-11 04:00:00' })),
    OPERATOR,
    'apply',
  );
  const id = propose(desk, 'Ada lives in Oslo', 'I live in Oslo');
  const counts = () => [
    listProposals(desk.store, 'pending', { limit: 1 }).items[0]?.flag_count,
    flagsOf(desk, id)?.length,
  ];
  expect(counts()).toEqual([1, 1]);
  desk.time = new Date('2026-03-11T04:00:00Z');
  expect(counts()).toEqual([0, 0]);
});
