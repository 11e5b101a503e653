import type { ChangeOf } from './changes.ts';
import type { Kind } from './kind.ts';

export const addSummary: Kind<ChangeOf<'add_summary'>> = {
  risk: 0,
  describe(change) {
    const covered = `messages ${change.covered_from_message_id} to ${change.covered_to_message_id}`;
    return { title: 'New summary', about: `${change.session_id}, ${covered}`, before: [], after: [change.content] };
  },
  action: () => ['add', 'summary', 'summaries'],
  peers: ({ observer_peer_id }) => ({ observer_peer_id }),
  facts: () => ({}),
  retires: () => [],
  cites: () => null,
  editable: () => ['content'],
};
