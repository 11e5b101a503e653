import { describe, expect, test } from 'vitest';
import { listFindings, viewFinding, viewToday } from '../../browse/findings.ts';
import { secondLookPacket } from '../../patches/second-look/packet.ts';
import { applyVerdicts } from '../../patches/second-look/patch.ts';
import { getFact } from '../../store/tables/facts.ts';
import { countUses } from '../../store/tables/uses.ts';
import { periodOf } from '../../store/tables/validity.ts';
import { Desk, failureOf, PAIR, patch } from '../../testing/desk.ts';
import { faultsIn, findingsIn, theFinding, unrelatedText } from '../../testing/findings.ts';
import { OPERATOR } from '../draft.ts';
import { changeSettings } from '../settings.ts';
import { applyFix, dismiss, mendSafe, proposeFixes } from './decide.ts';
import { healthOf } from './health.ts';

const LATER = { created_at: '2026-03-01 10:00:00', updated_at: '2026-03-01 10:00:00' };
const TOKEN = `ghp_${'aB3dE5gH7j'.repeat(4).slice(0, 36)}`;

function fixFirst(desk: Desk, kind: Parameters<typeof theFinding>[1], request = {}): string {
  return applyFix(desk.store, theFinding(desk.store, kind).id, request) ?? '';
}

/** A long queue is examined with the roster, and a short one through the search index. */
describe.each([
  ['a few facts', 0],
  ['many facts', 150],
])('among %s', (_name, others) => {
  function filled(): Desk {
    const desk = new Desk();
    for (let number = 0; number < others; number += 1) desk.fact(`other-${number}`, unrelatedText(number));
    return desk;
  }

  test.each([
    ['duplicate', 'Ada is allergic to walnuts.', 'ada is allergic to  walnuts'],
    ['duplicate', 'Ada drinks her coffee black', 'The user always drinks her coffee black.'],
    ['conflict', 'Ada takes 10 mg of cetirizine a day', 'Ada takes 20 mg of cetirizine a day'],
    ['conflict', 'Ada has been married for five years', 'Ada has been married for eight years'],
    ['conflict', 'Ada has two cats', 'Ada has three cats'],
    ['conflict', 'Ada lives in Ghent', 'Ada lives in Porto'],
    ['conflict', 'Ada is vegan', 'Ada is no longer vegan'],
    ['conflict', "Ada's favourite colour is blue", "Ada's favourite colour is green"],
    [null, 'Ada visited Rome in 2019', 'Ada visited Rome in 2021'],
    [null, 'Ada owes Bob 50 euros', 'Bob owes Ada 50 euros'],
    [null, "Ada's favourite book is Emma", "Ada's favourite film is Edge of Tomorrow"],
    [null, 'Ada likes Rome', 'Ada likes Paris'],
    [null, 'Ada writes C++', 'Ada sings in a choir'],
  ])('%s: "%s" and then "%s"', (kind, older, newer) => {
    const desk = filled();
    desk.fact('new', newer, LATER);
    desk.fact('old', older);
    expect(faultsIn(desk.store)).toEqual(kind ? [`${kind} old new`] : []);
  });

  test('a changed dose is found among others that have the same number', () => {
    const desk = filled();
    const medicines = ['cetirizine', 'melatonin', 'iron', 'zinc', 'aspirin', 'biotin'];
    for (const dose of [10, 20])
      for (const name of medicines) desk.fact(`${name}${dose}`, `Ada takes ${dose} mg of ${name} a day`);
    expect(faultsIn(desk.store).sort()).toEqual(medicines.map((name) => `conflict ${name}10 ${name}20`).sort());
  });

  test('someone who has moved back keeps the newest home, in whichever order the findings are mended', () => {
    for (const pick of [0, -1]) {
      const desk = filled();
      const homes = ['Oslo', 'Oslo', 'Porto', 'Oslo'];
      for (const [at, home] of homes.entries())
        desk.fact(`h${at}`, `Ada lives in ${home}`, { created_at: `202${at}-01-01 10:00:00` });
      expect(faultsIn(desk.store)).toEqual(['conflict h2 h3', 'conflict h0 h2', 'duplicate h0 h1']);
      for (let next = findingsIn(desk.store).at(pick); next; next = findingsIn(desk.store).at(pick))
        applyFix(desk.store, next.id, {});
      expect(desk.facts().filter((text) => text.includes('lives'))).toEqual(['Ada lives in Oslo']);
    }
  });

  test('each of several doses is paired with the one before it', () => {
    const desk = filled();
    for (const dose of [10, 20, 40, 80]) desk.fact(String(dose), `Ada takes ${dose} mg of lisinopril a day`);
    expect(faultsIn(desk.store).sort()).toEqual(['conflict 10 20', 'conflict 20 40', 'conflict 40 80']);
  });

  test('copies are one finding, and the one that stays stands for them in a conflict', () => {
    const desk = filled();
    for (const id of ['a', 'b', 'c']) desk.fact(id, 'Ada lives in Ghent');
    desk.fact('new', 'Ada lives in Porto', LATER);
    desk.fact('of-ben', 'Ada lives in Ghent', { subject_peer_id: 'ben' });
    expect(faultsIn(desk.store)).toEqual(['conflict a new', 'duplicate a b c']);
    fixFirst(desk, 'conflict');
    expect(desk.facts().filter((text) => text.includes('lives'))).toEqual(['Ada lives in Porto']);
    expect(faultsIn(desk.store)).toEqual([]);
  });

  test('a card line is found if its fact has ended or a present fact contradicts it', () => {
    const desk = filled();
    desk.setCard(['Lives in Ghent', 'Takes 10 mg of cetirizine', 'Plays the oboe', 'Rows on Sundays']);
    desk.fact('ghent', 'Ada lives in Ghent', { status: 'superseded' });
    desk.fact('porto', 'Ada lives in Porto', LATER);
    desk.fact('dose', 'Ada takes 20 mg of cetirizine');
    desk.fact('oboe', 'Ada plays the oboe', { status: 'retracted' });
    desk.fact('rowed', 'Ada rows on Sundays', { status: 'superseded' });
    desk.fact('rows', 'Ada rows on Sundays');
    expect(faultsIn(desk.store).sort()).toEqual(['card dose', 'card ghent porto', 'card oboe']);
    const ids = findingsIn(desk.store).map(({ id }) => id);
    desk.approve(proposeFixes(desk.store, ids, OPERATOR).proposal_id);
    expect(desk.card()).toEqual(['Ada lives in Porto', 'Ada takes 20 mg of cetirizine', 'Rows on Sundays']);
    expect(faultsIn(desk.store)).toEqual([]);
  });
});

test('a merge keeps the oldest with the evidence and the pin of all, and its undo restores every row', () => {
  const desk = new Desk();
  const cited = ['I row', 'Still rowing'].map((text) => desk.say('ada', text));
  desk.fact('first', 'Ada rows');
  for (const id of cited)
    desk.fact(`copy-${id}`, 'Ada rows.', { evidence_message_ids: [id], created_at: '2026-03-02 10:00:00' });
  desk.fact('candidate', 'ada rows', { status: 'candidate', created_at: '2025-01-01 10:00:00' });
  desk.insert('desk_pins', { fact_id: 'copy-2' });
  const [before, { id }] = [desk.rows(), theFinding(desk.store, 'duplicate')];
  expect(desk.rows()).toEqual(before);

  const entry = fixFirst(desk, 'duplicate');
  expect([desk.facts(), desk.facts('candidate'), faultsIn(desk.store)]).toEqual([['Ada rows'], [], []]);
  expect(getFact(desk.store, 'first')?.evidence_message_ids).toEqual(cited);
  expect(periodOf(desk.store, 'first').pinned).toBe(true);
  desk.undo(entry);
  expect(desk.rows()).toEqual(before);
  expect(theFinding(desk.store, 'duplicate').id).toBe(id);
});

test('a fix takes a card line that says the same along, so that it leaves no finding behind', () => {
  const desk = new Desk();
  const lines = ['Ada lives in Ghent', 'Ada rows', 'Ada flies tomorrow', 'Ada moved last month'];
  desk.setCard(['Lives in Ghent', ...lines.slice(1)]);
  for (const line of lines) desk.fact(line, line);
  desk.fact('porto', 'Ada lives in Porto', LATER);
  desk.approve(
    proposeFixes(
      desk.store,
      findingsIn(desk.store).map(({ id }) => id),
      OPERATOR,
    ).proposal_id,
  );
  expect([desk.card(), faultsIn(desk.store)]).toEqual([
    ['Ada lives in Porto', 'Ada rows', 'Ada moved in January 2026'],
    [],
  ]);
});

test('a merged wording that is on the card is not taken for an ended fact', () => {
  const desk = new Desk();
  desk.setCard(['Drinks her coffee black']);
  desk.fact('old', 'Ada drinks her coffee black');
  desk.fact('new', 'Ada always drinks her coffee black', LATER);
  fixFirst(desk, 'duplicate', { content: 'Ada takes no milk' });
  expect([desk.facts(), faultsIn(desk.store)]).toEqual([['Ada takes no milk'], []]);
});

test('facts for other times, readers or repositories are not at fault together', () => {
  const desk = new Desk();
  desk.fact('winter', 'Ada lives in Ghent');
  desk.insert('desk_fact_dates', { fact_id: 'winter', side: 'valid_until', date: '2026-04-30' });
  desk.fact('summer', 'Ada lives in Porto', LATER);
  desk.insert('desk_fact_dates', { fact_id: 'summer', side: 'valid_from', date: '2026-05-01' });
  desk.fact('private', 'Ada rows');
  desk.insert('desk_grants', { fact_id: desk.fact('shared', 'Ada rows'), share: 'global' });
  desk.insert('desk_grants', { fact_id: desk.fact('here', 'The build needs Node 20'), share: 'repo:a' });
  desk.insert('desk_grants', { fact_id: desk.fact('there', 'The build needs Node 22'), share: 'repo:b' });
  expect(faultsIn(desk.store)).toEqual([]);
});

describe('dates', () => {
  test('a relative date is written out from the day of its message, and its event ends', () => {
    const desk = new Desk();
    const said = desk.say('ada', 'I fly to Rome tomorrow', { at: '2026-01-20 10:00:00' });
    desk.fact('trip', 'Ada flies to Rome tomorrow', { evidence_message_ids: [said] });
    expect(theFinding(desk.store, 'dated')).toMatchObject({
      safe: true,
      suggestion: 'Ada flies to Rome on 2026-01-21',
    });
    expect(mendSafe(desk.store, 'dated', 1).mended).toBe(1);
    expect(periodOf(desk.store, 'trip')).toMatchObject({ phase: 'ended', last_day: '2026-01-21' });
    expect(faultsIn(desk.store)).toEqual([]);
  });

  test('one with no message is not safe, and one that cannot be written out gets its day beside it', () => {
    const desk = new Desk();
    desk.fact('painted', 'Ada painted the shed last summer');
    expect(theFinding(desk.store, 'dated').safe).toBe(false);
    fixFirst(desk, 'dated');
    expect([desk.facts(), faultsIn(desk.store)]).toEqual([
      ['Ada painted the shed last summer (said on 2026-02-01)'],
      [],
    ]);
  });

  test('"tomorrow" said on two days is not an exact duplicate', () => {
    const desk = new Desk();
    for (const day of ['10', '20'])
      desk.fact(day, 'Ada flies tomorrow', {
        evidence_message_ids: [desk.say('ada', 'Flying', { at: `2026-01-${day} 10:00:00` })],
      });
    expect(theFinding(desk.store, 'duplicate').safe).toBe(false);
    fixFirst(desk, 'duplicate');
    expect(theFinding(desk.store, 'dated')).toMatchObject({ fact_ids: ['20'], suggestion: 'Ada flies on 2026-01-21' });
  });

  test.each([
    ['Ada wants the briefing to always include the weather for today', false],
    ['Ada likes to plan tomorrow the night before', false],
    ['Ada moved house yesterday', true],
  ])('writing out the date of "%s" is safe: %s', (content, safe) => {
    const desk = new Desk();
    desk.fact('said', content, { evidence_message_ids: [desk.say('ada', content)] });
    expect(theFinding(desk.store, 'dated').safe).toBe(safe);
  });

  test.each([
    ['Ada has a dentist appointment on 12 March', '2026-03-12'],
    ['Ada plans to visit Lagos in April', '2026-04-30'],
    ['Ada is in Oslo from 2 May to 9 May 2026', '2026-05-09'],
    ['Ada will run a marathon on January 5', '2027-01-05'],
    ['Ada ran a marathon on 12 March 2025', null],
    ["Ada's birthday is on 12 March", null],
    ['Ada goes to Lagos every April', null],
    ['Ada is in Oslo from 2 May', null],
  ])('"%s" is over after %s, with no write in between', (content, lastDay) => {
    const desk = new Desk();
    desk.fact('plan', content);
    expect(faultsIn(desk.store)).toEqual([]);
    desk.time = new Date('2027-06-01T09:00:00Z');
    expect(findingsIn(desk.store).map(({ message }) => message)).toEqual(
      lastDay ? [expect.stringContaining(lastDay)] : [],
    );
  });

  test('a card line is found on the day after its fact ends', () => {
    const desk = new Desk();
    desk.setCard(['Is on crutches']);
    desk.insert('desk_fact_dates', {
      fact_id: desk.fact('leg', 'Ada is on crutches'),
      side: 'valid_until',
      date: '2026-03-11',
    });
    expect(faultsIn(desk.store)).toEqual([]);
    desk.time = new Date('2026-03-13T09:00:00Z');
    expect(faultsIn(desk.store)).toEqual(['card leg']);
    desk.setCard([]);
    expect(healthOf(desk.store).scanning).toBe(true);
    expect([faultsIn(desk.store), healthOf(desk.store).total]).toEqual([[], 0]);
  });
});

test('a secret comes first, is never quoted, and has no fix that would copy it', () => {
  const desk = new Desk();
  desk.fact('old', 'Ada lives in Ghent');
  desk.fact('new', 'Ada lives in Porto', LATER);
  desk.fact('key', `Ada's token is ${TOKEN}`, { status: 'retracted' });
  desk.setCard([`Deploys with ${TOKEN.replace('aB3', 'xY9')}`]);
  const findings = findingsIn(desk.store);
  expect(findings.map(({ kind }) => kind)).toEqual(['secret', 'secret', 'conflict']);
  expect(JSON.stringify(findings)).not.toContain(TOKEN.slice(-20));
  const ofFact = findings.find(({ fact_ids }) => fact_ids.includes('key'))?.id ?? '';
  expect(failureOf(() => proposeFixes(desk.store, [ofFact], OPERATOR)).message).toContain('memdesk forget --fact');
});

test('a flag on a fact that applied without review is a finding, and so is a verdict', () => {
  const desk = new Desk();
  changeSettings(desk.store, { 'review.policy': 'auto' });
  desk.fact('cello', 'Ada plays the cello');
  const add = (content: string, said: string): unknown =>
    desk.send(patch('consolidation', { new_facts: [{ content, evidence_message_ids: [desk.say('ada', said)] }] }));
  add('Ada pays £75 for lessons', 'I pay £50 for lessons');
  expect(theFinding(desk.store, 'unsupported').message).toContain('50');
  fixFirst(desk, 'unsupported');
  expect(desk.facts()).toContain('Ada pays £50 for lessons');

  add('Ada is a cellist', 'I am a cellist');
  expect(faultsIn(desk.store)).toEqual([]);
  const [item] = secondLookPacket(desk.store, {}, { limit: -1 }).items;
  applyVerdicts(desk.store, {}, { verdicts: [{ id: item?.id, verdict: 'repeats', fact_id: 'cello' }] }, 'apply');
  expect(findingsIn(desk.store)).toMatchObject([{ kind: 'duplicate', check: 'second_look' }]);
});

test('a candidate is a finding until somebody is asked about it', () => {
  const desk = new Desk();
  desk.fact('maybe', 'Ada likes pottery', { status: 'candidate' });
  expect(faultsIn(desk.store)).toEqual(['candidates maybe']);
  desk.propose(patch('candidate-review', { promote_fact_ids: ['maybe'] }));
  expect(faultsIn(desk.store)).toEqual([]);
});

test('old facts that were never used are one finding for the pair, listed last and not counted', () => {
  const desk = new Desk();
  for (const [id, text] of Object.entries({ a: 'Ada rows', b: 'Ada sings', c: 'Ada flies tomorrow' }))
    desk.fact(id, text);
  expect(findingsIn(desk.store, 'unused')).toEqual([]);
  desk.time = new Date('2026-06-01T09:00:00Z');
  desk.store.write(() => countUses(desk.store, ['b']));
  expect(theFinding(desk.store, 'unused').fact_ids.sort()).toEqual(['a', 'c']);
  expect(listFindings(desk.store, {}, { limit: -1 }).items.map(({ kind }) => kind)).toEqual(['dated', 'unused']);
  expect(healthOf(desk.store).total).toBe(1);
  desk.store.write(() => countUses(desk.store, ['a', 'c']));
  expect(findingsIn(desk.store, 'unused')).toEqual([]);
});

describe('deciding', () => {
  function withConflict(): Desk {
    const desk = new Desk();
    desk.fact('old', 'Ada lives in Ghent');
    desk.fact('new', 'Ada lives in Porto', LATER);
    return desk;
  }
  const reword = (desk: Desk, id: string, content: string): unknown =>
    desk.other.prepare('UPDATE facts SET content = ? WHERE id = ?').run(content, id);

  test('a dismissal lasts until one of its facts changes, and can be undone', () => {
    const desk = withConflict();
    const entry = dismiss(desk.store, theFinding(desk.store, 'conflict').id);
    desk.other.exec('UPDATE facts SET confidence = 0.5');
    desk.fact('rows', 'Ada rows');
    expect(faultsIn(desk.store)).toEqual([]);
    const undone = desk.undo(entry);
    expect(faultsIn(desk.store)).toEqual(['conflict old new']);
    desk.undo(undone.id);
    expect(faultsIn(desk.store)).toEqual([]);
    reword(desk, 'old', 'Ada lives in Leeds');
    expect(faultsIn(desk.store)).toEqual(['conflict old new']);
  });

  test('rewording an older fact finds the newer one that it now conflicts with', () => {
    const desk = withConflict();
    reword(desk, 'old', 'Ada rows');
    expect(faultsIn(desk.store)).toEqual([]);
    reword(desk, 'old', 'Ada lives in Leeds');
    expect(faultsIn(desk.store)).toEqual(['conflict old new']);
  });

  test('a fix for facts that have changed since, or a second press, writes nothing', () => {
    const desk = withConflict();
    const { id } = theFinding(desk.store, 'conflict');
    reword(desk, 'old', 'Ada lives in Leeds');
    expect(failureOf(() => applyFix(desk.store, id, {})).code).toBe('not_found');
    const fresh = theFinding(desk.store, 'conflict').id;
    dismiss(desk.store, fresh);
    expect(failureOf(() => applyFix(desk.store, fresh, {})).code).toBe('not_found');
    expect(desk.facts()).toHaveLength(2);
  });

  test('the preview of a fix is the prompt that it leaves', () => {
    const desk = withConflict();
    const { id, fixes } = viewFinding(desk.store, theFinding(desk.store, 'conflict').id);
    expect(fixes.map(({ name }) => name)).toEqual(['end_older', 'retract_newer']);
    expect(failureOf(() => applyFix(desk.store, id, { fix: 'merge' })).message).toContain('end_older, retract_newer');
    applyFix(desk.store, id, { fix: 'retract_newer' });
    expect(fixes[1]?.context).toMatchObject([{ ...PAIR, after: desk.context() }]);
    expect(desk.facts()).toEqual(['Ada lives in Ghent']);
  });

  test('a proposed fix leaves the day to Review, and its rejection is a dismissal', () => {
    const desk = withConflict();
    const { proposal_id } = proposeFixes(desk.store, [theFinding(desk.store, 'conflict').id], OPERATOR);
    expect([theFinding(desk.store, 'conflict').proposal_id, viewToday(desk.store).items]).toEqual([proposal_id, []]);
    desk.reject(proposal_id);
    expect([faultsIn(desk.store), desk.facts().length]).toEqual([[], 2]);
  });

  test('two fixes that alter one fact do not go into one proposal', () => {
    const desk = withConflict();
    desk.fact('newest', 'Ada lives in Leeds', { created_at: '2026-03-05 10:00:00' });
    const { proposal_id } = proposeFixes(
      desk.store,
      findingsIn(desk.store).map(({ id }) => id),
      OPERATOR,
    );
    expect(desk.view(proposal_id)).toMatchObject({
      change_count: 1,
      warnings: [expect.stringContaining('Left out 1 finding')],
    });
    desk.approve(proposal_id);
    fixFirst(desk, 'conflict');
    expect(desk.facts()).toEqual(['Ada lives in Leeds']);
  });

  test('mending in bulk is refused if there is more than was shown', () => {
    const desk = new Desk();
    for (const id of [1, 2, 3, 4]) desk.fact(String(id), unrelatedText(id % 2));
    findingsIn(desk.store);
    expect(failureOf(() => mendSafe(desk.store, 'duplicate', 1)).code).toBe('conflict');
    expect(mendSafe(desk.store, 'duplicate', 2).mended).toBe(2);
    expect(desk.facts()).toHaveLength(2);
  });

  test('a day has a handful, which an undo gives back and the next day renews', () => {
    const desk = new Desk();
    for (let number = 0; number < 20; number += 1)
      desk.fact(String(number), unrelatedText(number), { status: 'candidate' });
    const left = (): string[] => findingsIn(desk.store) && viewToday(desk.store).items.map(({ id }) => id);
    const [first = '', ...others] = left();
    const entries = [dismiss(desk.store, first)];
    const beforeTheScan = viewToday(desk.store).items.map(({ id }) => id);
    expect(beforeTheScan).toEqual(others);
    entries.push(...others.map((id) => dismiss(desk.store, id)));
    expect([entries.length, left().length, healthOf(desk.store).total]).toEqual([7, 0, 13]);
    desk.undo(entries[0] ?? '');
    expect(left()).toHaveLength(1);
    desk.time = new Date('2026-03-11T09:00:00Z');
    expect(left()).toHaveLength(7);
  });
});

test.each([
  ['Merge freeze until 2026-03-05. Do not merge anything.', 1],
  ['Ada takes amoxicillin every day till 4 March 2026', 1],
  ['Merge freeze until 2027-03-05', 0],
  ['Ada lived in Ghent until March 2024', 0],
  ['Ada never eats until noon, as agreed on 2026-01-05', 0],
])('a fact that names its own end is a finding once that has passed: %s', (content, count) => {
  const desk = new Desk();
  desk.fact('bounded', content);
  expect(faultsIn(desk.store).filter((fault) => fault.startsWith('dated'))).toHaveLength(count);
});

test('an imported instruction is not offered for promotion, since its host has it already', () => {
  const desk = new Desk();
  for (const id of ['imported', 'proposed']) desk.fact(id, `Keep the ${id} commits small`);
  desk.other.exec("UPDATE facts SET kind = 'convention', status = 'candidate'");
  desk.insert('desk_fact_notes', { fact_id: 'imported', provenance_json: '{"imported_from": "CLAUDE.md"}' });
  expect(faultsIn(desk.store).filter((fault) => fault.startsWith('candidates'))).toEqual([
    expect.stringContaining('proposed'),
  ]);
});
