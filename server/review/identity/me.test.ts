import { expect, test } from 'vitest';
import type { MeEdit } from '../../../shared/routes/set-up.ts';
import { seenIn } from '../../../shared/schemas/questions.ts';
import { comparePeers } from '../../browse/comparison.ts';
import { allPeers } from '../../store/tables/peers.ts';
import { Desk, failureOf } from '../../testing/desk.ts';
import { REVIEWER } from '../draft.ts';
import { editDraft, peerChange } from '../edits-in-place.ts';
import { viewEntry } from '../history/views.ts';
import { submit } from '../submit.ts';
import { meChanges } from './me.ts';
import { openQuestions } from './questions.ts';
import { whoseTurn } from './whose-turn.ts';

function sayMe({ store }: Desk, edit: MeEdit): string | null {
  return store.write(() => submit(store, editDraft(meChanges(store, edit)), REVIEWER, 'apply')).history_id;
}

/** Whose turn it is and who may hear, for an account such as `telegram:7`, or else at the terminal. */
function turnOf({ store }: Desk, account = 'cli'): [string, string] {
  const [platform = '', user_id] = account.split(':');
  const { user, audience } = whoseTurn(store, { session_id: 's', platform, user_id });
  return [user.id, audience.kind];
}

const onTelegram = (): Desk => new Desk().peer('telegram-7').alias('telegram:7', 'telegram-7');
const alsoAtTerminal = (): Desk => onTelegram().peer('cli-default').alias('cli:default', 'cli-default', true);

test('someone known only from Telegram becomes an owner there, and is the same person at the terminal', () => {
  const desk = onTelegram();
  expect(turnOf(desk, 'telegram:7')).toEqual(['telegram-7', 'person']);
  const id = sayMe(desk, { accounts: ['telegram-7'], display_name: 'Noor' });
  expect([turnOf(desk, 'telegram:7'), turnOf(desk)]).toEqual([
    ['telegram-7', 'owner'],
    ['telegram-7', 'owner'],
  ]);
  expect(openQuestions(desk.store)).toEqual([]);
  expect(viewEntry(desk.store, id ?? '').title).toBe('You are Noor');
  expect(sayMe(desk, { accounts: ['telegram:7'] })).toBeNull();
});

test('the one owner is the person at the terminal, and one of two is not', () => {
  const desk = onTelegram();
  const mark = (id: string) =>
    submit(desk.store, editDraft([peerChange(desk.store, id, { owner: true })]), REVIEWER, 'apply');
  mark('telegram-7');
  expect(turnOf(desk)[0]).toBe('telegram-7');
  mark('ada');
  expect(turnOf(desk)[0]).toBe('cli-default');
});

test('several accounts join the person at the terminal in one entry, whose undo parts them again', () => {
  const desk = alsoAtTerminal().peer('discord-n').alias('discord:n', 'discord-n');
  const before = desk.rows();
  const id = sayMe(desk, { accounts: ['telegram:7', 'discord-n', 'signal:+44', 'telegram-7'] });
  for (const account of ['telegram:7', 'discord:n', 'signal:+44', 'cli'])
    expect(turnOf(desk, account)).toEqual(['cli-default', 'owner']);
  expect(turnOf(desk, 'telegram:8')).toEqual(['telegram-8', 'person']);
  desk.undo(id ?? '');
  expect(desk.rows()).toEqual(before);
  expect(turnOf(desk, 'telegram:7')).toEqual(['telegram-7', 'person']);
});

test('a person who has said nothing yet gets a peer with their name', () => {
  const desk = new Desk();
  sayMe(desk, { accounts: ['telegram:9'], display_name: 'Noor' });
  expect(allPeers(desk.store)).toContainEqual(expect.objectContaining({ id: 'cli-default', display_name: 'Noor' }));
  expect(turnOf(desk, 'telegram:9')).toEqual(['cli-default', 'owner']);
});

test('an agent, an unknown name, a blank name and a peer that has changed since it was shown are refused', () => {
  const desk = alsoAtTerminal();
  const seen = seenIn(comparePeers(desk.store, 'telegram-7', 'cli-default'));
  desk.alias('discord:other', 'telegram-7');
  const before = desk.rows();
  const refusalOf = (edit: MeEdit): string => failureOf(() => sayMe(desk, edit)).message;
  expect(refusalOf({ accounts: ['sage'] })).toContain('is not a person');
  expect(refusalOf({ accounts: ['nobody'] })).toContain('"nobody"');
  expect(refusalOf({ accounts: [], display_name: ' ' })).toContain('display_name');
  expect(refusalOf({ accounts: ['telegram-7'], seen })).toContain('changed after it was shown');
  expect(desk.rows()).toEqual(before);
});
