import { describe, expect, test } from 'vitest';
import { captureMessage } from '../../agent/capture.ts';
import { getFact } from '../../store/tables/facts.ts';
import { getMessage } from '../../store/tables/messages.ts';
import { resolvePeer } from '../../store/tables/peers.ts';
import { participantsOf } from '../../store/tables/sessions.ts';
import { Desk, failureOf, PAIR, patch } from '../../testing/desk.ts';
import { activityOf, listHistory, viewEntry } from './views.ts';

const card = (...card_replace: string[]): object => patch('card-review', { card_replace });

describe('undo', () => {
  test('puts a card back, keeps later work, and is itself in the history', () => {
    const desk = new Desk();
    desk.setCard(['Vegan', 'Speaks Welsh']);
    const mistake = desk.apply(card('Eats'));
    desk.apply(patch('consolidation', { new_facts: [{ content: 'Rows' }] }));
    const entry = desk.undo(mistake, { reason: 'Too blunt' });

    expect([desk.card(), desk.facts()]).toEqual([['Vegan', 'Speaks Welsh'], ['Rows']]);
    expect(entry).toMatchObject({
      undoes: mistake,
      reason: 'Too blunt',
      diff: [{ before: ['Eats'], after: ['Vegan', 'Speaks Welsh'] }],
    });
    expect(failureOf(() => desk.undo(mistake)).message).toContain(`already undone by ${entry.id}`);
    expect(desk.undo(entry.id).title).toBe('Redo: Ada: edit card');
    expect(viewEntry(desk.store, mistake).undone_by).toBeNull();
  });

  test('reports what later work changed, and can undo the rest', () => {
    const desk = new Desk();
    const first = desk.apply(patch('consolidation', { card_replace: ['Eats'], new_facts: [{ content: 'Rows' }] }));
    desk.apply(card('Eats well'));
    const before = desk.rows();
    expect(failureOf(() => desk.undo(first)).details?.conflicts).toEqual([
      { message: "Sage's card of Ada changed since.", was: ['Eats'], now: ['Eats well'] },
    ]);
    expect(desk.rows()).toEqual(before);

    expect(desk.undo(first, { skip_conflicts: true }).notes).toHaveLength(1);
    expect([desk.card(), desk.facts()]).toEqual([['Eats well'], []]);
  });

  test('does not offer to undo the rest when later work changed all that the entry wrote', () => {
    const desk = new Desk();
    const first = desk.apply(card('Rows'));
    desk.apply(card('Sails'));
    expect(() => desk.undo(first)).toThrow('or make the change by hand');
    expect(() => desk.undo(first, { by_line: true })).toThrow('or make the change by hand');
  });

  test("line by line, takes back an entry's lines of a card and keeps later lines in their order", () => {
    const desk = new Desk();
    desk.setCard(['Vegan', 'Lives in Ghent', 'Rows', 'Sails']);
    const mistake = desk.apply(card('Vegan', 'Lives in Oslo', 'Rows', 'Sails', 'Owns a yacht'));
    const later = ['Sails', 'Lives in Oslo', 'Rows', 'Owns a yacht', 'Plays bass'];
    desk.apply(card(...later));
    const mended = ['Sails', 'Lives in Ghent', 'Rows', 'Plays bass'];

    const { message, details } = failureOf(() => desk.undo(mistake));
    expect(message).toContain('undo the card line by line');
    expect([details?.conflicts?.[0]?.by_line, desk.card()]).toEqual([mended, later]);

    const entry = desk.undo(mistake, { by_line: true });
    expect(desk.card()).toEqual(mended);
    desk.undo(entry.id);
    expect(desk.card()).toEqual(later);
  });

  test('line by line, keeps the later lines of a card that the entry began', () => {
    const desk = new Desk();
    const first = desk.apply(card('Rows'));
    desk.apply(card('Rows', 'Sails'));
    desk.undo(first, { by_line: true });
    expect(desk.card()).toEqual(['Sails']);
  });

  test('line by line, writes nothing while a fact conflicts too, and leaves a damaged card alone', () => {
    const desk = new Desk();
    const first = desk.apply(patch('consolidation', { card_replace: ['Eats'], new_facts: [{ content: 'Rows' }] }));
    desk.apply(card('Eats', 'Sails'));
    desk.other.exec(`UPDATE facts SET content = 'Rows daily'`);
    expect(failureOf(() => desk.undo(first, { by_line: true })).details).toMatchObject({
      conflicts: [{ now: ['Rows daily'] }],
      has_rest: true,
    });
    expect(desk.card()).toEqual(['Eats', 'Sails']);

    desk.other.exec(`UPDATE cards SET content_json = '["Eats", {"note": 1}]'`);
    expect(failureOf(() => desk.undo(first, { by_line: true })).details?.conflicts).toHaveLength(2);
  });

  test('compares only the columns that the entry changed, and survives a vacuum', () => {
    const desk = new Desk();
    desk.fact('filler', 'Filler');
    const retraction = desk.apply(patch('consolidation', { retract_fact_ids: [desk.fact('f', 'Rows')] }));
    desk.other.exec(`UPDATE facts SET kind = 'hobby' WHERE id = 'f'; DELETE FROM facts WHERE id = 'filler'; VACUUM`);
    desk.undo(retraction);
    expect(getFact(desk.store, 'f')).toMatchObject({
      status: 'active',
      kind: 'hobby',
      updated_at: '2026-02-01 10:00:00',
    });
  });
});

describe('a proposal that the store had caught up with', () => {
  const BEES = patch('consolidation', { new_facts: [{ content: 'Keeps bees' }] });

  test('waits again once that is undone, and is not queued twice', () => {
    const desk = new Desk();
    const { id } = desk.propose(BEES);
    const added = desk.apply(patch('consolidation', { new_facts: [{ content: 'Keeps bees', status: 'active' }] }));
    expect(desk.view(id).status).toBe('obsolete');
    desk.undo(added);
    desk.propose(BEES);
    expect(desk.queue()).toEqual([id]);
    desk.approve(id);
    expect(desk.facts()).toEqual(['Keeps bees']);
  });

  test('stays closed if its fact was retracted, and something else is undone', () => {
    const desk = new Desk();
    const unrelated = desk.apply(card('Rows'));
    desk.propose(BEES);
    desk.apply(patch('consolidation', { new_facts: [{ content: 'Keeps bees', status: 'active' }] }));
    desk.other.exec(`UPDATE facts SET status = 'retracted'`);
    desk.undo(unrelated);
    expect(desk.queue()).toEqual([]);
  });
});

describe('a merge', () => {
  const STRAY = { ...PAIR, subject_peer_id: 'slack-U9' };

  function merged(): { desk: Desk; historyId: string; early: number } {
    const desk = new Desk().peer('slack-U9', 'A. on Slack').alias('slack:U9', 'slack-U9');
    const early = desk.say('slack-U9', 'I like tea');
    desk.fact('a1', 'Likes tea');
    desk.fact('a2', 'Rows');
    desk.fact('s1', 'likes tea.', { ...STRAY, evidence_message_ids: [early] });
    desk.fact('s2', 'Sails', STRAY);
    desk.setCard(['Y']);
    desk.setCard(['X', 'y'], STRAY);
    return {
      desk,
      early,
      historyId: desk.apply(patch('peer-review', { peer_merges: [{ from_peer_id: 'slack-U9', to_peer_id: 'ada' }] })),
    };
  }

  test('combines cards, folds duplicate facts with their evidence, and records who the peer was', () => {
    const { desk, historyId, early } = merged();
    expect([desk.card(), desk.facts()]).toEqual([
      ['Y', 'X'],
      ['Likes tea', 'Rows', 'Sails'],
    ]);
    expect(getFact(desk.store, 'a1')?.evidence_message_ids).toEqual([early]);
    expect(resolvePeer(desk.store, 'slack:U9')?.id).toBe('ada');
    expect(viewEntry(desk.store, historyId)).toMatchObject({
      title: 'Merge A. on Slack into Ada',
      diff: expect.arrayContaining([
        { label: '1 message moved', before: ['A. on Slack'], after: ['Ada'], peer_id: 'ada' },
      ]) as unknown,
    });
  });

  test('is undone later with each newer message going to the alias that sent it', () => {
    const { desk, historyId, early } = merged();
    const sentBy = (alias: string): number =>
      captureMessage(desk.store, {
        session: { id: 'chat' },
        speaker: { id: 'x', display_name: 'x', kind: 'human', alias },
        content: 'Hi',
      });
    const ids = [early, sentBy('slack:U9'), sentBy('telegram:1'), desk.say('ada', 'Sender unknown')];
    const { notes } = desk.undo(historyId);

    expect(ids.map((id) => getMessage(desk.store, id)?.peer_id)).toEqual(['slack-U9', 'slack-U9', 'ada', 'ada']);
    expect([desk.facts(), desk.facts('active', 'slack-U9')]).toEqual([
      ['Likes tea', 'Rows'],
      ['Sails', 'likes tea.'],
    ]);
    expect(participantsOf(desk.store, 'chat').map(({ peer_id }) => peer_id)).toEqual(['slack-U9', 'ada']);
    expect(notes).toEqual(['1 later message went with the alias that sent it.']);
  });
});

test('the history list tells like entries apart by the first text that each wrote or removed', () => {
  const desk = new Desk();
  desk.setCard(['Vegan', 'Rows']);
  desk.undo(desk.apply(patch('consolidation', { new_facts: [{ content: 'Sails' }] })));
  desk.apply(card('Vegan', 'Rows', 'Plays bass'));
  desk.apply(card('Vegan', 'Plays bass'));
  const { items } = listHistory(desk.store, {}, { limit: 10 });
  expect(items.map(({ excerpt }) => excerpt)).toEqual(['Rows', 'Plays bass', 'Sails', 'Sails']);
});

test('history can be filtered and paged, and is counted by local day', () => {
  const desk = new Desk();
  desk.apply({ ...card('Grows 100% of her kale'), reason: 'Spring tidy' });
  desk.time = new Date('2026-03-11T23:30:00Z');
  desk.approve(desk.propose({ ...card('Bassist'), subject_peer_id: 'ben' }).id);
  const ids = (filter: object): string[] => listHistory(desk.store, filter, { limit: 10 }).items.map(({ id }) => id);

  expect([
    ids({ peer: 'ben' }),
    ids({ actor: 'sage' }),
    ids({ kind: 'approval' }),
    ids({ since: '2026-03-11' }),
  ]).toEqual(Array(4).fill(['h2']));
  expect([ids({ q: '100%' }), ids({ q: 'spring' }), ids({ until: '2026-03-11' })]).toEqual(Array(3).fill(['h1']));
  const first = listHistory(desk.store, {}, { limit: 1 });
  expect(listHistory(desk.store, {}, { limit: 1, cursor: first.next ?? '' })).toMatchObject({
    items: [{ id: 'h1' }],
    total: 2,
    next: null,
  });
  expect(activityOf(desk.store, 3, 60).days).toEqual([
    { day: '2026-03-10', entries: 1 },
    { day: '2026-03-11', entries: 0 },
    { day: '2026-03-12', entries: 1 },
  ]);
});
