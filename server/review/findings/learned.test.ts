import { expect, test } from 'vitest';
import { MIRROR_SOURCE } from '../../../shared/schemas/rows.ts';
import { viewLearned } from '../../browse/findings.ts';
import { requireFact } from '../../store/tables/unknown-names.ts';
import { Desk, failureOf, patch } from '../../testing/desk.ts';
import { faultsIn } from '../../testing/findings.ts';
import { changeSettings } from '../settings.ts';
import { keepLearned, noteVisit, takeBackLearned } from './learned.ts';
import { unseenFlags } from './unreviewed.ts';

function trusting(): Desk {
  const desk = new Desk();
  changeSettings(desk.store, { 'review.policy': 'auto' });
  return desk;
}

const learn = (desk: Desk, ...new_facts: object[]): unknown => desk.send(patch('consolidation', { new_facts }));
const shown = (desk: Desk): string[] => viewLearned(desk.store).items.map(({ content }) => content);
const seen = (desk: Desk, place = 0): { id: string; content: string } =>
  viewLearned(desk.store).items[place] ?? { id: '', content: '' };

test('what applied by policy is listed until the visit after the one that showed it', () => {
  const desk = trusting();
  desk.approve(desk.propose(patch('consolidation', { new_facts: [{ content: 'Ada sings' }] })).id);
  learn(desk, { content: 'Ada rows' });
  desk.time = new Date('2026-03-20T09:00:00Z');
  expect(viewLearned(desk.store)).toMatchObject({ total: 1, is_noted: false });
  noteVisit(desk.store, viewLearned(desk.store).through);
  learn(desk, { content: 'Ada swims' });
  expect(shown(desk)).toEqual(['Ada swims', 'Ada rows']);
  desk.time = new Date('2026-03-21T09:00:00Z');
  expect(shown(desk)).toEqual(['Ada swims']);
});

test('keeping a fact settles its flag, promotes a candidate, and can be undone', () => {
  const desk = trusting();
  learn(desk, { content: 'Ada pays £75', evidence_message_ids: [desk.say('ada', 'I pay £50')] });
  learn(desk, { content: 'Ada paints', status: 'candidate' });
  expect(faultsIn(desk.store).map((fault) => fault.split(' ')[0])).toEqual(['unsupported', 'candidates']);
  const facts = [seen(desk), seen(desk, 1)];
  const entry = keepLearned(desk.store, facts);
  expect([shown(desk), faultsIn(desk.store), desk.facts()]).toEqual([[], [], ['Ada paints', 'Ada pays £75']]);
  expect(failureOf(() => keepLearned(desk.store, facts)).code).toBe('conflict');
  desk.undo(entry);
  expect([shown(desk).length, faultsIn(desk.store).length]).toEqual([2, 2]);
});

test('a fact can be kept in other words, unless it has been reworded since it was shown', () => {
  const desk = trusting();
  learn(desk, { content: 'Ada rows' });
  expect(failureOf(() => keepLearned(desk.store, [{ ...seen(desk), content: 'Ada rowed' }])).code).toBe('conflict');
  keepLearned(desk.store, [{ ...seen(desk), wording: 'Ada rows on Sundays' }]);
  expect([shown(desk), desk.facts()]).toEqual([[], ['Ada rows on Sundays']]);
});

test.each([
  ['alone', []],
  ['with another', [{ content: 'Ada rows' }]],
])('taking back a fact that came %s brings back the one that it replaced', (_how, others) => {
  const desk = trusting();
  desk.fact('old', 'Ada lives in Ghent');
  learn(desk, ...others, { content: 'Ada lives in Porto', replaces: 'old' });
  expect(viewLearned(desk.store).items[0]).toMatchObject({ replaces: 'Ada lives in Ghent' });
  const entry = takeBackLearned(desk.store, seen(desk));
  expect(desk.facts()).toEqual(['Ada lives in Ghent', ...others.map(({ content }) => content)]);
  desk.undo(entry ?? '');
  expect(shown(desk)).toContain('Ada lives in Porto');
});

test('a new fact is shown with older ones that share an uncommon word with it or with what was said', () => {
  const desk = trusting();
  const older = ['Ada is running the Lyon marathon', 'Ada rows on Tuesdays', 'Ada keeps bees'];
  const inTown = ['bakes', 'swims', 'teaches'].map((verb) => `Ada ${verb} in Ghent`);
  for (const [index, content] of [...older, ...inTown].entries()) desk.fact(`old-${index}`, content);
  const said = desk.say('ada', 'The physio in Ghent said on Tuesday that I must rest, so the marathon is off');
  learn(desk, { content: 'Ada must rest her knee', evidence_message_ids: [said] });
  const shownWith = (): string[] | undefined => viewLearned(desk.store).items[0]?.older.map(({ content }) => content);
  expect(shownWith()).toEqual(['Ada is running the Lyon marathon']);
  desk.other.exec("UPDATE facts SET status = 'superseded' WHERE id = 'old-0'");
  expect(shownWith()).toEqual([]);
  desk.other.exec("UPDATE facts SET status = 'active', subject_peer_id = 'sage' WHERE id = 'old-0'");
  expect(shownWith()).toEqual(['Ada is running the Lyon marathon']);
});

test("a copy of an entry in Hermes' files is retracted, not erased, when it is taken back", () => {
  const desk = trusting();
  learn(desk, { content: 'Ada rows' });
  desk.other.prepare('UPDATE facts SET source = ?').run(MIRROR_SOURCE);
  takeBackLearned(desk.store, seen(desk));
  expect([desk.facts(), desk.facts('retracted')]).toEqual([[], ['Ada rows']]);
});

test('a fact that was kept is no longer doubted because its repeat was rejected', () => {
  const desk = trusting();
  learn(desk, { content: 'Ada eats fish but no meat' });
  desk.reject(desk.propose(patch('consolidation', { new_facts: [{ content: 'Ada eats fish and no red meat' }] })).id);
  const fact = seen(desk);
  const doubts = (): string[] => unseenFlags(desk.store, requireFact(desk.store, fact.id)).map(({ code }) => code);
  expect(doubts()).toContain('similar_rejected');
  keepLearned(desk.store, [fact]);
  expect(doubts()).toEqual([]);
});
