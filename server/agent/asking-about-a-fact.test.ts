import { expect, test } from 'vitest';
import { Desk } from '../testing/desk.ts';
import { explainContext } from './explain-context.ts';

function asking(about: string): { present: string[] | undefined; absent: string[][] } {
  const desk = new Desk();
  desk.setCard(['Plays the oboe']);
  desk.fact('school', 'Works in education', { kind: 'personal' });
  desk.fact('tokyo', '東京に住んでいます');
  desk.fact('old', 'Works at sea', { status: 'retracted' });
  desk.fact('nuts', 'Is allergic to walnuts', { subject_peer_id: 'ben' });
  desk.fact('mill', 'Works at the mill', { subject_peer_id: 'ben' });
  const { lines, omitted, asked_lines } = explainContext(desk.store, { peer: 'ada', observer: 'sage', about });
  return {
    present: asked_lines?.map((index) => lines[index]?.fact_id ?? lines[index]?.text ?? ''),
    absent: omitted.map(({ fact_id, reason }) => [fact_id, reason]),
  };
}

test.each(['cat', 'personal', 'source', 'in the', '?'])('%j is in no line, though its letters may be', (about) => {
  expect(asking(about).present).toEqual([]);
});

test.each([
  ['EDUCATION', 'school'],
  ['working in education', 'school'],
  ['Ada works in education', 'school'],
  ['school', 'school'],
  ['東京', 'tokyo'],
  ['oboe', '- Plays the oboe'],
])('%j is found in the text, by whole words or by id', (about, line) => {
  expect(asking(about).present).toEqual([line]);
});

test.each(['allergic to walnuts', 'Ben is allergic'])("%j finds another subject's fact, and says whose", (about) => {
  expect(asking(about)).toEqual({ present: [], absent: [['nuts', 'other_subject']] });
});

test("another subject's fact is listed even when one of this subject's shares a word, and not for a shared word", () => {
  expect(asking('works at the mill').absent).toContainEqual(['mill', 'other_subject']);
  expect(asking('works at sea').absent).toEqual([['old', 'retracted']]);
});
