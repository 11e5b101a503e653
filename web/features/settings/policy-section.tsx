import type { ReactElement } from 'react';
import type { Settings } from '../../../shared/schemas/settings.ts';
import { useStatus } from '../../api/status.ts';
import { ChoiceSection } from './choice-section.tsx';

type Policy = Settings['review.policy'];

const POLICIES: { id: Policy; name: string; detail: string }[] = [
  { id: 'strict', name: 'Strict', detail: 'Every write waits for you.' },
  {
    id: 'balanced',
    name: 'Balanced',
    detail:
      "The default. An agent's conclusions, new candidates, summaries and the removal of exact duplicates apply at once. You review whatever is flagged, and every promotion, retraction, card, alias, merge and widening of who is told.",
  },
  {
    id: 'auto',
    name: 'Auto',
    detail: 'Every valid write applies at once, unless it looks like a secret or imitates a prompt.',
  },
];

export function PolicySection({ policy }: { policy: Policy }): ReactElement {
  const isOverruled = useStatus(({ hermes }) => hermes.write_approval);
  return (
    <ChoiceSection
      title="Review policy"
      setting="review.policy"
      value={policy}
      options={POLICIES}
      describe={(value) => `The review policy is now ${value}`}
    >
      Which of an agent's writes wait in Review. Those that apply at once are listed in History, and can be undone.
      {isOverruled && (
        <strong>
          {' '}
          A Hermes profile has <code>memory.write_approval</code> on, so all of its agent's writes wait.
        </strong>
      )}
    </ChoiceSection>
  );
}
