import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import { FINDING_NAMES, type FindingKind } from '../../../shared/findings/kinds.ts';
import type { Finding } from '../../../shared/findings/schemas.ts';
import { capitalised, plural } from '../../../shared/text/text.ts';
import { usePeerName } from '../../api/peer-names.ts';
import { Badge, type Tone } from '../controls/badge.tsx';
import { UserText } from '../controls/user-text.tsx';
import { ListRowText } from '../layout/split-view.tsx';

const TONES: Partial<Record<FindingKind, Tone>> = {
  secret: 'danger',
  conflict: 'warning',
  card: 'warning',
  unsupported: 'warning',
};

export function kindName(kind: FindingKind): string {
  return capitalised(FINDING_NAMES[kind][0]);
}

export function FindingRow({ finding }: { finding: Finding }): ReactElement {
  const peerName = usePeerName();
  const { id, kind, excerpt, fact_ids, proposal_id } = finding;
  const subject = peerName(finding.subject_peer_id, finding.subject_name);
  return (
    <Link
      className="list-row"
      to="/health/{-$id}"
      params={{ id }}
      search={true}
      activeOptions={{ includeSearch: false }}
    >
      <ListRowText title={kind === 'unused' ? `Unused facts about ${subject}` : excerpt} aside={null}>
        <Badge tone={TONES[kind]}>{kindName(kind)}</Badge>
        <UserText
          text={fact_ids.length > 2 && kind !== 'unused' ? `${subject} · ${plural(fact_ids.length, 'fact')}` : subject}
        />
        {proposal_id && <Badge tone="accent">In Review</Badge>}
      </ListRowText>
    </Link>
  );
}
