import type { Change } from '../../../shared/changes/changes.ts';
import { MemdeskError } from '../../../shared/errors.ts';
import type { Answer, Question } from '../../../shared/schemas/questions.ts';
import type { Store } from '../../store/store.ts';
import { optionalPeerId, requirePeer } from '../../store/tables/unknown-names.ts';
import type { Actor } from '../draft.ts';
import { mergeKeepingName } from '../edits-in-place.ts';
import { submit } from '../submit.ts';
import { checked, invalid, labelText } from '../validation.ts';
import { requireAsCompared } from './joining.ts';
import { viewQuestion } from './question-views.ts';
import { doubtfulAliases, type Standing, standingOf } from './standing.ts';

const REFUSAL = 'The answer was not saved';

/** Records a person's answer and carries it out, as one history entry. */
export function answerQuestion(store: Store, id: string, answer: Answer, person: Actor): Question {
  return store.write(() => {
    const question = viewQuestion(store, id);
    if (question.status !== 'open') {
      throw new MemdeskError(
        'conflict',
        `This question was already answered in ${question.history_id}. Undo that to answer it again.`,
      );
    }
    requireAsCompared(store, question.peer_id, answer, answer.seen);
    const standing = standingOf(store, requirePeer(store, question.peer_id));
    const otherId = optionalPeerId(store, answer.peer_id);
    const others: Record<Answer['answer'], (string | undefined)[]> = {
      same: [otherId],
      new: [],
      later: [],
      different: otherId ? [otherId] : question.suggestions.map(({ peer_id }) => peer_id),
    };
    const other_peer_ids = others[answer.answer].filter((peerId) => peerId !== undefined);
    const record: Change = {
      op: 'answer_question',
      question_id: id,
      peer_id: question.peer_id,
      answer: answer.answer,
      other_peer_ids,
    };
    const changes = [record, ...consequences(store, standing, answer, otherId)];
    submit(store, { type: 'answer', changes }, person, 'apply');
    return viewQuestion(store, id);
  });
}

/** Gives the aliases that are in doubt to this peer, verified. */
export function vouching(standing: Standing, to_peer_id: string): Change[] {
  return doubtfulAliases(standing).map(({ alias, source }) => ({
    op: 'move_alias',
    alias,
    from_peer_id: standing.peer.id,
    to_peer_id,
    source,
    confidence: 1,
    verified: true,
  }));
}

function consequences(
  store: Store,
  standing: Standing,
  { answer, merge, display_name }: Answer,
  otherId: string | undefined,
): Change[] {
  const peer_id = standing.peer.id;
  const vouchFor = (to_peer_id: string): Change[] => vouching(standing, to_peer_id);
  const settle: Change = { op: 'edit_peer', peer_id, settled: true };

  if (answer === 'new') {
    const name = display_name === undefined ? undefined : checked(labelText, 'display_name', display_name);
    return [...vouchFor(peer_id), { ...settle, display_name: name }];
  }
  if (answer === 'different' && otherId === peer_id)
    throw invalid(REFUSAL, ['peer_id must be someone other than the peer in question']);
  if (answer !== 'same') return [];
  if (!otherId) throw invalid(REFUSAL, ['peer_id is required with "same": name who it is']);
  if (otherId === peer_id) return [...vouchFor(peer_id), settle];
  if (merge) return [...vouchFor(otherId), ...mergeKeepingName(store, peer_id, otherId)];
  if (doubtfulAliases(standing).length === 0)
    throw invalid(REFUSAL, ['the peer has no alias to move; merge it instead']);
  return [...vouchFor(otherId), settle];
}
