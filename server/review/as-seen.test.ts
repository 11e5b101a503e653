import { describe, expect, test } from 'vitest';
import { type Answer, seenIn } from '../../shared/schemas/questions.ts';
import type { ProfileEdit, ShareEdit, TeamEdit } from '../../shared/schemas/sharing.ts';
import { comparePeers } from '../browse/comparison.ts';
import { viewSharing } from '../browse/sharing.ts';
import { grantsOf } from '../store/tables/grants.ts';
import { resolvePeer } from '../store/tables/peers.ts';
import { Desk, failureOf } from '../testing/desk.ts';
import { editAsPerson, editTeam, merge, share } from '../testing/edits.ts';
import { REVIEWER } from './draft.ts';
import { peerChange } from './edits-in-place.ts';
import { answerQuestion } from './identity/answer.ts';
import { listQuestions } from './identity/question-views.ts';
import { profileChange, shareChanges } from './sharing/edits.ts';

const causeOf = (work: () => unknown): string | undefined => failureOf(work).details?.conflicts?.[0]?.message;

describe('an identity answer', () => {
  /** The person has the newcomer beside Ada on screen. */
  function looking(): { desk: Desk; answer: (given: Answer) => void } {
    const desk = new Desk().peer('discord-42', 'Newcomer').alias('discord:42', 'discord-42');
    desk.fact('known', 'Rows');
    const id = listQuestions(desk.store, 'open', { limit: 1 }).items[0]?.id ?? '';
    const seen = seenIn(comparePeers(desk.store, 'discord-42', 'ada'));
    return { desk, answer: (given) => answerQuestion(desk.store, id, { ...given, seen }, REVIEWER) };
  }
  const MERGE: Answer = { answer: 'same', peer_id: 'ada', merge: true };

  test.each<[string, (desk: Desk) => unknown]>([
    ['has been merged into Ben', (desk) => merge(desk, 'ada', 'ben')],
    ['would now be told more', (desk) => desk.fact('new', 'Takes lithium')],
    ['has other aliases', (desk) => desk.alias('slack:9', 'discord-42')],
    ['would now move other memory', (desk) => desk.fact('own', 'Sails', { subject_peer_id: 'discord-42' })],
    ['has become an owner', ({ store }) => editAsPerson({ store }, peerChange(store, 'ada', { owner: true }))],
  ])('is refused if one of the two %s', (cause, move) => {
    const { desk, answer } = looking();
    move(desk);
    expect(causeOf(() => answer(MERGE))).toContain(cause);
    expect(resolvePeer(desk.store, 'discord:42')?.id).toBe('discord-42');
  });

  test('does not rule out the heir of a merged peer, nor vouch for an unseen alias', () => {
    const { desk, answer } = looking();
    merge(desk.alias('slack:9', 'discord-42'), 'ada', 'ben');
    expect(causeOf(() => answer({ answer: 'different', peer_id: 'ada' }))).toContain('merged into Ben');
    expect(causeOf(() => answer({ answer: 'new', display_name: 'Cleo' }))).toContain('other aliases');
  });

  test('is saved though the account has written again, or would be told less', () => {
    const { desk, answer } = looking();
    desk.say('discord-42', 'Hello?');
    desk.other.exec(`UPDATE facts SET status = 'retracted'`);
    answer(MERGE);
    expect(resolvePeer(desk.store, 'discord:42')?.id).toBe('ada');
  });
});

function household(): Desk {
  const desk = new Desk().peer('owl', 'Owl', 'ai').peer('fox', 'Fox', 'ai');
  desk.fact('f', 'Rows');
  editTeam(desk, { team: 'home', create: true, add: ['sage'] });
  return desk;
}

describe('a share', () => {
  const seen = { facts: { f: 'Rows' }, members: { 'team:home': ['sage'] } };
  const edit = ({ store }: Desk, fields: Partial<ShareEdit>): unknown =>
    editAsPerson({ store }, ...shareChanges(store, { ids: ['f'], grant: [], revoke: [], seen, ...fields }));

  test.each<[string, string, (desk: Desk) => unknown]>([
    ['global', 'reworded', (desk) => desk.other.exec(`UPDATE facts SET content = 'Her PIN is 4821'`)],
    ['team:home', 'gained members', (desk) => editTeam(desk, { team: 'home', add: ['fox'] })],
    ['agent:owl', 'merged into Fox', (desk) => merge(desk, 'owl', 'fox')],
  ])('with %s is refused if what was shown has %s', (target, cause, move) => {
    const desk = household();
    edit(desk, { grant: [target] });
    edit(desk, { revoke: [target] });
    move(desk);
    expect(causeOf(() => edit(desk, { grant: [target] }))).toContain(cause);
    expect(grantsOf(desk.store, 'f')).toEqual([]);
  });

  test('can be revoked whatever has moved', () => {
    const desk = household();
    share(desk, 'f', 'global');
    desk.other.exec(`UPDATE facts SET content = 'Sails'`);
    edit(desk, { revoke: ['global'] });
    expect(grantsOf(desk.store, 'f')).toEqual([]);
  });
});

describe('a team edit', () => {
  test.each<[string, Partial<TeamEdit>, (desk: Desk) => unknown]>([
    ['adds a reader of facts that were not counted', { add: ['owl'] }, (desk) => share(desk, 'f', 'team:home')],
    ['adds the heir of a merged agent', { add: ['owl'] }, (desk) => merge(desk, 'owl', 'fox')],
    ['revokes shares that were not counted', { delete: true }, (desk) => share(desk, 'f', 'team:home')],
    [
      'deletes a project that was not listed',
      { delete: true },
      (desk) => editTeam(desk, { team: 'home', project: 'garden', create: true }),
    ],
  ])('is refused if it %s, and saved once that has been shown', (_name, fields, move) => {
    const desk = household();
    const listed = (): TeamEdit['seen'] => viewSharing(desk.store).teams[0];
    const seen = listed();
    move(desk);
    const before = listed();
    expect(failureOf(() => editTeam(desk, { team: 'home', seen, ...fields })).code).toBe('conflict');
    expect(listed()).toEqual(before);
    editTeam(desk, { team: 'home', seen: before, ...fields, ...(fields.add && { add: ['fox'] }) });
    expect(listed()).not.toEqual(before);
  });
});

test('a recall profile is not saved over a weight that has moved, nor for the heir of a merged agent', () => {
  const desk = household();
  const { store } = desk;
  const edit = (profile: ProfileEdit): unknown => editAsPerson({ store }, profileChange(store, profile));
  edit({ agent: 'owl', weights: { note: 2 }, seen: {} });
  expect(causeOf(() => edit({ agent: 'owl', weights: { note: 0.5 }, seen: {} }))).toBe('The profile has changed.');
  merge(desk, 'owl', 'fox');
  expect(causeOf(() => edit({ agent: 'owl', weights: { note: 0.5 }, seen: {} }))).toContain('merged into Fox');
});
