import { describe, expect, test } from 'vitest';
import { typed } from '../language/words.ts';
import { doubtAbout } from './doubts.ts';

/** `said` is Ada's message, after the agent's if there are two. Only hers is cited. */
function doubt(content: string, said: string | string[], known: string[] = []) {
  const turns = [said].flat().map((text, id, all) => ({ id, content: text, isOwn: id === all.length - 1 }));
  return doubtAbout({
    content,
    subject: 'Ada',
    cited: turns.slice(-1),
    earlier: turns.slice(0, -1),
    known,
    people: [],
    saidOn: '2026-03-10',
  });
}

describe('another value is named, and put in its place', () => {
  test.each([
    ['Ada takes 75 mg of sertraline', 'I take 50mg of sertraline', '50, not 75', 'Ada takes 50 mg of sertraline'],
    [
      'Ada takes 75 mg of sertraline',
      'fifty milligrams of sertraline',
      'fifty, not 75',
      'Ada takes 50 mg of sertraline',
    ],
    ['Ada takes 25 mg of ramipril', 'I take 2.5 mg of ramipril', '2.5, not 25', 'Ada takes 2.5 mg of ramipril'],
    [
      'Ada takes 50 mg of thyroxine',
      'I take 50 mcg of thyroxine',
      '50 mcg, not 50 mg',
      'Ada takes 50 mcg of thyroxine',
    ],
    ['Ada takes 2000 IU a day', 'I take 1000 IU a day', '1000, not 2000', 'Ada takes 1000 IU a day'],
    ['Zoë charges $90 per hour', 'I charge $80', '80, not 90', 'Zoë charges $80 per hour'],
    ['Ada wakes at 7pm', 'I wake at 7am', 'am, not pm', 'Ada wakes at 7am'],
    ['Ada pays $1,200', 'I pay 1200 euros', '1200 euros, not $1,200', 'Ada pays 1200 euros'],
    ['Takes 30 mg', "I'm not on 20 mg any more, I'm on 40 mg", '40, not 30', 'Takes 40 mg'],
    ['Her rent is $1,500', 'My rent is $1,250 now', '1,250, not 1,500', 'Her rent is $1,250'],
    ['Ada flies on 16 May', 'I fly on 6 May', '6, not 16', 'Ada flies on 6 May'],
    ['Ada flies on 2026-05-16', 'I fly on the 6th of May', '6th, not 16', 'Ada flies on 2026-05-06'],
    ['Ada rows on Tuesdays', 'I row on Thursdays', 'Thursdays, not Tuesdays', 'Ada rows on Thursdays'],
    ['Ada hurt her left knee', 'I hurt my right knee', 'right, not left', 'Ada hurt her right knee'],
    ['Ada lives in Porto', 'I live in Braga', 'Braga, not Porto', 'Ada lives in Braga'],
    ['Ada studied in Porto', 'I studied in Braga, and my aunt is in Porto', 'Braga, not Porto', 'Ada studied in Braga'],
    ['Ada has 12 hives', 'I have 3 hives, and sold 12 jars', '3, not 12', 'Ada has 3 hives'],
    ['Ada toma 75 mg por la noche', 'Por la noche tomo 50 mg', '50, not 75', 'Ada toma 50 mg por la noche'],
    ['犬は7歳', '犬は５歳ではなく、9歳です', '9, not 7', '犬は9歳'],
  ])('%j from %j', (fact, said, cause, suggestion) => {
    expect(doubt(fact, said)).toMatchObject({ message: `The message says ${cause}.`, suggestion });
  });

  test('and both are marked', () => {
    const { marked = [] } = doubt('Ada pays 350 a month', 'I pay two hundred and ten a month') ?? {};
    expect(marked.map(typed)).toEqual(['350', 'two hundred and ten']);
  });

  test('but a time in words gets no suggestion, since half of it would be wrong', () => {
    expect(doubt('Ada starts at 9:15', 'I start at eight forty')?.suggestion).toBeUndefined();
  });
});

test.each<[string, string | string[], string]>([
  ['Ada has a viva on 20 March', 'My viva is tomorrow', '"tomorrow" on 2026-03-10, which is another day'],
  ['Ada has a viva on 2026-03-20', 'My viva is tomorrow', '"tomorrow" on 2026-03-10, which is another day'],
  ['Ada has a viva on 14 March', 'My viva is on Friday', 'another day'],
  ['Ada has run 14 marathons', 'I have run a lot of marathons', 'does not say 14'],
  ['Ada uses Terraform at work', 'I use a tool for that at work', 'does not name Terraform'],
  ['Ada eats pork', "I don't eat pork", 'the opposite'],
  ['Ada eats pork', 'I don’t eat pork', 'the opposite'],
  ['Ada has a car', ['Do you have a car?', 'Nope, sold it'], 'the opposite'],
  ['Ada does not have a car', ['Do you have a car?', 'Yes'], 'The fact says "not"'],
  ['Ada speaks Welsh', "People assume I speak Welsh. I don't.", 'the opposite'],
  ['Ada does not eat fish', 'I eat fish every day', 'The fact says "not"'],
  ['Ada is moving to Oslo', "I'm thinking about moving to Oslo", '"thinking about", so this may not be settled'],
  ['Ada is opening a bookshop', "If I ever won big, I'd open a bookshop", 'may not be settled'],
  ['Ada is becoming a monk', 'one more meeting and im becoming a monk lol', 'may not be settled'],
  ['Ada is joining a choir', "Ben mentioned a choir, and I haven't said yes", 'does not say that this is settled'],
  ['Ada rides 60 km a week', 'I was offered 60 km a week, but settled on 40', '40, not 60'],
  ['Ada has asthma', 'My sister has asthma', 'of someone else'],
  ['Lives in Porto', 'My mum lives in Porto', 'of someone else'],
  ['Is vegan', 'My wife is vegan', 'of someone else'],
  ['Ada flies on 2027-04-03', 'I fly on March 4th', 'another date'],
  ['Ada broke her ankle', 'Ben came by, he broke his ankle', 'of someone else'],
  ["Ada's brother Ben failed his exam", 'I failed my exam and Ben is cooking to cheer me up', 'of Ada'],
  ["Ada's mother is learning Greek", 'My aunt is learning Greek', 'of someone else'],
  ['Ada has tendonitis in her elbow', 'My elbow aches after tennis', '"tendonitis", so that may be a guess'],
  ['Ada keeps chickens', 'How long do chickens live?', 'only asks'],
  ['Ada restores antique clocks', 'I had soup for lunch', 'Most of this is not in the message'],
])('%j is doubted after %j', (fact, said, cause) => {
  expect(doubt(fact, said)?.message).toContain(cause);
});

test.each<[string, string | string[]]>([
  ['Ada has 24 vines', 'I planted two dozen vines'],
  ['Ada pays £6.50 for a swim', 'A swim costs me six pounds fifty'],
  ['Ada weighs about 60 kg', 'I weigh 132 pounds'],
  ['Ada starts at 19:30', 'I start at 7:30 pm'],
  ['Ada earns $85,000', 'I earn 85k'],
  ['Ada has 9 hives', 'I had 6 hives and just bought 3 more'],
  ['Ada takes 75 mg of sertraline', 'My sertraline was 50 mg, now it is 75'],
  ['Ada has a viva on 11 March 2026', 'My viva is tomorrow'],
  ['Ada has a viva on 2026-03-11', 'My viva is tomorrow, room 4'],
  ['Ada has a viva on 03/20/2026', 'My viva is next Friday'],
  ['Ada has 3 hives', ['So you have 3 hives?', 'Yes']],
  ['Ada has a viva on 13 March', 'My viva is on Friday'],
  ['Ada wears a splint at night', "I can't find the splint I wear at night"],
  ['Ada sends invoices weekly', ['Do you send invoices weekly?', 'Yes, no exceptions']],
  ['Tests run only on Linux', "Our tests don't run on Windows, only Linux"],
  ['Run the tests before committing', "Don't commit without running the tests"],
  ['Unavailable on Mondays', "I can't do Mondays"],
  ['Dislikes bullet points', 'I wish you would stop using bullet points'],
  ['Lives in Munich, Germany', "I'm in Munich"],
  ['Wants dates in ISO 8601 format', 'always use ISO dates'],
  ['The server listens on 127.0.0.1:8080', 'the server is on localhost:8080'],
  ['Ada deploys to Kubernetes', 'we deploy to k8s'],
  ['Ada does not eat pork', "I don't eat pork"],
  ['Ada no longer rows', 'I row? Not any more, I gave it up'],
  ['Ada avoids caffeine', "I don't touch caffeine"],
  ['Ada teaches chemistry', "I don't know what to cook. Anyway, I teach chemistry and need a quiz"],
  ['Ada is going to Oslo in June', "I can't wait, I'm going to Oslo in June"],
  ['Ada is treasurer of her club', 'Ben might come later. I am treasurer of my club, so draft a reminder'],
  ['Ada is considering a move to Oslo', "I'm thinking about moving to Oslo"],
  ["Ada's sister has asthma", 'My sister has asthma'],
  ['Ada takes warfarin', 'My doctor has put me on warfarin'],
  ["Ada's father has a scan on Friday", "I'm driving Dad to his scan on Friday"],
  ['Ada wants short replies from the agent', 'Stop rambling please'],
  ['Ada no come carne', 'Mi hermana quizá venga, y yo no como carne'],
  ['Ada wohnt in Köln', 'Meine Schwester ist nicht da, und ich wohne jetzt am Rhein'],
])('%j is left alone after %j', (fact, said) => {
  expect(doubt(fact, said)?.message).toBeUndefined();
});

test.each([
  ['Takes 75 mg', "I don't take 50 mg"],
  ['Ada takes 75 mg of sertraline', 'My sister takes 50 mg of sertraline'],
  ['Uses port 8000', 'Do not use port 8080, it is taken'],
  ['Has been running for 12 years', "I'm 34 and I've been running for years"],
  ['Has 2 cats', 'I have 3 meetings today and I need to feed my cats'],
])('%j is doubted after %j, with no suggestion that would be wrong too', (fact, said) => {
  const found = doubt(fact, said);
  expect([found === undefined, found?.suggestion]).toEqual([false, undefined]);
});

test('memory supplies a name, and tells one in a message without capitals', () => {
  expect(doubt('Ada walks with Pixel at dawn', 'I walk the dog at dawn')?.message).toContain('does not name Pixel');
  expect(
    doubt('Ada walks with Pixel at dawn', 'I walk the dog at dawn', ["Ada's dog is called Pixel"]),
  ).toBeUndefined();
  const said = 'at last ravi passed the bar exam';
  expect(doubt('Ada passed the bar exam', said)).toBeUndefined();
  expect(doubt('Ada passed the bar exam', said, ["Ada's friend Ravi lives nearby"])?.message).toContain('someone else');
});
