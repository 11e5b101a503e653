import { describe, expect, test } from 'vitest';
import { getFact } from '../../store/tables/facts.ts';
import { factsSharedWith, grantsOf } from '../../store/tables/grants.ts';
import { getPeer } from '../../store/tables/peers.ts';
import { summariesFor } from '../../store/tables/reflections.ts';
import { allTeams, membersOf } from '../../store/tables/teams.ts';
import { Desk, failureOf, PAIR, patch } from '../../testing/desk.ts';
import { editAsPerson, editTeam, merge, setStatus, share } from '../../testing/edits.ts';
import { factChanges, mergeChange, newFactChange } from '../edits-in-place.ts';
import { profileChange } from '../sharing/edits.ts';

const card = (...card_replace: string[]): object => patch('card-review', { card_replace });
const conflictsOf = (desk: Desk, id: string): string[] =>
  failureOf(() => desk.undo(id)).details?.conflicts?.map(({ message }) => message) ?? [];

function add(desk: Desk, content: string, peer = 'ada'): { id: string; entry: string } {
  const change = newFactChange(desk.store, { peer, observer: 'sage', content, kind: 'note' });
  return { id: change.fact_id, entry: editAsPerson(desk, change) };
}

function withTeam(): { desk: Desk; created: string } {
  const desk = new Desk().peer('owl', 'Owl', 'ai').peer('fox', 'Fox', 'ai');
  desk.fact('f', 'Rows');
  return { desk, created: editTeam(desk, { team: 'home', create: true, add: ['sage', 'owl'] }) };
}

describe('undo takes away no row that later work needs', () => {
  test('a fact that has been shared stays, until the share is undone', () => {
    const desk = new Desk();
    const { id, entry } = add(desk, 'Rows');
    const shared = share(desk, id, 'global');
    expect(failureOf(() => desk.undo(entry)).details).toMatchObject({
      conflicts: [{ was: ['Rows'], now: ['Rows', 'Shared with every agent'] }],
      has_rest: false,
    });
    desk.undo(shared);
    desk.undo(entry);
    expect([desk.facts(), grantsOf(desk.store, id)]).toEqual([[], []]);
  });

  test('the rest can be undone, and the fact that stays keeps its notes', () => {
    const desk = new Desk();
    const new_facts = ['Rows', 'Sails'].map((content) => ({ content, status: 'candidate' }));
    const entry = desk.apply(patch('consolidation', { new_facts }));
    const id = String(desk.other.prepare(`SELECT id FROM facts WHERE content = 'Rows'`).pluck().get());
    share(desk, id, 'global');
    expect(desk.undo(entry, { skip_conflicts: true }).title).toBe('Undo in part: Ada: add 2 facts');
    expect([desk.facts('candidate'), grantsOf(desk.store, id)]).toEqual([['Rows'], ['global']]);
    expect(desk.other.prepare('SELECT fact_id FROM desk_fact_notes').pluck().all()).toEqual([id]);
  });

  test.each<[string, (desk: Desk) => unknown]>([
    ['a share', (desk) => share(desk, 'f', 'team:home')],
    ['a member', (desk) => editTeam(desk, { team: 'home', add: ['fox'] })],
    ['a project', (desk) => editTeam(desk, { team: 'home', project: 'garden', create: true })],
  ])('a team that has gained %s is a conflict, and not emptied in silence', (_name, gain) => {
    const { desk, created } = withTeam();
    gain(desk);
    expect(conflictsOf(desk, created)).toEqual([expect.stringContaining('Team added')]);
    expect(membersOf(desk.store, 'team:home')).toContain('owl');
  });

  test('an agent stays in its team while it is in one of the projects', () => {
    const { desk } = withTeam();
    const joined = editTeam(desk, { team: 'home', add: ['fox'] });
    editTeam(desk, { team: 'home', project: 'garden', create: true, add: ['fox'] });
    expect(conflictsOf(desk, joined)).toHaveLength(1);
  });

  test('a peer is kept while a share names it', () => {
    const desk = new Desk();
    const entry = editAsPerson(desk, {
      op: 'add_peer',
      peer_id: 'owl',
      display_name: 'Owl',
      kind: 'ai',
      needed_by: '',
    });
    share(desk, desk.fact('f', 'Rows'), 'agent:owl');
    expect(desk.undo(entry).notes).toEqual(['Kept 1 peer, because later rows refer to them.']);
    expect(getPeer(desk.store, 'owl')).toBeDefined();
  });
});

describe('undo brings back no row for something that has gone', () => {
  test.each<[string, string, (desk: Desk) => unknown]>([
    ['fact', 'global', (desk) => desk.other.exec('DELETE FROM facts')],
    ['team', 'team:home', (desk) => editTeam(desk, { team: 'home', delete: true })],
    ['agent', 'agent:owl', (desk) => merge(desk, 'owl', 'fox')],
  ])('a share whose %s has gone', (_name, target, remove) => {
    const { desk } = withTeam();
    share(desk, 'f', target);
    const revoked = share(desk, 'f', target, 'revoke');
    remove(desk);
    expect(conflictsOf(desk, revoked)).toHaveLength(1);
    desk.undo(revoked, { skip_conflicts: true });
    expect(grantsOf(desk.store, 'f')).toEqual([]);
  });

  test('a member or a recall weight of an agent that has been merged', () => {
    const { desk } = withTeam();
    const weigh = (note: number): string =>
      editAsPerson(desk, profileChange(desk.store, { agent: 'owl', weights: { note } }));
    weigh(2);
    const entries = [weigh(1), editTeam(desk, { team: 'home', remove: ['owl'] })];
    merge(desk, 'owl', 'fox');
    expect(entries.map((id) => conflictsOf(desk, id).length)).toEqual([1, 1]);
  });

  test('nor does it claim to take back what a merge has passed on', () => {
    const { desk } = withTeam();
    const entries = [
      share(desk, 'f', 'agent:owl'),
      editAsPerson(desk, { op: 'edit_peer', peer_id: 'ben', owner: true }),
      desk.apply({ ...card('Bassist'), subject_peer_id: 'ben' }),
    ];
    merge(desk, 'owl', 'fox');
    merge(desk, 'ben', 'ada');
    for (const id of entries) expect(conflictsOf(desk, id)).toEqual([expect.stringContaining('has been merged into')]);
  });

  test('a project of a team that has been deleted, nor its members and shares', () => {
    const { desk } = withTeam();
    editTeam(desk, { team: 'home', project: 'garden', create: true, add: ['owl'] });
    share(desk, 'f', 'project:garden');
    const deleted = editTeam(desk, { team: 'home', project: 'garden', delete: true });
    editTeam(desk, { team: 'home', delete: true });
    expect(conflictsOf(desk, deleted)).toHaveLength(3);
    desk.undo(deleted, { skip_conflicts: true });
    expect([allTeams(desk.store), grantsOf(desk.store, 'f')]).toEqual([[], []]);
  });

  test("nothing of a deleted team reaches a new team of its name, and the old one's creation does not remove it", () => {
    const { desk, created } = withTeam();
    share(desk, desk.fact('g', 'Sails'), 'team:home');
    share(desk, 'f', 'team:home');
    const revoked = share(desk, 'f', 'team:home', 'revoke');
    const deleted = editTeam(desk, { team: 'home', delete: true });
    editTeam(desk, { team: 'home', create: true, add: ['fox', 'sage'] });
    for (const id of [deleted, revoked, created]) {
      expect(conflictsOf(desk, id)[0]).toContain('is a new one of that name');
      desk.undo(id, { skip_conflicts: true });
    }
    expect([membersOf(desk.store, 'team:home'), factsSharedWith(desk.store, 'team:home')]).toEqual([
      ['fox', 'sage'],
      [],
    ]);
  });

  test('a team whose deletion was undone is the same team, and a merge of its members can be undone', () => {
    const { desk } = withTeam();
    editTeam(desk, { team: 'home', project: 'garden', create: true, add: ['owl'] });
    const merged = merge(desk, 'owl', 'fox');
    desk.undo(editTeam(desk, { team: 'home', delete: true }));
    desk.undo(merged);
    expect(['team:home', 'project:garden'].map((id) => membersOf(desk.store, id))).toEqual([['owl', 'sage'], ['owl']]);
  });
});

describe('undo brings back no twin', () => {
  const reword = (desk: Desk, id: string, content: string): string =>
    editAsPerson(desk, ...factChanges(desk.store, id, { content }));

  test.each<[string, (desk: Desk, id: string, entry: string) => string]>([
    ['retraction', (desk, id) => setStatus(desk, id, 'retracted')],
    ['rewording', (desk, id) => reword(desk, id, 'Likes coffee')],
    [
      'replacement',
      (desk, id) => desk.apply(patch('consolidation', { supersede_fact_ids: [id], new_facts: [{ content: 'Rows' }] })),
    ],
    ['undo', (desk, _id, entry) => desk.undo(entry).id],
  ])('of a fact that was added again after its %s', (_name, remove) => {
    const desk = new Desk();
    const { id, entry } = add(desk, 'Likes tea');
    const removal = remove(desk, id, entry);
    add(desk, 'likes tea.');
    expect(failureOf(() => desk.undo(removal)).details?.conflicts).toMatchObject([{ now: ['likes tea.'] }]);
    desk.undo(removal, { skip_conflicts: true });
    expect(desk.facts().filter((content) => /tea/.test(content))).toEqual(['likes tea.']);
  });

  test('of a fact that another program added, even within the second', () => {
    const desk = new Desk();
    const retraction = setStatus(desk, add(desk, 'Likes tea').id, 'retracted');
    desk.fact('b', 'Likes tea', { created_at: desk.store.now(), updated_at: desk.store.now() });
    expect(conflictsOf(desk, retraction)).toHaveLength(1);
  });

  test('of a fact that a merge has brought into the pair', () => {
    const desk = new Desk();
    desk.fact('a', 'Likes tea');
    const retraction = setStatus(desk, desk.fact('b', 'Likes tea', { subject_peer_id: 'ben' }), 'retracted');
    merge(desk, 'ben', 'ada');
    expect(conflictsOf(desk, retraction)).toHaveLength(1);
  });

  test('by redoing a merge', () => {
    const desk = new Desk();
    desk.fact('b', 'Likes tea', { subject_peer_id: 'ben' });
    const undone = desk.undo(merge(desk, 'ben', 'ada')).id;
    add(desk, 'Likes tea');
    expect(conflictsOf(desk, undone)).toHaveLength(1);
    desk.undo(undone, { skip_conflicts: true });
    expect([desk.facts(), desk.facts('active', 'ben')]).toEqual([['Likes tea'], ['Likes tea']]);
  });

  test('of a summary of the same messages', () => {
    const desk = new Desk();
    const said = desk.say('ada', 'I row');
    const covered = { covered_from_message_id: said, covered_to_message_id: said };
    const summarise = (content: string): string =>
      desk.apply(patch('reflection', { session_summary: { content, ...covered } }));
    const undone = desk.undo(summarise('She rows.')).id;
    summarise('Rowing came up.');
    expect(conflictsOf(desk, undone)).toHaveLength(1);
    desk.undo(undone, { skip_conflicts: true });
    expect(summariesFor(desk.store, { ...PAIR, session_id: 'chat' })).toMatchObject([{ content: 'Rowing came up.' }]);
  });

  test('but restores duplicates that the entry itself found, whenever they were written', () => {
    const desk = new Desk();
    const now = { created_at: desk.store.now(), updated_at: desk.store.now() };
    for (const id of ['a', 'b', 'c']) desk.fact(id, 'Likes tea', id === 'a' ? now : {});
    const tidied = desk.apply(patch('consolidation', { supersede_fact_ids: ['b', 'c'] }));
    desk.time = new Date('2026-04-01T00:00:00Z');
    editAsPerson(desk, ...factChanges(desk.store, 'a', { kind: 'taste' }));
    desk.undo(tidied);
    expect(getFact(desk.store, 'c')?.status).toBe('active');
  });
});

describe('a way past a conflict names the conflict that was shown', () => {
  function refused(): { desk: Desk; entry: string; seen: string | undefined; later: string } {
    const desk = new Desk();
    const entry = desk.apply(patch('consolidation', { card_replace: ['Eats'], new_facts: [{ content: 'Rows' }] }));
    const later = desk.apply(card('Eats', 'Sails'));
    return { desk, entry, later, seen: failureOf(() => desk.undo(entry)).details?.seen };
  }

  test.each([{ by_line: true }, { skip_conflicts: true }])('%o is refused with the new one if it has moved', (way) => {
    const { desk, entry, seen } = refused();
    desk.setCard(['Eats', 'Sails', 'Spies']);
    const before = desk.rows();
    const { message, details } = failureOf(() => desk.undo(entry, { ...way, seen }));
    expect(message).toContain('changed again');
    expect([details?.conflicts?.[0]?.by_line, desk.rows()]).toEqual([['Sails', 'Spies'], before]);

    desk.fact('unrelated', 'Plays chess');
    desk.undo(entry, { ...way, seen: details?.seen });
    expect(desk.card()).toEqual('by_line' in way ? ['Sails', 'Spies'] : ['Eats', 'Sails', 'Spies']);
  });

  test('the rest is not undone if there is a further conflict, or none any more', () => {
    const { desk, entry, seen, later } = refused();
    const undoRest = (): unknown =>
      failureOf(() => desk.undo(entry, { skip_conflicts: true, seen })).details?.conflicts;
    desk.other.exec(`UPDATE facts SET content = 'Rows daily'`);
    expect(undoRest()).toHaveLength(2);
    desk.other.exec(`UPDATE facts SET content = 'Rows'`);
    desk.undo(later);
    expect(undoRest()).toEqual([]);
    expect(desk.card()).toEqual(['Eats']);
  });

  test('a card that the entry wrote twice is one conflict, and becomes what that showed', () => {
    const desk = new Desk().peer('cleo');
    desk.setCard(['Own']);
    for (const id of ['ben', 'cleo']) desk.setCard([`Of ${id}`], { ...PAIR, subject_peer_id: id });
    const entry = editAsPerson(desk, mergeChange('ben', 'ada'), mergeChange('cleo', 'ada'));
    desk.setCard([...desk.card(), 'Later']);
    const { conflicts, seen } = failureOf(() => desk.undo(entry)).details ?? {};
    expect(conflicts).toMatchObject([{ by_line: ['Own', 'Later'] }]);
    desk.undo(entry, { by_line: true, seen });
    expect(desk.card()).toEqual(['Own', 'Later']);
  });
});
