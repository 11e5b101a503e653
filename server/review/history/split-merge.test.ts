import { describe, expect, test } from 'vitest';
import { captureMessage } from '../../agent/capture.ts';
import { participantsOf } from '../../store/tables/sessions.ts';
import { Desk, PAIR } from '../../testing/desk.ts';
import { editAsPerson, merge } from '../../testing/edits.ts';
import { aliasChange } from '../edits-in-place.ts';

const STRAY = 'telegram-77';
const withStray = (): Desk => new Desk().peer(STRAY).alias('telegram:77', STRAY);
const membersOf = (desk: Desk, session: string): string[] =>
  participantsOf(desk.store, session)
    .map(({ peer_id }) => peer_id)
    .sort();

function send({ store }: Desk, alias: string, session: string): number {
  const speaker = { id: 'unknown', display_name: 'Unknown', kind: 'human' as const, alias };
  return captureMessage(store, { session: { id: session }, speaker, content: 'Hello' });
}

function conclude(desk: Desk, content: string, ...evidence_message_ids: number[]): void {
  const fact = { content, kind: 'note', source: 'agent', confidence: 1, status: 'active' as const };
  editAsPerson(desk, { op: 'add_fact', fact_id: content, ...PAIR, ...fact, evidence_message_ids });
}

describe.each<[string, (desk: Desk) => string]>([
  ['a merge', (desk) => merge(desk, STRAY, 'ada')],
  [
    'an alias move',
    (desk) => editAsPerson(desk, aliasChange(desk.store, { alias: 'telegram:77', peer: 'ada', verified: true })),
  ],
])('undoing %s', (_name, join) => {
  test('returns the facts that rest on returning messages alone, and redoing it takes them back', () => {
    const desk = withStray();
    const joined = join(desk);
    const [theirs, hers] = [send(desk, 'telegram:77', 'new'), send(desk, 'telegram:1', 'own')];
    conclude(desk, 'Allergic to nuts', theirs);
    conclude(desk, 'Avoids pesto', theirs, desk.say('sage', 'No pesto, then', { session: 'new' }));
    conclude(desk, 'Rows', theirs, hers);
    conclude(desk, 'Sails');
    const before = desk.rows();

    const { id, notes } = desk.undo(joined);
    expect(desk.facts('active', STRAY)).toEqual(['Allergic to nuts', 'Avoids pesto']);
    expect(desk.facts()).toEqual(['Rows', 'Sails']);
    expect(desk.context()).not.toContain('nuts');
    expect(notes).toContain('2 later facts went with the messages that they cite.');
    desk.undo(id);
    expect(desk.rows()).toEqual(before);
  });

  test('takes the other peer out of the sessions that she joined only through that account', () => {
    const desk = withStray();
    desk.say('ben', 'Morning', { session: 'group' });
    desk.insert('session_peers', { session_id: 'group', peer_id: 'ada', joined_at: '2026-01-01 00:00:00' });
    const joined = join(desk);
    for (const session of ['new', 'both', 'group']) send(desk, 'telegram:77', session);
    send(desk, 'telegram:1', 'both');
    desk.undo(joined);
    expect(['new', 'both', 'group'].map((session) => membersOf(desk, session))).toEqual([
      [STRAY],
      ['ada', STRAY],
      ['ada', 'ben', STRAY],
    ]);
  });
});

test("a later fact goes with the merged peer's earlier messages too, and an earlier fact stays", () => {
  const desk = withStray();
  const early = desk.say(STRAY, 'I keep bees, and Ada keeps hens');
  conclude(desk, 'Keeps hens', early);
  const merged = merge(desk, STRAY, 'ada');
  conclude(desk, 'Keeps bees', early);
  desk.undo(merged);
  expect([desk.facts(), desk.facts('active', STRAY)]).toEqual([['Keeps hens'], ['Keeps bees']]);
});

test('a returning fact that its peer already has is folded into that one', () => {
  const desk = withStray();
  desk.fact('known', 'Allergic to nuts', { subject_peer_id: STRAY });
  const moved = editAsPerson(desk, aliasChange(desk.store, { alias: 'telegram:77', peer: 'ada', verified: true }));
  conclude(desk, 'allergic to nuts.', send(desk, 'telegram:77', 'new'));
  desk.undo(moved);
  expect([desk.facts(), desk.facts('active', STRAY)]).toEqual([[], ['Allergic to nuts']]);
});
