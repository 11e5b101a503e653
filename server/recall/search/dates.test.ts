import { describe, expect, test } from 'vitest';
import { setSetting } from '../../store/tables/settings.ts';
import { Desk, PAIR } from '../../testing/desk.ts';
import { find } from '../find.ts';
import { operatorScope } from '../scope.ts';
import { indexNextBatch } from './indexer.ts';
import { rankingOf } from './search.ts';

/** It is the evening of Tuesday 10 March in Los Angeles. Each row is a message in a session of its own, and a fact. */
function deskWith(rows: [content: string, at: string][], isIndexed = true): Desk {
  const desk = new Desk();
  desk.time = new Date('2026-03-11T03:00:00Z');
  setSetting(desk.store, 'time.zone', 'America/Los_Angeles');
  desk.other.transaction(() => {
    for (const [index, [content, at]] of rows.entries()) {
      desk.say('ada', content, { at, session: `s${index}` });
      desk.fact(`f${index}`, content, { created_at: at });
    }
  })();
  while (isIndexed && indexNextBatch(desk.store));
  return desk;
}

const many = (content: string, at: string): [string, string][] =>
  Array.from({ length: 500 }, (_, index) => [`${content} n${index}`, at]);

describe.each(['messages', 'facts'] as const)('a search of %s', (corpus) => {
  function found({ store }: Desk, text: string): string[] {
    const [scope, wanted] = [operatorScope(store), { text, limit: 5 }];
    const { hits } =
      corpus === 'facts'
        ? find(store, scope, { in: corpus, where: { ...PAIR, status: 'active' }, ...wanted })
        : find(store, scope, { in: corpus, ...wanted });
    return hits.map(({ row }) => row.content);
  }

  test.each([true, false])('puts the rows of yesterday before one that has the word (indexed: %s)', (isIndexed) => {
    const [dentist, plumber] = ['Yesterday I booked the dentist', 'I booked the plumber'];
    const desk = deskWith(
      [[dentist, '2026-01-30 20:00:00'], [plumber, '2026-03-10 03:00:00'], ...many('Filler', '2026-03-10 20:00:00')],
      isIndexed,
    );
    expect(found(desk, 'booked yesterday')).toEqual([plumber, dentist]);
    expect(found(desk, 'yesterday')).toEqual([plumber, dentist]);
  });

  test.each([
    ['3 days ago', '2026-03-08 07:59:59', '2026-03-08 08:00:00'],
    ['the day before yesterday', '2026-03-09 06:59:59', '2026-03-09 07:00:00'],
    ['last week', '2026-03-02 08:00:00', '2026-03-09 07:00:00'],
    ['last weekend', '2026-03-07 08:00:00', '2026-03-07 07:59:59'],
    ['last Friday', '2026-03-07 02:00:00', '2026-03-06 02:00:00'],
    ['two weeks ago', '2026-02-25 12:00:00', '2026-03-01 12:00:00'],
    ['last month', '2026-03-01 07:00:00', '2026-03-01 08:00:00'],
    ['last year', '2025-02-10 12:00:00', '2026-02-10 12:00:00'],
    ['today', '2026-03-10 07:00:00', '2026-03-10 06:59:59'],
    ['in February', '2026-03-01 07:00:00', '2026-02-01 07:00:00'],
  ])("takes %j in the person's zone, however many rows lie just outside", (text, inside, outside) => {
    const outsiders = text === 'in February' ? many('Filler', outside).slice(0, 9) : many('Filler', outside);
    expect(found(deskWith([['Wanted', inside], ...outsiders]), text)).toEqual(['Wanted']);
  });

  test('looks for a day that has not come as a word', () => {
    const rows: [string, string][] = [
      ['I fly tomorrow', '2026-03-10 20:00:00'],
      ['I had soup', '2026-03-11 01:00:00'],
    ];
    expect(found(deskWith(rows), 'tomorrow')).toEqual(['I fly tomorrow']);
  });
});

test("a note fades since a day in the person's zone", () => {
  const desk = deskWith([]);
  desk.fact('note', 'Fixed the build', { kind: 'episodic', created_at: '2026-03-01 03:00:00' });
  const { hits, query } = find(desk.store, operatorScope(desk.store), { in: 'facts', text: 'build', limit: 1 });
  expect(hits.flatMap((hit) => rankingOf(hit, query).why.map(({ text }) => text))).toContain(
    'An episodic note, fading since “2026-02-28”',
  );
});
