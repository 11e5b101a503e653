import { Link } from '@tanstack/react-router';
import { Archive, CheckCheck, Inbox } from 'lucide-react';
import type { ReactElement } from 'react';
import { useCanWrite, useStatus } from '../../api/status.ts';
import { ScrollRegion } from '../../ui/layout/scroll-region.tsx';
import { EmptyState } from '../../ui/layout/states.tsx';
import { ImportOffer } from '../../ui/memory/import-offer.tsx';
import { SinceLastVisit } from './learned/since-last-visit.tsx';

export function EmptyQueue({ decided }: { decided: boolean }): ReactElement {
  const canWrite = useCanWrite();
  const isNew = useStatus(({ counts }) => counts.history + counts.findings === 0);
  if (decided) {
    return (
      <EmptyState icon={Archive} title="Nothing decided yet">
        <p>Proposals that you apply or reject are kept here.</p>
      </EmptyState>
    );
  }
  const connect = (
    <Link to="/settings" search={{ section: 'connect' }}>
      Connect an agent
    </Link>
  );
  if (!isNew) {
    return (
      <ScrollRegion className="detail-body stack" label="Since your last visit">
        <div>
          <div className="detail-title">
            <CheckCheck aria-hidden />
            <h2>Nothing is waiting</h2>
          </div>
          <p className="muted">New proposals appear here as they arrive. {connect}</p>
        </div>
        <ImportOffer />
        <SinceLastVisit />
      </ScrollRegion>
    );
  }
  return (
    <EmptyState icon={Inbox} title="Nothing is waiting">
      <p>When an agent wants to change its memory, its patch waits here for you.</p>
      <ImportOffer />
      <ul className="first-steps card">
        {canWrite && (
          <li>
            <Link to="/setup">Set up step by step</Link>
          </li>
        )}
        <li>{connect}</li>
        {canWrite && <li>Paste a patch, or drop its file on this page</li>}
      </ul>
    </EmptyState>
  );
}
