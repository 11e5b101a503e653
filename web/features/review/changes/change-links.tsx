import type { ReactElement } from 'react';
import { type Change } from '../../../../shared/changes/changes.ts';
import { nameIn } from '../../../../shared/changes/describe.ts';
import { factsOf, peersOf, sidesOf } from '../../../../shared/changes/table.ts';
import type { Names } from '../../../../shared/schemas/rows.ts';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { FactLink, PairLinks, PeerLink, SessionLink } from '../../../ui/memory/links.tsx';

/** Whom and what a change concerns, as links. `about` is the same in plain words. */
export function ChangeLinks({ change, names, about }: { change: Change; names: Names; about: string }): ReactElement {
  if (change.op === 'add_summary') {
    return (
      <SessionLink id={change.session_id} messageId={change.covered_from_message_id}>
        <UserText text={about} />
      </SessionLink>
    );
  }
  const { subject_peer_id, observer_peer_id } = sidesOf(change);
  if (subject_peer_id !== undefined && observer_peer_id !== undefined) {
    const [subject, observer] = [nameIn(names, subject_peer_id), nameIn(names, observer_peer_id)];
    const { stored } = factsOf(change);
    return (
      <>
        <PairLinks pair={{ subject_peer_id, observer_peer_id }} subject={subject} observer={observer} />
        {stored !== undefined && (
          <>
            {' · '}
            <FactLink id={stored}>stored fact</FactLink>
          </>
        )}
      </>
    );
  }
  if (change.op === 'add_peer' || peersOf(change).length === 0) return <UserText text={about} />;
  return (
    <>
      {[...new Set(peersOf(change))].map((id, index) => (
        <span key={id}>
          {index > 0 && ' to '}
          <PeerLink id={id} name={nameIn(names, id)} />
        </span>
      ))}
      {change.op === 'move_alias' && ` · ${about}`}
    </>
  );
}
