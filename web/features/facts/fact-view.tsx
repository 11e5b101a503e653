import { Link } from '@tanstack/react-router';
import { Pencil, Replace } from 'lucide-react';
import type { ReactElement } from 'react';
import type { FactDetail, FactLink as LinkedFact } from '../../../shared/schemas/browse.ts';
import type { Ranking } from '../../../shared/schemas/ranking.ts';
import { shorten } from '../../../shared/text/text.ts';
import { useCanWrite } from '../../api/status.ts';
import { useCommands } from '../../ui/commands.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { LongText } from '../../ui/controls/long-text.tsx';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { ForgetButton } from '../../ui/forget/forget-button.tsx';
import { NamedRow } from '../../ui/layout/named-row.tsx';
import { Notice } from '../../ui/layout/notice.tsx';
import { ScrollRegion } from '../../ui/layout/scroll-region.tsx';
import { DetailHeader } from '../../ui/layout/split-view.tsx';
import { Diff } from '../../ui/memory/diff-view.tsx';
import { FactSource } from '../../ui/memory/fact-source.tsx';
import { FactLink, PairLinks } from '../../ui/memory/links.tsx';
import { DamagedNotice, FactStatusBadge } from '../../ui/memory/row-badges.tsx';
import { inWords, sharesInWords } from '../../ui/memory/shares.tsx';
import { WhyRanked } from '../../ui/memory/why-ranked.tsx';
import { useEditor } from '../../ui/typed.ts';
import { StandingBadges } from '../../ui/validity/period-badges.tsx';
import { holdsNow } from '../../ui/validity/use-ending.ts';
import { FactEditor } from './fact-editor.tsx';
import { FactFlags } from './fact-flags.tsx';
import { PeriodRow, UseRow } from './fact-period.tsx';
import { ReplaceFact } from './replace-fact.tsx';
import { ShareButton } from './share-button.tsx';
import { StatusActions } from './status-actions.tsx';

const QUOTED_LENGTH = 600;
const brief = (text: string): string => shorten(text, QUOTED_LENGTH);

export interface FactViewProps {
  fact: FactDetail;
  /** Set when a search found it. */
  ranking: Ranking | undefined;
  /** False while the promote, end and retract keys belong to a selection. */
  hasKeys: boolean;
  onBack: () => void;
}

export function FactView({ fact, ranking, hasKeys, onBack }: FactViewProps): ReactElement {
  const canWrite = useCanWrite();
  const editor = useEditor(`fact ${fact.id}`);
  const replacing = useEditor(`replacement ${fact.id}`);
  // One that has not started would end before its start. It is edited or retracted instead.
  const canReplace = fact.status === 'active' && fact.phase !== 'upcoming' && !editor.isOpen;
  useCommands({ edit: editor.open, replaceFact: canReplace && replacing.open });

  return (
    <section className="fact" aria-label="Fact">
      <DetailHeader
        title={`Fact about ${fact.subject_name}`}
        badges={holdsNow(fact) ? <FactStatusBadge status="active" /> : <StandingBadges fact={fact} />}
        onBack={onBack}
      >
        <p className="muted">
          Updated <RelativeTime timestamp={fact.updated_at} />
          <UserText
            text={` · ${fact.status === 'superseded' ? 'superseded · ' : ''}source ${fact.source} · confidence ${fact.confidence} · ${fact.id}`}
          />
        </p>
      </DetailHeader>
      <ScrollRegion className="detail-body stack" label="The fact and where it came from">
        <FactFlags flags={fact.flags} />
        <div className="card">
          <div className="card-header row">
            <span className="muted soft-links">
              <PairLinks pair={fact} subject={fact.subject_name} observer={fact.observer_name} />
            </span>
            <Badge>
              <UserText text={fact.kind} />
            </Badge>
            {canWrite && !editor.isOpen && (
              <div className="row push">
                {canReplace && (
                  <Button small variant="quiet" icon={Replace} hint="replaceFact" onClick={replacing.open}>
                    Replace…
                  </Button>
                )}
                <Button small variant="quiet" icon={Pencil} hint="edit" onClick={editor.open}>
                  Edit
                </Button>
              </div>
            )}
          </div>
          {editor.isOpen ? (
            <FactEditor fact={fact} editor={editor} />
          ) : (
            <div className="fact-text">
              <LongText text={fact.content} />
            </div>
          )}
          <dl className="named-rows">
            <PeriodRow fact={fact} />
            {fact.replaces && <Related name="Replaces" fact={fact.replaces} />}
            {fact.replaced_by && <Related name="Replaced by" fact={fact.replaced_by} />}
            <UseRow fact={fact} />
            <NamedRow name="Readers">
              <div className="fact-with-action">
                <div>
                  <UserText text={`${fact.shares.length === 0 ? 'Only ' : ''}${inWords(fact.readers)}`} />
                  {fact.shares.length > 0 && (
                    <p className="muted">
                      <UserText text={`Shared with ${sharesInWords(fact.shares)}`} />
                    </p>
                  )}
                  {!holdsNow(fact) && (
                    <p className="muted">
                      No agent is told it while it {fact.status === 'active' ? 'does not hold' : 'is not active'}.
                    </p>
                  )}
                </div>
                {canWrite && <ShareButton small facts={[fact]} />}
              </div>
            </NamedRow>
            <FactSource fact={fact} />
            {fact.earlier_wordings.length > 0 && (
              <NamedRow name="Once worded">
                {fact.earlier_wordings.map((wording, index) => (
                  <p key={index}>
                    <UserText text={brief(wording)} />
                  </p>
                ))}
              </NamedRow>
            )}
            {ranking && (
              <NamedRow name="Found by">
                <WhyRanked ranking={ranking} />
              </NamedRow>
            )}
          </dl>
        </div>
        {fact.damaged && <DamagedNotice damage={fact.damaged} />}
        {fact.pending_proposal_ids.map((id) => (
          <Notice key={id} tone="accent">
            A waiting proposal would change this fact.{' '}
            <Link to="/review/{-$id}" params={{ id }}>
              Review {id}
            </Link>
          </Notice>
        ))}
        {fact.events.length > 0 && <h3>History</h3>}
        {fact.events.map((event, index) => (
          <FactEvent key={index} {...event} />
        ))}
      </ScrollRegion>
      <div className="detail-actions fact-actions row">
        <Link to="/context" search={{ peer: fact.subject_peer_id, observer: fact.observer_peer_id, about: fact.id }}>
          Is it in the context?
        </Link>
        {canWrite && (
          <StatusActions facts={[fact]} hasKeys={hasKeys}>
            {hasKeys && <ForgetButton target={{ fact: fact.id }} />}
          </StatusActions>
        )}
      </div>
      {replacing.isOpen && <ReplaceFact fact={fact} editor={replacing} />}
    </section>
  );
}

function Related({ name, fact }: { name: string; fact: LinkedFact }): ReactElement {
  return (
    <NamedRow name={name}>
      <FactLink id={fact.id}>
        <UserText text={brief(fact.content)} />
      </FactLink>{' '}
      {fact.status !== 'active' && <FactStatusBadge status={fact.status} />}
    </NamedRow>
  );
}

function FactEvent({ entry, diff }: FactDetail['events'][number]): ReactElement {
  return (
    <div className="card">
      <div className="card-header row">
        <h4 className="soft-links">
          <Link to="/history/{-$id}" params={{ id: entry.id }}>
            <UserText text={diff.label} />
          </Link>
        </h4>
        {entry.kind === 'undo' && <Badge tone="warning">Undo</Badge>}
        {entry.undone_by !== null && <Badge>Undone</Badge>}
        <span className="muted push">
          <UserText text={entry.actor_name} /> · <RelativeTime timestamp={entry.created_at} />
        </span>
      </div>
      <Diff before={diff.before.map(brief)} after={diff.after.map(brief)} />
    </div>
  );
}
