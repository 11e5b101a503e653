import type { Change } from '../../../shared/changes/changes.ts';
import type { MeEdit } from '../../../shared/routes/set-up.ts';
import type { Peer } from '../../../shared/schemas/rows.ts';
import { quoted } from '../../../shared/text/text.ts';
import type { Store } from '../../store/store.ts';
import { appendPeer, getPeer, resolvePeer } from '../../store/tables/peers.ts';
import { requirePeer } from '../../store/tables/unknown-names.ts';
import { aliasChange, mergeChange } from '../edits-in-place.ts';
import { checked, invalid, labelText } from '../validation.ts';
import { LOCAL_ACCOUNT, LOCAL_NAME, localUserId } from './accounts.ts';
import { vouching } from './answer.ts';
import { requireAsCompared } from './joining.ts';
import { inheritedName, knownName } from './names.ts';
import { openQuestions } from './questions.ts';
import { type Standing, standingOf } from './standing.ts';

// "Me" is the person at the dashboard, who is also the one at the terminal, and an owner.

const ACCOUNT = /^[^:\s]+:./;

/** Undefined until they have talked to an agent on this machine, or have said who they are. */
export function myPeer(store: Store): Peer | undefined {
  return getPeer(store, localUserId(store));
}

function peopleAmong(store: Store, names: string[]): Standing[] {
  const stored = names.filter((name) => !ACCOUNT.test(name) || resolvePeer(store, name));
  const peers = new Map(stored.map((name) => requirePeer(store, name)).map((peer) => [peer.id, peer]));
  const other = [...peers.values()].find(({ kind }) => kind !== 'human');
  if (other) throw invalid('Nothing was saved', [`${quoted(other.display_name)} is not a person; choose another`]);
  return [...peers.values()].map((peer) => standingOf(store, peer));
}

function firstOfMine(store: Store): Peer {
  const id = localUserId(store);
  appendPeer(store, { id, display_name: LOCAL_NAME, kind: 'human' });
  return requirePeer(store, id);
}

function answers(store: Store, { peer }: Standing, myId: string): Change[] {
  const question = openQuestions(store).find(({ peer_id }) => peer_id === peer.id);
  if (!question) return [];
  return [
    { op: 'answer_question', question_id: question.id, peer_id: peer.id, answer: 'same', other_peer_ids: [myId] },
  ];
}

/** Makes these accounts and the terminal one person, who is an owner. Call it inside a write. */
export function meChanges(store: Store, { accounts, display_name, seen }: MeEdit): Change[] {
  const people = peopleAmong(store, accounts);
  const me = standingOf(store, myPeer(store) ?? people[0]?.peer ?? firstOfMine(store));
  const { id } = me.peer;
  const others = people.filter(({ peer }) => peer.id !== id);
  const shown =
    others.length > 0 ? ({ answer: 'same', peer_id: id, merge: true } as const) : ({ answer: 'new' } as const);
  requireAsCompared(store, accounts[0] ?? id, shown, seen);

  const name =
    display_name === undefined
      ? (others.flatMap((other) => inheritedName(other, me) ?? [])[0] ?? knownName(store, me))
      : checked(labelText, 'display_name', display_name);
  const unmet = [...new Set([LOCAL_ACCOUNT, ...accounts])].filter((alias) => !resolvePeer(store, alias));
  return [
    { op: 'edit_peer', peer_id: id, display_name: name, owner: true, settled: true },
    ...people.flatMap((person) => [...answers(store, person, id), ...vouching(person, id)]),
    ...unmet.map((alias) => aliasChange(store, { alias, peer: id, verified: true })),
    ...others.map(({ peer }) => mergeChange(peer.id, id)),
  ];
}
