import { plural } from '../../../../shared/text/text.ts';
import { isDeferred, openQuestions } from '../../../review/identity/questions.ts';
import { waitingProposals } from '../../../review/proposals/queue.ts';
import { cached } from '../../../store/cached.ts';
import type { Store } from '../../../store/store.ts';

const waitingNow = cached('any write', (store: Store) => ({
  proposals: waitingProposals(store).length,
  questions: openQuestions(store),
}));

/**
 * Fixed words, counts and the link, or `null` if nothing waits. Nothing stored may go in: Hermes attaches the file
 * that follows "MEDIA:" anywhere in a text, and copies the text into the agent's conversation.
 */
export function reminderText(store: Store, address: string): string | null {
  const { proposals, questions } = waitingNow(store);
  const due = questions.filter((question) => !isDeferred(store, question)).length;
  const counts = [
    ...(proposals > 0 ? [plural(proposals, 'memory proposal')] : []),
    ...(due > 0 ? [plural(due, 'identity question')] : []),
  ];
  if (counts.length === 0) return null;
  const hasLink = address !== '' && !/media:/i.test(address);
  const wayIn = hasLink ? `${address}/${proposals > 0 ? 'review' : 'identity'}` : 'Run memdesk to open the dashboard.';
  return `Memdesk: ${counts.join(' and ')} ${proposals + due === 1 ? 'is' : 'are'} waiting for you.\n${wayIn}`;
}
