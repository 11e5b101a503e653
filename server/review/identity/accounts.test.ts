import { expect, test } from 'vitest';
import { Desk } from '../../testing/desk.ts';
import { accountPeerId, agentPeerId, localUserId } from './accounts.ts';
import { allStandings } from './standing.ts';

test('a known account is its peer, and a new one gets the id that hermes-local-memory gives it', () => {
  const { store } = new Desk();
  expect(['1', '2'].map((id) => accountPeerId(store, 'telegram', id))).toEqual(['ada', 'telegram-2']);
  expect([localUserId(store), agentPeerId(store, 'default')]).toEqual(['cli-default', 'default']);
});

test('accounts that sanitise alike get distinct peers, which still count as named after them', () => {
  const desk = new Desk();
  const accounts = ['a.b', 'a@b', 'a-b', '山田', '田中'];
  for (const account of accounts) {
    const id = accountPeerId(desk.store, 'irc', account);
    desk.peer(id).alias(`irc:${account}`, id, true);
  }
  expect(allStandings(desk.store).filter(({ provisional }) => provisional)).toHaveLength(accounts.length);
});

test('a new account does not join the peer that hermes-local-memory named after another', () => {
  const { store } = new Desk().peer('irc-a-b').alias('irc:a.b', 'irc-a-b');
  expect(accountPeerId(store, 'irc', 'a-b')).toMatch(/^irc-a-b-[\da-f]{8}$/);
});
