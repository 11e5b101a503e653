import { describe, expect, test } from 'vitest';
import type { Fact } from '../../shared/schemas/rows.ts';
import type { ValidityEdit } from '../../shared/schemas/validity.ts';
import { factChanges } from '../review/edits-in-place.ts';
import { changeSettings } from '../review/settings.ts';
import { periodOf } from '../store/tables/validity.ts';
import { Desk, PAIR, patch } from '../testing/desk.ts';
import { editAsPerson } from '../testing/edits.ts';
import { consolidate } from './maintenance-results.ts';
import { buildPacket } from './packets/build.ts';
import { charsOf } from './packets/fit.ts';

const [LEEDS, OSLO, ROME] = ['Lives in Leeds', 'Lives in Oslo', 'Is on a trip to Rome'];

function newDesk(): Desk {
  const desk = new Desk();
  changeSettings(desk.store, { 'time.zone': 'UTC' });
  desk.fact('home', LEEDS);
  desk.say('ada', 'We moved to Oslo');
  desk.say('sage', 'Congratulations');
  return desk;
}

const date = (desk: Desk, id: string, edit: ValidityEdit): string =>
  editAsPerson(desk, ...factChanges(desk.store, id, edit));
const adding = (...new_facts: object[]): object => patch('consolidation', { new_facts });
const reflecting = (...facts: object[]): object =>
  patch('reflection', {
    new_candidate_facts: facts.map((fact) => ({ subject_peer_id: 'ada', evidence_message_ids: [1], ...fact })),
  });

describe.each([
  ['new_facts', adding],
  ['new_candidate_facts', reflecting],
])('an entry of %s', (key, patchOf) => {
  const MOVE = { content: OSLO, replaces: 'home', valid_from: '2026-03-01', valid_until: '2027-2-28' };

  test.each(['balanced', 'strict', 'auto'])('replaces a fact with an active one under %s', (policy) => {
    const desk = newDesk();
    changeSettings(desk.store, { 'review.policy': policy });
    const sent = desk.send(patchOf({ ...MOVE, ...(key === 'new_facts' && { status: 'candidate' }) }));
    expect(sent.status).toBe(policy === 'auto' ? 'applied' : 'pending_review');
    const historyId = sent.history_id ?? desk.approve('p1');
    expect([desk.facts(), periodOf(desk.store, 'home').valid_until]).toEqual([[OSLO], '2026-02-28']);
    expect(desk.propose(patchOf(MOVE)).status).not.toBe('pending');
    desk.undo(historyId);
    expect([desk.facts(), periodOf(desk.store, 'home').valid_until]).toEqual([[LEEDS], null]);
  });

  test('waits if it pins, and may leave keys blank', () => {
    const desk = newDesk();
    changeSettings(desk.store, { 'review.policy': 'auto' });
    const blanks = { valid_from: null, valid_until: '', replaces: '', pinned: null };
    expect(desk.send(patchOf({ content: OSLO, pinned: true })).status).toBe('pending_review');
    expect(desk.send(patchOf({ content: 'Moved house', ...blanks })).status).toBe('applied');
  });

  test('goes back with every error', () => {
    const desk = newDesk();
    desk.fact('bens', 'Rows', { subject_peer_id: 'ben' });
    desk.fact('bens view', 'Sings', { observer_peer_id: 'ben' });
    desk.fact('maybe', 'Knits', { status: 'candidate' });
    date(desk, 'home', { valid_from: '2026-02-01' });
    const entries = [
      [{ valid_until: 'soon' }, 'valid_until is "soon", which is not a date'],
      [{ pinned: 'yes' }, 'pinned must be true or false'],
      [{ valid_from: '2026-03-02', valid_until: '2026-03-01' }, 'valid_until .* is before valid_from'],
      [{ replaces: 'none' }, 'replaces .* is no stored fact'],
      [{ replaces: 'bens view' }, 'replaces .* is no stored fact'],
      [{ replaces: 'bens' }, 'replaces .* about another subject'],
      [{ replaces: 'maybe' }, 'replaces .* is candidate'],
      [{ replaces: 'home', valid_from: '2026-01-01' }, 'valid_from .* before its start'],
      [{ replaces: 'home' }, 'replaces: .* already replaced at'],
      [{ content: 'Fact 8' }, 'says the same as'],
    ] as const;
    expect(desk.errors(patchOf(...entries.map(([entry], index) => ({ content: `Fact ${index}`, ...entry }))))).toEqual(
      entries.map(([, error], index): unknown => expect.stringMatching(`^${key}\\[${index}\\].${error}`)),
    );
    expect(desk.queue()).toEqual([]);
  });
});

test('a replaced fact may be superseded too, but not retracted', () => {
  const desk = newDesk();
  const new_facts = [{ content: OSLO, replaces: 'home' }];
  expect(desk.errors(patch('consolidation', { new_facts, retract_fact_ids: ['home'] }))).toEqual([
    expect.stringContaining('also replaced'),
  ]);
  expect(desk.propose(patch('consolidation', { new_facts, supersede_fact_ids: ['home'] })).changes).toMatchObject([
    { op: 'replace_fact', fact_id: 'home' },
  ]);
});

describe('asking again', () => {
  const until = (valid_until: string, content = ROME): object => ({ content, valid_until });

  test('joins a waiting replacement only with the same dates', () => {
    const desk = newDesk();
    for (const entry of [until('2027-01-01', OSLO), until('2027-01-01', 'Is in Oslo'), until('2028-01-01', OSLO)])
      desk.propose(adding({ ...entry, replaces: 'home' }));
    expect(
      desk
        .queue()
        .sort()
        .flatMap((id) => desk.view(id).changes),
    ).toMatchObject([
      { valid_until: '2027-01-01', alternatives: ['Is in Oslo'] },
      { valid_until: '2028-01-01', alternatives: [] },
    ]);
  });

  test.each([{}, { replaces: 'home' }])('with another date is no repeat of what waits or was rejected: %j', (more) => {
    const desk = newDesk();
    changeSettings(desk.store, { 'review.policy': 'auto' });
    const ask = (day: string): object => adding({ ...until(day), ...more });
    desk.propose(ask('2026-03-14'));
    expect(desk.propose(ask('2026-03-14')).dropped).toMatchObject([{ reason: 'already_pending' }]);
    desk.reject('p1');
    expect(desk.send(ask('2026-03-14')).dropped).toMatchObject([{ reason: 'already_rejected' }]);
    const later = desk.send(ask('2026-03-21'));
    expect(later).toMatchObject({ status: 'pending_review', dropped: [] });
    expect(desk.view(later.proposal_id!).changes[0]?.flags[0]?.code).toBe('similar_rejected');
    expect(desk.send(adding({ content: ROME })).status).toBe('pending_review');
  });

  const rejectedAfter = (entry: object, edit: ValidityEdit): [Desk, unknown] => {
    const desk = newDesk();
    const { id, changes } = desk.propose(adding(entry));
    desk.edit(id, changes[0]!.id, edit);
    desk.approve(id);
    return [desk, buildPacket(desk.store, 'consolidation', { peer: 'ada', observer: 'sage' }).rejected];
  };

  test.each([
    [{ content: ROME }, { valid_until: '2026-03-14' }],
    [{ content: OSLO, replaces: 'home' }, { valid_from: '2026-03-01' }],
    [until('2026-03-14'), { pinned: true }],
  ])('is not barred by a person who only adds to %j', (entry, edit) => {
    expect(rejectedAfter(entry, edit)[1]).toEqual([]);
  });

  test('does not bring back a date that a person changed, and its words stay in good standing', () => {
    const [desk] = rejectedAfter(until('2026-03-14'), { valid_until: '2026-03-21' });
    changeSettings(desk.store, { 'review.policy': 'auto' });
    expect(desk.send(adding(until('2026-03-14'))).dropped).toMatchObject([{ reason: 'already_rejected' }]);
    expect(desk.send(adding({ content: ROME, valid_from: '2026-09-01' })).status).toBe('applied');
  });
});

describe('a packet', () => {
  const known = (desk: Desk, max_chars = -1): string[] => {
    const packet = buildPacket(desk.store, 'reflection', { session: 'chat', observer: 'sage', max_chars });
    if (max_chars > 0) expect(charsOf(packet)).toBeLessThanOrEqual(max_chars);
    return (packet.existing_facts as Record<string, Fact[]>).ada!.map(({ id }) => id);
  };

  test('dates its facts, and lists those to come but not those that have ended', () => {
    const desk = newDesk();
    date(desk, 'home', { valid_until: '2026-03-09' });
    date(desk, desk.fact('next', OSLO), { valid_from: '2026-04-01', pinned: true });
    expect(buildPacket(desk.store, 'consolidation', { peer: 'ada', observer: 'sage' })).toMatchObject({
      active_facts: [{ id: 'next', valid_from: '2026-04-01', valid_until: null, pinned: true }],
      totals: { active_facts: 1 },
    });
    expect(known(desk)).toEqual(['next']);
  });

  test('for reflection puts first the old facts that its messages bear on', () => {
    const desk = newDesk();
    desk.fact('dose', 'Takes 10 mg of lisinopril');
    desk.fact('bees', 'Keeps bees');
    desk.fact('unseen', 'Hides lisinopril', { observer_peer_id: 'ben' });
    for (let n = 0; n < 60; n++) desk.fact(`new ${n}`, `Collects stamp ${n}`, { updated_at: '2026-03-01 10:00:00' });
    desk.say('sage', 'Still on lisinopril?');
    desk.say('ada', 'Yes, but twice as much');
    expect(known(desk)).toHaveLength(27);
    expect(known(desk, 6_000).slice(0, 2)).toEqual(['home', 'dose']);
  });
});

describe('maintenance', () => {
  const run = (desk: Desk): ReturnType<typeof consolidate> =>
    consolidate(desk.store, PAIR, { promote_candidates: true, limit: -1 }, 'policy', { actor: 'sage', via: 'test' });

  test('supersedes what has ended without review, and leaves when it held', () => {
    const desk = newDesk();
    desk.setCard([LEEDS]);
    desk.reject(desk.propose(patch('consolidation', { retract_fact_ids: ['home'] })).id);
    date(desk, 'home', { valid_until: '2026-03-09' });
    date(desk, desk.fact('trip', ROME), { valid_until: '2026-03-10' });
    const held = periodOf(desk.store, 'home');
    expect(run(desk)).toMatchObject({ status: 'applied', ended_facts: [{ id: 'home' }], writes: { ended_facts: 1 } });
    expect([desk.facts(), periodOf(desk.store, 'home')]).toEqual([[ROME], held]);
  });

  test('that is waiting does not supersede a fact whose end has been put off since', () => {
    const desk = newDesk();
    date(desk, 'home', { valid_until: '2026-03-09' });
    consolidate(desk.store, PAIR, { promote_candidates: true, limit: -1 }, 'propose', { actor: 'sage', via: 'test' });
    expect(desk.queue()).toHaveLength(1);
    date(desk, 'home', { valid_until: '2026-04-01' });
    expect([desk.queue(), desk.facts()]).toEqual([[], [LEEDS]]);
  });

  test('takes a candidate for a duplicate only of a fact with the same dates that has not ended', () => {
    const desk = newDesk();
    const twins = { ended: ['2026-03-01', null], other: ['2026-04-01', null], same: ['2026-04-01', '2026-04-01'] };
    for (const [id, ends] of Object.entries(twins)) {
      date(desk, desk.fact(`${id} active`, `Is away ${id}`), { valid_until: ends[0] });
      date(desk, desk.fact(id, `Is away ${id}`, { status: 'candidate' }), { valid_until: ends[1] });
    }
    expect(run(desk)).toMatchObject({
      candidate_promotions: [{ id: 'ended' }],
      candidate_supersedes: [{ id: 'same' }],
      held_for_review: [{ id: 'other', reason: 'dated_differently' }],
    });
  });

  test('puts no fact that ends or has not started on a first card', () => {
    const desk = newDesk();
    date(desk, desk.fact('trip', ROME, { kind: 'personal' }), { valid_until: '2026-04-01' });
    date(desk, desk.fact('next', OSLO, { kind: 'personal' }), { valid_from: '2026-04-01' });
    expect(run(desk).card_additions).toEqual(['Name: Ada']);
  });
});

test('superseding a fact waits if its twin holds at another time', () => {
  const desk = newDesk();
  date(desk, desk.fact('later', LEEDS), { valid_from: '2027-01-01' });
  expect(desk.send(patch('consolidation', { supersede_fact_ids: ['home'] })).status).toBe('pending_review');
});
