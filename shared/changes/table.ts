import type { Pair } from '../schemas/rows.ts';
import { addPeer, addTeam, receiveFact } from './bundles.ts';
import { replaceCard } from './cards.ts';
import type { Change, ChangeOf, Op } from './changes.ts';
import { addFact, editFact, mergeFacts, replaceFact, setFactStatus, setFactValidity } from './facts.ts';
import type { FactRoles, Kind } from './kind.ts';
import { answerQuestion, editPeer, mergePeers, moveAlias, removeAlias } from './peers.ts';
import { editProfile, editTeam, shareFact } from './sharing.ts';
import { addSummary } from './summaries.ts';

const KINDS: { [O in Op]: Kind<ChangeOf<O>> } = {
  add_fact: addFact,
  replace_fact: replaceFact,
  set_fact_status: setFactStatus,
  replace_card: replaceCard,
  add_summary: addSummary,
  move_alias: moveAlias,
  merge_peers: mergePeers,
  edit_fact: editFact,
  edit_peer: editPeer,
  answer_question: answerQuestion,
  share_fact: shareFact,
  edit_team: editTeam,
  edit_profile: editProfile,
  add_peer: addPeer,
  add_team: addTeam,
  receive_fact: receiveFact,
  set_fact_validity: setFactValidity,
  merge_facts: mergeFacts,
  remove_alias: removeAlias,
};

export function kindOf(change: Change): Kind<Change> {
  return KINDS[change.op];
}

export function peersOf(change: Change): string[] {
  return Object.values(kindOf(change).peers(change)).filter((id) => id !== null);
}

/** The subject and the observer whose memory a change is in. Either may be missing. */
export function sidesOf(change: Change): Partial<Pair> {
  return kindOf(change).peers(change);
}

export function factsOf(change: Change): FactRoles {
  return kindOf(change).facts(change);
}
