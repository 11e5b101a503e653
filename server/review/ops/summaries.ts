import type { ChangeOf } from '../../../shared/changes/changes.ts';
import { listOf } from '../../../shared/changes/kind.ts';
import type { Summary } from '../../../shared/schemas/rows.ts';
import { shorten, statementForm } from '../../../shared/text/text.ts';
import type { Store } from '../../store/store.ts';
import { summariesFor } from '../../store/tables/reflections.ts';
import { getSession, participantsOf } from '../../store/tables/sessions.ts';
import { checked, summaryText } from '../validation.ts';
import { says } from './effects.ts';
import { type Rules, unchanged } from './rules.ts';

type SummaryChange = ChangeOf<'add_summary'>;

/** The observer's summaries of exactly the same messages. */
function rivals(store: Store, change: SummaryChange): Summary[] {
  return summariesFor(store, change).filter(
    (summary) =>
      summary.covered_from_message_id === change.covered_from_message_id &&
      summary.covered_to_message_id === change.covered_to_message_id,
  );
}

export const addSummary: Rules<SummaryChange> = {
  plan(store, change) {
    if (rivals(store, change).some(({ content }) => statementForm(content) === statementForm(change.content)))
      return null;
    return (journal) => {
      const { summary_id, content, covered_from_message_id, covered_to_message_id, model } = change;
      const now = journal.store.now();
      journal.insert('summaries', {
        id: summary_id,
        scope: 'session',
        scope_id: change.session_id,
        content,
        covered_from_message_id,
        covered_to_message_id,
        model,
        created_at: now,
        updated_at: now,
      });
      journal.insert('desk_summary_observers', { summary_id, observer_peer_id: change.observer_peer_id });
    };
  },
  conflict(store, change) {
    if (!getSession(store, change.session_id))
      return { message: 'The session is no longer in the store.', was: [], now: [] };
    const now = rivals(store, change).map(({ content }) => content);
    return now.length > 0 ? { message: 'These messages have been summarised since.', was: [], now } : null;
  },
  rebase: (store, change) =>
    getSession(store, change.session_id) && rivals(store, change).length === 0 ? change : null,
  pairs: (store, { session_id, observer_peer_id }) =>
    participantsOf(store, session_id).flatMap(({ peer_id, kind }) =>
      kind === 'human' && peer_id !== observer_peer_id ? { subject_peer_id: peer_id, observer_peer_id } : [],
    ),
  gist: (change) => ({
    target: `${change.session_id} ${change.covered_from_message_id}-${change.covered_to_message_id}`,
    text: change.content,
  }),
  amend: (_store, change, { content }) =>
    content === undefined ? change : { ...change, content: checked(summaryText, 'content', content) },
  upToDate: unchanged,
  title(store, { session_id, observer_peer_id }, name) {
    const title = getSession(store, session_id)?.title;
    if (title) return `Summarise ${shorten(title, 60)}`;
    const others = participantsOf(store, session_id)
      .map(({ peer_id }) => peer_id)
      .filter((id) => id !== observer_peer_id);
    return others.length > 0 ? `Summarise a session with ${listOf(others, name)}` : 'Summarise a session';
  },
  checkInput: (_store, { content, model }) => ({ texts: [content, model ?? ''] }),
  isLowRisk: () => true,
  effects: ({ content }) => [says(content)],
  newReaders: () => [],
  reaches: (_change, goldenCase) => goldenCase.in === 'context',
};
