import { expect, test } from 'vitest';
import { aliasChange } from '../review/edits-in-place.ts';
import { viewEntry } from '../review/history/views.ts';
import { getAlias } from '../store/tables/peers.ts';
import { setSetting } from '../store/tables/settings.ts';
import { Chat } from '../testing/chat.ts';
import { Desk, failureOf } from '../testing/desk.ts';
import { editAsPerson } from '../testing/edits.ts';

/** Ada wrote first, on Telegram, and so holds `user`. The owner is at the terminal. */
async function withFirstComer(): Promise<{ desk: Desk; owner: Chat }> {
  const desk = new Desk();
  await new Chat(desk).turn('Hello');
  return { desk, owner: new Chat(desk, { platform: 'cli', user_id: null }) };
}

const holder = ({ store }: Desk): string | undefined => getAlias(store, 'user')?.peer_id;
const entries = ({ other }: Desk): unknown[] => other.prepare('SELECT id FROM desk_history').pluck().all();

test.each(['strict', 'balanced', 'auto'] as const)(
  'under the %s policy an owner takes "user" over at once, in one history entry',
  async (policy) => {
    const { desk, owner } = await withFirstComer();
    setSetting(desk.store, 'review.policy', policy);
    setSetting(desk.store, 'review.cli', 'propose');
    const before = getAlias(desk.store, 'user');
    for (const said of ['One', 'Two']) expect(await owner.turn(said)).toHaveLength(2);
    await new Chat(desk).turn('Still here');

    expect(getAlias(desk.store, 'user')).toEqual({ ...before, peer_id: 'cli-default' });
    expect([entries(desk), desk.queue()]).toEqual([['h1'], []]);
    expect(viewEntry(desk.store, 'h1')).toMatchObject({ title: 'Move user to User', actor: 'sage', via: 'cli' });
  },
);

test('undo gives the alias back and moves no message, and later turns leave it there', async () => {
  const { desk, owner } = await withFirstComer();
  await owner.turn('Mine');
  expect(desk.undo('h1').notes).toEqual([]);
  await owner.turn('Again');
  expect([holder(desk), entries(desk)]).toEqual(['ada', ['h1', 'h2']]);
  expect(desk.other.prepare(`SELECT peer_id FROM messages WHERE role = 'user'`).pluck().all()).toEqual([
    'ada',
    'cli-default',
    'cli-default',
  ]);
});

test('an earlier move of the alias conflicts with the takeover until that is undone', async () => {
  const { desk, owner } = await withFirstComer();
  const earlier = editAsPerson(desk, aliasChange(desk.store, { alias: 'user', peer: 'ben', verified: true }));
  await owner.turn('Mine');
  expect(failureOf(() => desk.undo(earlier)).code).toBe('conflict');
  desk.undo('h2');
  desk.undo(earlier);
  expect(holder(desk)).toBe('ada');
});

test('an alias "user" that Memdesk did not make stays where it is', async () => {
  const desk = new Desk().alias('user', 'ben', true);
  await new Chat(desk, { platform: 'cli', user_id: null }).turn('Hello');
  expect([holder(desk), entries(desk)]).toEqual(['ben', []]);
});

test('a turn is stored even if another program has deleted the holder of the alias', async () => {
  const { desk, owner } = await withFirstComer();
  desk.peer('user').other.exec(`PRAGMA foreign_keys = OFF; DELETE FROM peers WHERE id = 'ada'`);
  expect(await owner.turn('Hello')).toHaveLength(2);
});
