import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import type { FactDetail } from '../../../shared/schemas/browse.ts';
import type { HistorySummary } from '../../../shared/schemas/history.ts';
import { plural } from '../../../shared/text/text.ts';
import { RelativeTime } from '../controls/relative-time.tsx';
import { UserText } from '../controls/user-text.tsx';
import { NamedRow } from '../layout/named-row.tsx';
import { describeProvenance } from './describe-provenance.ts';
import { EvidenceView } from './evidence.tsx';

/** Where a fact came from, as named rows: who proposed it, who approved it, and the messages that it cites. */
export function FactSource({ fact }: { fact: FactDetail }): ReactElement {
  const { origin, approval, evidence } = fact;
  const provenance = fact.provenance && describeProvenance(fact.provenance);
  const unshown = new Set(fact.evidence_message_ids).size - evidence.length;
  return (
    <>
      <NamedRow name={origin?.proposal_id ? 'Proposed by' : 'Added by'}>
        {origin ? (
          <Act who={origin.author_name ?? origin.actor_name} entry={origin} />
        ) : (
          <>
            Another program{' '}
            <span className="muted">
              · <RelativeTime timestamp={fact.created_at} />
            </span>
          </>
        )}
      </NamedRow>
      {provenance && (
        <NamedRow name="Taken from">
          <UserText text={provenance} />
        </NamedRow>
      )}
      <NamedRow name="Approved by">
        {approval ? (
          <Act who={approval.kind === 'policy' ? 'Policy, without review' : approval.actor_name} entry={approval} />
        ) : (
          <span className="muted">{fact.status === 'candidate' ? 'Nobody yet' : 'Nobody in Memdesk'}</span>
        )}
      </NamedRow>
      <NamedRow name="Evidence">
        {evidence.length > 0 ? (
          <EvidenceView evidence={evidence} />
        ) : (
          <span className="muted">{fact.damaged ? 'None that can be read' : 'It cites no message'}</span>
        )}
        {unshown > 0 && <p className="muted">And {plural(unshown, 'more message')}.</p>}
      </NamedRow>
    </>
  );
}

function Act({ who, entry }: { who: string; entry: HistorySummary }): ReactElement {
  return (
    <>
      <UserText text={who} />{' '}
      <span className="muted">
        · <RelativeTime timestamp={entry.created_at} /> ·{' '}
        {entry.proposal_id !== null && (
          <>
            <Link to="/review/{-$id}" params={{ id: entry.proposal_id }} search={{ status: 'decided' }}>
              proposal {entry.proposal_id}
            </Link>
            {' · '}
          </>
        )}
        <Link to="/history/{-$id}" params={{ id: entry.id }}>
          entry {entry.id}
        </Link>
      </span>
    </>
  );
}
