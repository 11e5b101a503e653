import { expect, test } from 'vitest';
import { Desk } from '../testing/desk.ts';
import { find } from './find.ts';
import { operatorScope } from './scope.ts';
import { indexNextBatch } from './search/indexer.ts';

// An invented set, written and labelled by a model. It catches a ranking that got worse, and is no benchmark. A few
// questions share no telling word with their answer, so a search by words cannot get them all.

/** A question, its answer, and newer rows that share some of its words. */
type Case = [question: string, answer: string, ...distractors: string[]];

const FACTS: Case[] = [
  [
    'Does she have any food allergies?',
    'Allergic to shellfish, so avoids that food',
    'Buys cat food in bulk',
    'Likes street food',
  ],
  [
    'Where is her sister living now?',
    'Her sister Mira lives in Porto',
    'Her sister plays the cello',
    'Wants a brighter living room',
  ],
  [
    'Which bike did she buy?',
    'Bought a green folding bike',
    'Keeps the bike pump in the hall',
    'Buys coffee by the kilo',
  ],
  [
    'When are the children swimming?',
    'Her younger child swims on Thursdays',
    'The children like pancakes',
    'Swimming pools give her a headache',
  ],
  [
    'How does she take her morning coffee?',
    'Drinks black coffee every morning',
    'Takes the tram to work',
    'Spilled coffee on the sofa',
  ],
  [
    'What database runs the billing service?',
    'The billing service stores its data in a Postgres database',
    'The search service runs on two hosts',
    'Dislikes billing disputes',
  ],
  [
    'What language is she studying?',
    'Studies Portuguese, her third language',
    'The study needs paint',
    'Wants plain language in reports',
  ],
  [
    'When does her passport expire?',
    'Her passport expires in June',
    'The passport photos are in the desk',
    'The gym pass expired',
  ],
  [
    'Who is the landlord of the flat?',
    'Rents the flat from a landlord called Osei',
    'Had a flat tyre on the bridge',
    'The flat faces south',
  ],
  [
    'Which seat does she prefer when flying?',
    'Prefers an aisle seat on flights',
    'The bike seat is too low',
    'Prefers short emails',
  ],
  [
    'What time are the backups scheduled?',
    'Schedules the backup for three at night',
    'Has no time for television',
    'Keeps a backup key with Ben',
  ],
  ['Why did she stop running?', 'Stopped her runs after a knee injury', 'The tram stop is close', 'Runs the book club'],
  ['What is the cat called?', 'Has a cat called Biscuit', 'Called the plumber twice', 'The cat sleeps on the router'],
  [
    'What vegetables is she growing on the balcony?',
    'Grows tomatoes and beans on the balcony',
    'The balcony door sticks',
    'Roasts vegetables on Sundays',
  ],
  ['What does she do for work?', 'Is a hydrologist', 'Works best in silence', 'The lift does not work'],
  ['Does she eat meat?', 'Has been vegetarian for years', 'Eats lunch at her desk', 'Feeds the cat raw meat'],
];

/** Here the answer is a reply, which follows the line that prompted it. */
const TALKS: [question: string, prompt: string, reply: string, ...distractors: string[]][] = [
  [
    'Where did Ada go on holiday?',
    'Where did you spend the holiday?',
    'Two weeks in Slovenia, by the lakes',
    'The office closes for the holiday',
  ],
  ['Which novel is Ada reading?', 'Reading any good novel?', 'Middlemarch, very slowly', 'I sent the meter reading'],
  [
    'How much did the boiler repair cost?',
    'Any news at home?',
    'Repairing the boiler cost 240 euros',
    'The boiler is humming',
    'Stamps cost more now',
  ],
  [
    'When is the dentist appointment?',
    'When do you see the dentist?',
    'My appointment is on the ninth',
    'I missed a hair appointment',
  ],
  [
    'What did Ada bake for the party?',
    'How was Saturday?',
    'I baked a plum cake for the party',
    'The party next door was loud',
    'We are out of baking paper',
  ],
  [
    'Who taught Ada to sail?',
    'How did you learn?',
    'My uncle was teaching me sailing every summer',
    'The sail needs a patch',
  ],
  [
    'Why was the deployment reverted?',
    'What went wrong?',
    'We reverted after deploying because logins failed',
    'The next deployment is small',
    'I reverted my haircut',
  ],
  [
    'What instrument does Ada play?',
    'Any hobbies?',
    'Mostly the oboe',
    'We saw a play',
    'That gauge is a fine instrument',
  ],
];

/** The place of each answer among the results, from 1, or Infinity if it is not in the first ten. */
function ranksOf<Id>(found: (text: string) => { hits: { row: { id: Id } }[] }, wanted: [string, Id][]): number[] {
  return wanted.map(([question, id]) => found(question).hits.findIndex(({ row }) => row.id === id) + 1 || Infinity);
}

const firsts = (ranks: number[]): number => ranks.filter((rank) => rank === 1).length;

test('most reworded questions find their fact first, ahead of newer facts with some of their words', () => {
  const desk = new Desk();
  const wanted = FACTS.map(([question, answer, ...distractors], n): [string, string] => {
    for (const [index, text] of distractors.entries())
      desk.fact(`other${n}-${index}`, text, { created_at: '2026-03-01 00:00:00' });
    return [question, desk.fact(`answer${n}`, answer)];
  });
  while (indexNextBatch(desk.store));
  const ranks = ranksOf(
    (text) => find(desk.store, operatorScope(desk.store), { in: 'facts', text, limit: 10 }),
    wanted,
  );
  // 14 of the 16 do.
  expect(firsts(ranks), `Ranks: ${ranks.join()}`).toBeGreaterThanOrEqual(13);
});

test('most reworded questions find their reply first, ahead of newer messages with some of their words', () => {
  const desk = new Desk();
  const wanted = TALKS.map(([question, prompt, reply, ...distractors], n): [string, number] => {
    for (const [index, text] of distractors.entries())
      desk.say('ada', text, { session: `other${n}-${index}`, at: '2026-03-05 10:00:00' });
    desk.say('sage', prompt, { session: `talk${n}` });
    return [question, desk.say('ada', reply, { session: `talk${n}` })];
  });
  while (indexNextBatch(desk.store));
  const ranks = ranksOf(
    (text) => find(desk.store, operatorScope(desk.store), { in: 'messages', text, limit: 10 }),
    wanted,
  );
  // 6 of the 8 do.
  expect(firsts(ranks), `Ranks: ${ranks.join()}`).toBeGreaterThanOrEqual(5);
});
