import type { ChangeOf } from '../../../shared/changes/changes.ts';
import { shorten } from '../../../shared/text/text.ts';
import { newId } from '../../store/ids.ts';
import { questionRow } from '../../store/ledger/questions.ts';
import { distinctFrom, getPeer, marksOf } from '../../store/tables/peers.ts';
import { openQuestions } from '../identity/questions.ts';
import { pairsShowing } from './aliases.ts';
import { type Rules, unchanged } from './rules.ts';

export const editPeer: Rules<ChangeOf<'edit_peer'>> = {
  plan(store, { peer_id, display_name, owner, settled }) {
    const isRenamed = display_name !== undefined && display_name !== getPeer(store, peer_id)?.display_name;
    const was = marksOf(store, peer_id);
    const now = { owner: owner ?? was.owner, settled: settled ?? was.settled };
    const isMarked = now.owner !== was.owner || now.settled !== was.settled;
    if (!isRenamed && !isMarked) return null;
    return (journal) => {
      if (isRenamed) journal.update('peers', [peer_id], { display_name });
      if (isMarked)
        journal.upsert('desk_peer_marks', { peer_id, owner: Number(now.owner), settled: Number(now.settled) });
    };
  },
  conflict: () => null,
  rebase: unchanged,
  pairs: (store, { peer_id }) => pairsShowing(store, peer_id),
  gist: ({ peer_id, display_name = '' }) => ({ target: peer_id, text: display_name }),
  amend: unchanged,
  upToDate: unchanged,
  title(_store, { peer_id, display_name, owner, settled }, name) {
    if (owner && settled) return `You are ${shorten(display_name ?? name(peer_id), 40)}`;
    if (display_name) return `Rename ${name(peer_id)} to ${shorten(display_name, 40)}`;
    return `${name(peer_id)} is ${owner ? 'an owner' : 'not an owner'}`;
  },
  checkInput: () => ({ texts: [] }),
  isLowRisk: () => false,
  effects: () => [],
  newReaders: () => [],
  reaches: () => true,
};

export const answerQuestion: Rules<ChangeOf<'answer_question'>> = {
  plan(store, { question_id, peer_id, answer, other_peer_ids }) {
    // Saying who someone is answers every question about them.
    const settlesAll = answer === 'same' || answer === 'new';
    const questions = openQuestions(store).filter(
      (open) => open.id === question_id || (settlesAll && open.peer_id === peer_id),
    );
    if (questions.length === 0) return null;
    const ruledOut =
      answer === 'different' ? other_peer_ids.filter((id) => !distinctFrom(store, peer_id).includes(id)) : [];
    return (journal) => {
      const outcome = {
        answer,
        answer_peer_id: other_peer_ids[0] ?? null,
        answered_at: store.now(),
        history_id: journal.historyId,
      };
      for (const question of questions) journal.upsert('desk_questions', questionRow({ ...question, ...outcome }));
      for (const other_peer_id of ruledOut)
        journal.insert('desk_distinct_peers', { id: newId('distinct'), peer_id, other_peer_id });
    };
  },
  conflict: () => null,
  rebase: unchanged,
  pairs: () => [],
  gist: ({ question_id, answer }) => ({ target: question_id, text: answer }),
  amend: unchanged,
  upToDate: unchanged,
  title(_store, { peer_id, other_peer_ids, answer }, name) {
    const [who, others] = [name(peer_id), other_peer_ids.map(name).join(' or ')];
    return {
      same: `${who} is ${others}`,
      new: `${who} is a person of their own`,
      different: `${who} is not ${others || 'anyone suggested'}`,
      later: `Put off the question about ${who}`,
    }[answer];
  },
  checkInput: () => ({ texts: [] }),
  isLowRisk: () => false,
  effects: () => [],
  newReaders: () => [],
  reaches: () => true,
};
