import type { ReactElement, ReactNode } from 'react';
import type { Proposal, ReviewedChange } from '../../../shared/schemas/proposals.ts';
import { formatNumber, plural } from '../../../shared/text/text.ts';
import type { Tone } from '../../ui/controls/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { Notice } from '../../ui/layout/notice.tsx';
import { inWords } from '../../ui/memory/shares.tsx';
import { acknowledge, type DraftView, dismissRefusals } from './draft.ts';

interface OfferProps {
  tone: Tone;
  label: string;
  onPress: () => void;
  children: ReactNode;
}

function Offer({ tone, label, onPress, children }: OfferProps): ReactElement {
  const action = (
    <Button small onClick={onPress}>
      {label}
    </Button>
  );
  return (
    <Notice tone={tone} action={action}>
      {children}
    </Notice>
  );
}

/** As in "changes 2 and 5". */
function byNumber(changes: ReviewedChange[], ids: string[]): string {
  const numbers = changes.flatMap(({ id }, index) => (ids.includes(id) ? formatNumber(index + 1) : []));
  return `${numbers.length === 1 ? 'change' : 'changes'} ${inWords(numbers)}`;
}

/** What has not been saved, and what someone else has. */
export function DraftNotices({ proposal, draft }: { proposal: Proposal; draft: DraftView }): ReactElement {
  const { changes, stalled, refusals, changedElsewhere } = draft;
  const refused = [...new Set(refusals.map(({ changeId }) => changeId))];
  return (
    <>
      {stalled.length > 0 && (
        <Notice tone="warning">
          Not saved yet: {byNumber(changes, stalled)}. Saving goes on once Memdesk answers.
        </Notice>
      )}
      {refused.length > 0 && (
        <Offer
          tone="warning"
          label={refused.length === 1 ? 'Go on without it' : 'Go on without them'}
          onPress={() => dismissRefusals(proposal.id)}
        >
          Your {refused.length === 1 ? 'edit' : 'edits'} to {byNumber(changes, refused)}{' '}
          {refused.length === 1 ? 'was' : 'were'} not saved.
        </Offer>
      )}
      {changedElsewhere && (
        <Offer tone="accent" label="Got it" onPress={() => acknowledge(proposal)}>
          This proposal was changed elsewhere since you opened it. Look it over before you apply it.
        </Offer>
      )}
    </>
  );
}

interface FlagNoticeProps {
  changes: ReviewedChange[];
  newlyFlagged: ReviewedChange[];
  /** The change that Apply stopped at, and how many more flagged ones were still unseen. */
  stop: { id: string; more: number } | null;
  onShow: () => void;
  onOverrule: () => void;
}

export function FlagNotice({ changes, newlyFlagged, stop, onShow, onOverrule }: FlagNoticeProps): ReactNode {
  if (newlyFlagged.length > 0) {
    const ids = newlyFlagged.map(({ id }) => id);
    return (
      <Offer tone="warning" label="Show it" onPress={onShow}>
        A new flag came while you were reading, on {byNumber(changes, ids)}.
      </Offer>
    );
  }
  if (!stop) return null;
  const why = `Not applied yet: look at the flag on ${byNumber(changes, [stop.id])} first.`;
  return stop.more === 0 ? (
    <Notice tone="warning">{why} Then skip it, or apply again.</Notice>
  ) : (
    <Offer tone="warning" label="Apply without looking" onPress={onOverrule}>
      {why} Applying again goes on to {plural(stop.more, 'more flagged change')}.
    </Offer>
  );
}
