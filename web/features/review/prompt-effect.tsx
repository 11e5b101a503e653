import { Equal, Hourglass, Lock } from 'lucide-react';
import { type ReactElement, useMemo } from 'react';
import { isNewFact } from '../../../shared/changes/changes.ts';
import { nameIn } from '../../../shared/changes/describe.ts';
import type { ContextEffect, Proposal } from '../../../shared/schemas/proposals.ts';
import { samePair } from '../../../shared/schemas/rows.ts';
import { foldCase, plural } from '../../../shared/text/text.ts';
import { refreshAll } from '../../api/queries.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Bullets, Notice } from '../../ui/layout/notice.tsx';
import { ScrollRegion } from '../../ui/layout/scroll-region.tsx';
import { EmptyState } from '../../ui/layout/states.tsx';
import { Diff, DiffStat } from '../../ui/memory/diff-view.tsx';
import { PeerLink } from '../../ui/memory/links.tsx';
import { diffRows } from '../../ui/memory/text-diff.ts';

const LISTED_FACTS = 10;

export function EffectStat({ context }: { context: ContextEffect[] }): ReactElement {
  const rows = useMemo(
    () => context.flatMap(({ before, after }) => diffRows(before.split('\n'), after.split('\n'))),
    [context],
  );
  return <DiffStat rows={rows} />;
}

/** The context of each pair before and after the accepted changes. */
export function PromptEffect({ proposal }: { proposal: Proposal }): ReactElement {
  const { context, context_note, context_unavailable, names, stale, status } = proposal;
  if (context_unavailable === 'read_only') {
    return (
      <EmptyState icon={Lock} title="No preview in read-only mode">
        <p>A preview applies the proposal and rolls it back, which needs a store that can be written.</p>
      </EmptyState>
    );
  }
  if (context_unavailable === 'busy') {
    return (
      <EmptyState icon={Hourglass} title="The store is busy">
        <p>Another process is writing to it, and a preview never makes that process wait.</p>
        <Button onClick={() => void refreshAll()}>Try again</Button>
      </EmptyState>
    );
  }
  if (!context?.length) {
    return (
      <EmptyState icon={Equal} title="No effect to show">
        <p>
          {status !== 'pending'
            ? 'This proposal did not change a card or fact that a prompt always carries.'
            : stale
              ? 'Rebase the proposal to see its effect.'
              : 'The accepted changes touch no card or fact that a prompt always carries.'}
        </p>
        {context_note && <p>{context_note}</p>}
      </EmptyState>
    );
  }
  return (
    <ScrollRegion className="detail-body stack" label="Context before and after">
      {stale && <Notice tone="warning">This leaves out the changes that conflict. Rebase to see them here.</Notice>}
      {context_note && <Notice>{context_note}</Notice>}
      {context.map((effect) => (
        <section key={`${effect.subject_peer_id} ${effect.observer_peer_id}`} className="stack">
          <AbsentFacts proposal={proposal} effect={effect} />
          <div className="prompt card">
            <div className="card-header row">
              <h3 className="soft-links">
                What <PeerLink id={effect.observer_peer_id} name={nameIn(names, effect.observer_peer_id)} /> is told
                about <PeerLink id={effect.subject_peer_id} name={nameIn(names, effect.subject_peer_id)} />
              </h3>
              {effect.before === effect.after && <span className="muted">No change</span>}
            </div>
            <Diff before={effect.before.split('\n')} after={effect.after.split('\n')} />
          </div>
        </section>
      ))}
    </ScrollRegion>
  );
}

// The context escapes and respaces a fact's text, so only its letters and digits are compared.
function lettersOf(text: string): string {
  return foldCase(text).replace(/&\w+;|[^\p{L}\p{N}]/gu, '');
}

function AbsentFacts({ proposal, effect }: { proposal: Proposal; effect: ContextEffect }): ReactElement {
  const prompt = lettersOf(effect.after);
  const absent = proposal.changes
    .filter((change) => isNewFact(change) || change.op === 'set_fact_status')
    .filter((change) => change.decision === 'accept' && !change.conflict && samePair(change, effect))
    .filter((change) => !prompt.includes(lettersOf(change.content)));

  const notice = (status: 'active' | 'candidate', why: string): ReactElement | false => {
    const facts = absent.filter((change) => change.status === status).map((change) => change.content);
    const more = facts.length > LISTED_FACTS ? [`and ${facts.length - LISTED_FACTS} more`] : [];
    return (
      facts.length > 0 && (
        <Notice tone="accent">
          <strong>{plural(facts.length, 'accepted fact is', 'accepted facts are')} not in this text.</strong> {why}
          <Bullets lines={[...facts.slice(0, LISTED_FACTS), ...more]} />
        </Notice>
      )
    );
  };
  return (
    <>
      {notice('active', 'The prompt has only what holds today and fits its budget. The others are found by search.')}
      {notice('candidate', 'A candidate stays out of the prompt until it is promoted.')}
    </>
  );
}
