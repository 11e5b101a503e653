import type { Change, ChangeOf, Op } from '../../../shared/changes/changes.ts';
import { moveAlias, removeAlias } from './aliases.ts';
import { addPeer, addTeam } from './arrivals.ts';
import { replaceCard } from './cards.ts';
import { mergeFacts } from './duplicates.ts';
import { editFact, setFactStatus } from './facts.ts';
import { mergePeers } from './merge.ts';
import { addFact, replaceFact } from './new-facts.ts';
import { answerQuestion, editPeer } from './peers.ts';
import { receiveFact } from './receive.ts';
import type { Rules } from './rules.ts';
import { editProfile, editTeam, shareFact } from './sharing.ts';
import { addSummary } from './summaries.ts';
import { setFactValidity } from './validity.ts';

const RULES: { [O in Op]: Rules<ChangeOf<O>> } = {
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

export function rulesFor(change: Change): Rules<Change> {
  return RULES[change.op];
}
