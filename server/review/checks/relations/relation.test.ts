import { expect, test } from 'vitest';
import { relationOf } from './relation.ts';

const codeOf = (content: string, stored: string, closeness?: number, said = ''): string | undefined =>
  relationOf({ content, stored, subject: 'Ada', said, closeness })?.code;

test.each([
  ['Ada is drinking green tea', 'Ada drinks green tea', 'repeats_fact'],
  ['The user keeps 3 hives', 'Ada keeps three hives', 'repeats_fact'],
  ['Ada lives in Oslo', 'Ada lives in Leeds', 'outdates_fact'],
  ['Ada takes 75 mg of sertraline', 'Ada takes 50 mg of sertraline', 'outdates_fact'],
  ['Ada no longer eats meat', 'Ada eats meat', 'outdates_fact'],
  ['Ada works as a welder', 'Ada works as a nurse', 'outdates_fact'],
  ["Ada's dentist is Omar Haddad", "Ada's dentist is Lena Berg", 'outdates_fact'],
  ['Ada builds with Python 3.10', 'Ada builds with Python 3.1', 'outdates_fact'],
  ['Ada paga 900 euros de alquiler', 'Ada paga 850 euros de alquiler', 'outdates_fact'],
  ['Uses spaces, not tabs', 'Uses tabs, not spaces', 'outdates_fact'],
  ['Prefers coffee over tea', 'Prefers tea over coffee', 'outdates_fact'],
  ['Son Max is 8 years old', 'Son Leo is 5 years old', undefined],
  ['Ada speaks French', 'Ada speaks German', undefined],
  ['Ada knows C++', 'Ada knows C#', undefined],
  ['Ada is allergic to latex', 'Ada is allergic to walnuts', undefined],
  ["Ada's son is 9 years old", "Ada's daughter is 7 years old", undefined],
  ['Ada stretches before running', 'Ada stretches after running', undefined],
  ['Ada no longer uses Redis', 'Ada uses Kafka', undefined],
  ['Ada charges $20 for a 15-minute call', 'Ada charges $70 for a 60-minute call', undefined],
  ['Ada keeps a diary in Greek', 'Ada keeps a diary', undefined],
])('by words alone, %j beside %j is %s', (content, stored, code) => {
  expect(codeOf(content, stored)).toBe(code);
});

test('the person can say that a second value is an addition', () => {
  const [content, stored] = ['Ada deploys to Azure', 'Ada deploys to Heroku'];
  expect(codeOf(content, stored, undefined, 'We deploy to Azure')).toBe('outdates_fact');
  expect(codeOf(content, stored, undefined, 'We also deploy to Azure')).toBeUndefined();
});

test('a fact that is close in meaning is a repeat, unless it adds to the other or speaks of a change', () => {
  expect(codeOf('Boats make Ada queasy', 'Ada gets seasick', 0.6)).toBe('repeats_fact');
  expect(codeOf('Boats make Ada queasy', 'Ada gets seasick', 0.3)).toBeUndefined();
  expect(codeOf("Ada's wife Mia is a pilot", "Ada's wife is named Mia", 0.7)).toBeUndefined();
  expect(codeOf('Wife is allergic to peanuts', 'Allergic to peanuts', 0.8)).toBeUndefined();
  expect(codeOf('Ada has moved to Oslo', 'Ada rents a flat in Leeds', 0.3)).toBe('outdates_fact');
  expect(codeOf('Ada has moved to Oslo', 'Ada has a cousin in Leeds', 0.3)).toBeUndefined();
  expect(codeOf('Ada now cycles to the lab', 'Ada commutes by tram', 0.6)).toBe('outdates_fact');
});
