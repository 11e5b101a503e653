import { plural } from '../../../../shared/text/text.ts';
import { statusOf } from '../../../review/status.ts';
import type { Store } from '../../../store/store.ts';

/**
 * Fixed words, the sidebar's counts and the link, or `null` if nothing waits. Nothing stored may go in: Hermes attaches
 * the file that follows "MEDIA:" anywhere in a text, and copies the text into the agent's conversation.
 */
export function reminderText(store: Store, address: string): string | null {
  const { counts, findings } = statusOf(store);
  const queues = [
    { screen: 'review', count: counts.pending_proposals, noun: 'memory proposal' },
    { screen: 'health', count: findings.today, noun: 'finding' },
    { screen: 'identity', count: counts.due_questions, noun: 'identity question' },
  ].filter(({ count }) => count > 0);
  const [first, second] = queues;
  if (!first) return null;
  const what = new Intl.ListFormat('en-GB').format(queues.map(({ count, noun }) => plural(count, noun)));
  const hasLink = address !== '' && !/media:/i.test(address);
  const wayIn = hasLink ? `${address}/${first.screen}` : 'Run memdesk to open the dashboard.';
  return `Memdesk: ${what} ${first.count === 1 && !second ? 'is' : 'are'} waiting for you.\n${wayIn}`;
}
