import { describe, expect, test } from 'vitest';
import { grantsOf } from '../../store/tables/grants.ts';
import { getSetting } from '../../store/tables/settings.ts';
import { allTeams, membersOf } from '../../store/tables/teams.ts';
import { Desk, failureOf } from '../../testing/desk.ts';
import { editAsPerson, editTeam, merge } from '../../testing/edits.ts';
import { viewEntry } from '../history/views.ts';
import { changeSettings } from '../settings.ts';

const defaultOf = ({ store }: Desk): string => getSetting(store, 'share_default');

function withDefault(share_default: string): { desk: Desk; created: string } {
  const desk = new Desk().peer('owl', 'Owl', 'ai').peer('fox', 'Fox', 'ai');
  editTeam(desk, { team: 'home', create: true, add: ['sage'] });
  const created = editTeam(desk, { team: 'home', project: 'garden', create: true });
  changeSettings(desk.store, { share_default });
  return { desk, created };
}

describe('the default share', () => {
  test.each(['team:home', 'project:garden'])('of %s becomes private with its deletion, which says so', (share) => {
    const { desk } = withDefault(share);
    const deleted = viewEntry(desk.store, editTeam(desk, { team: 'home', delete: true }));
    expect(defaultOf(desk)).toBe('private');
    expect(deleted.notes).toEqual([expect.stringMatching(/default share .* is now private/)]);
    expect(deleted.diff).toContainEqual({
      label: 'Default share changed',
      before: [`New conclusions: ${share}`],
      after: ['New conclusions: private'],
    });

    const undone = desk.undo(deleted.id);
    expect(defaultOf(desk)).toBe(share);
    desk.undo(undone.id);
    editTeam(desk, { team: 'home', create: true });
    expect(defaultOf(desk)).toBe('private');
  });

  test('is left alone by the deletion of another team, and by an undo once it has been set again', () => {
    const { desk } = withDefault('team:home');
    editTeam(desk, { team: 'home', project: 'garden', delete: true });
    expect(defaultOf(desk)).toBe('team:home');
    const deleted = editTeam(desk, { team: 'home', delete: true });
    changeSettings(desk.store, { share_default: 'global' });
    expect(failureOf(() => desk.undo(deleted)).details?.conflicts).toMatchObject([
      { now: ['New conclusions: global'] },
    ]);
    desk.undo(deleted, { skip_conflicts: true });
    expect([defaultOf(desk), allTeams(desk.store).length]).toEqual(['global', 1]);
  });

  test('keeps the creation of what it names from being undone', () => {
    const { desk, created } = withDefault('project:garden');
    expect(failureOf(() => desk.undo(created)).details?.conflicts).toHaveLength(1);
  });

  test.each([
    ['fox', 'agent:fox'],
    ['ben', 'private'],
  ])('follows an agent that is merged into %s, and back', (heir, share) => {
    const { desk } = withDefault('agent:owl');
    const merged = merge(desk, 'owl', heir);
    expect(defaultOf(desk)).toBe(share);
    desk.undo(merged);
    expect(defaultOf(desk)).toBe('agent:owl');
  });
});

test.each<[string, (desk: Desk) => unknown]>([
  ['a person', (desk) => editTeam(desk, { team: 'old', create: true })],
  ['a bundle', (desk) => editAsPerson(desk, { op: 'add_team', share: 'team:old', team_id: null, needed_by: '' })],
])('a team that %s makes inherits nothing that an earlier release left under its name', (_name, create) => {
  const desk = new Desk();
  desk.insert('desk_settings', { key: 'share_default', value_json: '"team:old"' });
  desk.insert('desk_grants', { fact_id: desk.fact('f', 'Rows'), share: 'team:old' });
  desk.insert('desk_members', { share: 'team:old', agent_id: 'sage' });
  expect(defaultOf(desk)).toBe('private');
  create(desk);
  expect([defaultOf(desk), grantsOf(desk.store, 'f'), membersOf(desk.store, 'team:old')]).toEqual(['private', [], []]);
});
