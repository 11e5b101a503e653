import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Chat } from '../../testing/chat.ts';
import { Desk, PAIR } from '../../testing/desk.ts';
import { indexed, retrieved } from '../../testing/search/recall.ts';
import { buildContext } from '../context/context.ts';
import { namedDateIn } from '../text/named-date.ts';
import { factCorpus, type SearchedFacts } from './fact-corpus.ts';
import { messageCorpus } from './message-corpus.ts';
import { rankingOf, search } from './search.ts';

const facts = (desk: Desk, query: string, searched: SearchedFacts = {}): string[] =>
  search(factCorpus(desk.store, searched, desk.store.now()), query, 10).hits.map(({ row }) => row.id);
const messages = (desk: Desk, query: string): string[] =>
  search(messageCorpus(desk.store, {}), query, 10).hits.map(({ row }) => row.content);

const inUtc = () => ({ zone: 'UTC', now: '2026-03-10 09:00:00' });

/** Newer facts take the places under "Durable facts", so that the others can only be retrieved. */
function withNewerFacts(desk = new Desk()): Desk {
  for (let n = 0; n < 8; n += 1) desk.fact(`new${n}`, `Filler ${n}`, { created_at: '2026-03-01 00:00:00' });
  return desk;
}

describe('any text', () => {
  test.each([
    ['Ada prefers tea', ['prefer', 'PREFERRED', "Ada's"]],
    ['Bought two kayaks for the children', ['buy', 'child']],
    ['我喜欢喝茶', ['茶', '我想喝点茶', '茶呢？']],
    ['ชอบกินข้าวผัด', ['ข้าวผัด']],
    ['Allergic to peanuts', ['any allergies?']],
    ['Her son is Will, who earns 85,000', ['Tell me about Will', '85000']],
    ['周五前把Grafana面板迁到新机房', ['机房', 'grafana', '机房什么时候搬']],
    ['다음 달에 서울로 이사한다', ['서울', '서울에서']],
    ['来週は京都へ行きます', ['京都']],
    ['Zoë wohnt in der Königstraße in Łódź', ['zoe', 'konigstrasse', 'KÖNIGSTRASSE', 'lodz', 'Zoe\u0308']],
    ['Sống ở Đà Nẵng', ['da nang', 'Nẵng']],
    ['Встреча в Казани', ['казани', 'Казань']],
    ["Travaille à l'école", ['ecole']],
    ['The backup host is nas-07', ['nas-07', 'nas07', 'host:nas', '(backup', '"nas', 'backup\u0000', '\ud800 nas']],
    ["She can't use C++ at work", ["can't", 'can’t', 'C++']],
    ['Reads e-mail at noon', ['email', 'e-mail']],
    ['Checks email hourly', ['e-mail']],
    ['Blocks time:standup daily', ['standup', 'time:standup']],
    ['Signs off with 🦊 and 👍🏽 and 🇵🇹', ['🦊', '👍', '🇵🇹']],
    ['Ｆｕｌｌｗｉｄｔｈ and hy\u00adphenated', ['fullwidth', 'hyphenated']],
  ])('%j is found and retrieved by each of %j, before and after it is indexed', (content, queries) => {
    const desk = withNewerFacts();
    desk.fact('wanted', content);
    desk.fact('other', 'The cat is in C# 🇮🇹');
    const results = () => queries.map((query) => [query, facts(desk, query), retrieved(desk, query)]);
    const expected = queries.map((query) => [query, ['wanted'], ['wanted']]);
    expect(results()).toEqual(expected);
    indexed(desk);
    expect(results()).toEqual(expected);
  });

  test('no query fails, and none of it is read as an operator', () => {
    const desk = new Desk();
    desk.fact('f', 'The dog is brown', { evidence_message_ids: [desk.say('ada', 'Our dog is brown')] });
    indexed(desk);
    const syntax = fc.constantFrom(
      'AND',
      'NEAR(',
      '"',
      '*',
      '^',
      '~',
      '@',
      '-',
      ':',
      '\0',
      '\udc00',
      ' ',
      '32 May',
      '#',
    );
    const text = fc.array(fc.oneof(syntax, fc.string({ unit: 'binary' }))).map((parts) => parts.join(''));
    fc.assert(
      fc.property(text, (junk) => {
        expect(facts(desk, `${junk} dog`, { ...PAIR, status: 'active' })).toEqual(['f']);
        expect(messages(desk, `${junk} dog`)).toEqual(['Our dog is brown']);
      }),
      { seed: 6, numRuns: 300 },
    );
    expect(['AND', '*', 'what is the plan', '~dog"'].map((query) => facts(desk, query))).toEqual([[], [], [], ['f']]);
  });

  test('a word typed as it is stored is found while a large backlog waits for the index', () => {
    const desk = new Desk();
    desk.other.transaction(() => {
      for (let n = 0; n < 1_100; n += 1) desk.fact(`f${n}`, n === 0 ? 'Born in Łódź' : `Filler ${n}`);
    })();
    expect(search(factCorpus(desk.store, {}, desk.store.now()), 'Łódź', 10)).toMatchObject({
      partial: true,
      hits: [{ row: { id: 'f0' } }],
    });
  });

  test('a question is found at the end of a pasted page', () => {
    const desk = withNewerFacts();
    desk.fact('wanted', 'The kayak is in the shed');
    const page = Array.from({ length: 9_000 }, (_, n) => `line${n}`).join(' ');
    expect(retrieved(indexed(desk), `${page} Anyway, where is the kayak?`)).toEqual(['wanted']);
  });
});

describe('ranking', () => {
  function household(): Desk {
    const desk = new Desk();
    const tell = (question: string, speaker: string, answer: string, fact: string, at: string): void => {
      const where = { session: fact, at: `${at} 10:00:00` };
      desk.say('sage', question, where);
      const evidence_message_ids = [desk.say(speaker, answer, where)];
      desk.fact(fact, fact, { subject_peer_id: speaker, evidence_message_ids, created_at: where.at });
    };
    tell('Which instrument do you play?', 'ada', 'Cello, since school.', 'Took up the cello young', '2025-02-03');
    tell('And the weekend?', 'ada', 'We rented a cabin by the fjord.', 'Had a short holiday', '2025-03-09');
    tell('Any news?', 'ada', 'I ran a race!', 'Ran a race in town', '2025-05-12');
    tell('Any news?', 'ada', 'Ran another race.', 'Ran a race by the sea', '2025-09-20');
    tell('Any news?', 'ben', 'My race was muddy.', 'Ran a race in mud', '2025-04-01');
    tell('Anything else?', 'ben', 'I sold my old lenses.', 'Gave up photography', '2025-06-01');
    return desk;
  }

  test.each([
    ['What instrument does Ada play?', 'Took up the cello young', 'Cello, since school.', 'neighbours'],
    ['Where was the cabin?', 'Had a short holiday', 'We rented a cabin by the fjord.', 'evidence'],
    ['When did Ben run a race?', 'Ran a race in mud', 'My race was muddy.', 'named_peer'],
    ['Which race was in May 2025?', 'Ran a race in town', 'I ran a race!', 'named_date'],
    ['What happened on 18 September?', 'Ran a race by the sea', 'Ran another race.', 'named_date'],
    ['Who sold things and was a photographer?', 'Gave up photography', 'I sold my old lenses.', 'word_parts'],
  ])('%j puts its answer first, and says why', (query, fact, message, signal) => {
    for (const desk of [household(), indexed(household())]) {
      const found = search(factCorpus(desk.store, {}, desk.store.now()), query, 10);
      const [best] = found.hits.map((hit) => ({ id: hit.row.id, ...rankingOf(hit, found.query) }));
      expect(best?.id).toBe(fact);
      expect(best?.why.map((reason) => reason.signal)).toContain(signal);
      expect(best?.why.reduce((sum, { points }) => sum + points, 0)).toBeCloseTo(best?.score ?? 0);
    }
    expect(messages(indexed(household()), query).slice(0, 2)).toContain(message);
  });

  test('one word lists the messages that have it, and not their neighbours', () => {
    expect(messages(indexed(household()), 'cabin')).toEqual(['We rented a cabin by the fjord.']);
  });

  test('an old row with two common words beats thousands of newer ones that have one', () => {
    const desk = new Desk();
    desk.fact('wanted', 'The garden invoice');
    desk.other.transaction(() => {
      for (let n = 0; n < 2_000; n += 1) desk.fact(`f${n}`, `${n % 2 ? 'A garden' : 'An invoice'} ${n}`);
    })();
    expect(facts(indexed(desk), 'garden invoice', { ...PAIR, status: 'active' })[0]).toBe('wanted');
  });

  test('the size of a large pair is estimated closely among the facts of others, and a small one is counted', () => {
    const desk = new Desk();
    const others = { ...PAIR, subject_peer_id: PAIR.observer_peer_id };
    desk.other.transaction(() => {
      for (let n = 0; n < 3_000; n += 1) desk.fact(`f${n}`, `A garden ${n}`, n % 6 ? PAIR : others);
    })();
    const { store } = indexed(desk);
    const [large, small] = [PAIR, others].map((pair) => factCorpus(store, { ...pair, size: 'estimated' }, store.now()));
    expect(large?.size).toBeCloseTo(2_500, -1);
    expect(small?.size).toBe(500);
  });

  test.each([
    ['on 2025-05-08', 'day', null],
    ['May 8th, 2025', 'day', null],
    ['the 8th of May', 'day', 'day'],
    ['2025年5月8日', 'day', null],
    ['during may', 'month', 'month'],
  ])('%j names a date', (query, in2025, in2024) => {
    const date = namedDateIn(query, inUtc);
    const days = ['2025-05-08', '2024-05-08', '2025-06-08'];
    expect(days.map((day) => date?.nearness(`${day} 12:00:00`))).toEqual([in2025, in2024, null]);
  });

  test('a word that is also a month is not taken for one', () => {
    for (const query of ['it may rain', 'ask April', 'they march on']) expect(namedDateIn(query, inUtc)).toBeNull();
  });
});

describe('text that the requester may not read', () => {
  const found = async (chat: Chat, tool: string, query: string): Promise<unknown> =>
    ((await chat.tool(tool, { query })).results as object[]).length;

  test.each([true, false])(
    "others' words find nothing for a person who is not the owner (indexed: %s)",
    async (isIndexed) => {
      const desk = new Desk();
      desk.say('sage', 'Is that the zeppelin museum?');
      desk.fact('f', 'Visits on Sundays', { evidence_message_ids: [desk.say('ada', 'Yes, by tram')] });
      if (isIndexed) indexed(desk);
      const [ada, owner] = [new Chat(desk), new Chat(desk, { platform: 'cli', user_id: null, user_peer: 'ada' })];
      expect(await found(owner, 'memory_search', 'zeppelin museum')).toBe(1);
      expect(await found(ada, 'memory_search', 'zeppelin museum')).toBe(0);
      expect(await found(ada, 'memory_search_messages', 'zeppelin museum')).toBe(0);
      expect(await found(ada, 'memory_search', 'tram')).toBe(1);
    },
  );

  test("a fact is not found by its evidence from another agent's conversation", () => {
    const desk = new Desk().peer('echo', 'Echo', 'ai');
    desk.say('echo', 'Hello');
    desk.fact('f', 'Visits on Sundays', { evidence_message_ids: [desk.say('ada', 'I go by tram')] });
    expect(facts(indexed(desk), 'tram')).toEqual([]);
  });
});

describe('a prompt', () => {
  function pantry(): Desk {
    const desk = withNewerFacts();
    desk.fact('oil', 'Ada prefers good olive oil');
    desk.fact('swim', 'Ada swims every morning');
    desk.fact('like', 'Ada likes figs');
    for (const text of ['Works at a mill', '서울에 살아요', 'Ist gut in Mathe']) desk.fact(text, text);
    return indexed(desk);
  }

  test.each([
    'thanks, that works',
    '괜찮아요',
    'gut, danke',
    'good morning',
    'Good morning, Ada here',
    'that sounds good',
    'I would like to book a flight',
    'good',
  ])('gets no fact for %j', (turn) => expect(retrieved(pantry(), turn)).toEqual([]));

  test('gets a fact for a telling word, and for a question that has only light ones', () => {
    const desk = pantry();
    expect(retrieved(desk, 'Good morning! Which oil is good?')).toEqual(['oil']);
    expect(retrieved(desk, 'What do I like?')).toEqual(['like']);
  });

  test('gets a fact that hundreds of copies of another would crowd out', () => {
    const desk = withNewerFacts();
    desk.fact('sunday', 'Ada parks in bay 21 on Sundays', { created_at: '2026-01-01 00:00:00' });
    for (let n = 0; n < 200; n += 1) desk.fact(`copy${n}`, 'Ada parks in bay 12');
    expect(retrieved(indexed(desk), 'Where do I park?')).toEqual([expect.stringMatching(/^copy/), 'sunday']);
  });

  test('keeps its facts when older ones are promoted, and orders those of one second as they came', () => {
    const desk = new Desk();
    for (let n = 0; n < 8; n += 1)
      desk.fact(`old${n}`, `Old ${n}`, { status: 'candidate', created_at: '2025-01-01 00:00:00' });
    for (const id of 'qbzaxcyde') desk.fact(id, `Thing ${id}`);
    desk.other.exec(`UPDATE facts SET status = 'active', updated_at = '2026-03-09 00:00:00' WHERE id GLOB 'old*'`);
    const shown = buildContext(desk.store, PAIR).lines.flatMap(({ fact_id }) => fact_id ?? []);
    expect(shown.join('')).toMatch(/^edycxazbq(old\d){8}$/);
  });
});
