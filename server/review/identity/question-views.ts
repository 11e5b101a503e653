import { MemdeskError } from '../../../shared/errors.ts';
import type { Page, PageQuery } from '../../../shared/schemas/paging.ts';
import { OWN_CHECK, type Question } from '../../../shared/schemas/questions.ts';
import { quoted } from '../../../shared/text/text.ts';
import type { StoredQuestion } from '../../store/ledger/questions.ts';
import { mapPage, slicePage } from '../../store/query.ts';
import type { Store } from '../../store/store.ts';
import { getPeer } from '../../store/tables/peers.ts';
import { actorName } from '../actors.ts';
import { allQuestions, isDeferred, isOpen } from './questions.ts';
import { suggestionsFor } from './suggestions.ts';

function viewOf(store: Store, question: StoredQuestion): Question {
  const { peer_id, asked_by, suggested_aliases } = question;
  return {
    ...question,
    peer_name: getPeer(store, peer_id)?.display_name ?? question.peer_name,
    status: isOpen(question) ? 'open' : 'answered',
    suggestions: isOpen(question) ? suggestionsFor(store, peer_id, suggested_aliases) : [],
    asked_by_name: asked_by === OWN_CHECK ? 'Memdesk' : actorName(store, asked_by),
    deferred: isDeferred(store, question),
  };
}

export function viewQuestion(store: Store, id: string): Question {
  const question = allQuestions(store).find((candidate) => candidate.id === id);
  if (!question)
    throw new MemdeskError(
      'not_found',
      `There is no question ${quoted(id)}. It may have been settled; pick one from the list.`,
    );
  return viewOf(store, question);
}

/** Open questions come first, with those put off last among them; then answered ones, latest first. */
export function listQuestions(store: Store, status: Question['status'] | 'all', page: PageQuery): Page<Question> {
  const all = allQuestions(store);
  const open = all.filter(isOpen).sort((a, b) => Number(isDeferred(store, a)) - Number(isDeferred(store, b)));
  const answered = all
    .filter((question) => !isOpen(question))
    .sort((a, b) => (b.answered_at ?? '').localeCompare(a.answered_at ?? ''));
  const chosen = { open, answered, all: [...open, ...answered] }[status];
  return mapPage(slicePage(chosen, page), (question) => viewOf(store, question));
}
