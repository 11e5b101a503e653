import { type ReactElement, useState } from 'react';
import type { Comparison, Profile } from '../../../shared/schemas/questions.ts';
import { formatNumber, plural, shorten } from '../../../shared/text/text.ts';
import { usePeerName } from '../../api/peer-names.ts';
import { Button } from '../controls/button.tsx';
import { UserText } from '../controls/user-text.tsx';
import { Notice } from '../layout/notice.tsx';
import { Panel } from '../layout/panel.tsx';
import { Diff } from '../memory/diff-view.tsx';
import './join-preview.css';

const FIRST_LINES = 5;
const LINE_CHARACTERS = 400;

interface JoinProps {
  comparison: Comparison;
  other: Profile;
}

/** What the account's prompts gain once it counts as the other peer. */
export function NewlyTold({ comparison: { peer, newly_told }, other }: JoinProps): ReactElement {
  const peerName = usePeerName();
  const otherName = peerName(other.peer.id, other.peer.display_name);
  const told = newly_told.filter(({ lines }) => lines.length > 0);
  return (
    <Panel title="What this account would newly be told">
      {other.peer.owner && (
        <div className="panel-row">
          <Notice tone="warning">
            <strong>
              <UserText text={`${otherName} is an owner.`} />
            </strong>{' '}
            <UserText
              text={`Whoever writes as ${peerName(peer.peer.id, peer.peer.display_name)} could then be told what your agents know about anyone.`}
            />
          </Notice>
        </div>
      )}
      {told.length === 0 && (
        <p className="panel-row muted">
          <UserText text={`No card line or fact about ${otherName} would be new to it.`} />
        </p>
      )}
      {told.map(({ observer_peer_id, observer_name, lines }) => (
        <ToldLines key={observer_peer_id} observer={observer_name} lines={lines} />
      ))}
    </Panel>
  );
}

function ToldLines({ observer, lines }: { observer: string; lines: string[] }): ReactElement {
  const [all, setAll] = useState(false);
  const shown = all ? lines : lines.slice(0, FIRST_LINES);
  return (
    <div className="told">
      <div className="told-by row panel-note">
        <UserText text={`By ${observer} · ${plural(lines.length, 'line')}`} />
        {lines.length > FIRST_LINES && (
          <Button className="push" small variant="quiet" aria-expanded={all} onClick={() => setAll(!all)}>
            {all ? 'Show fewer' : 'Show all'}
          </Button>
        )}
      </div>
      <Diff before={[]} after={shown.map((line) => shorten(line, LINE_CHARACTERS))} />
    </div>
  );
}

export function MergePreview({ comparison: { peer, merge }, other }: JoinProps): ReactElement | null {
  const peerName = usePeerName();
  const otherName = peerName(other.peer.id, other.peer.display_name);
  if (!merge) return null;
  const counts = {
    Aliases: merge.aliases.length,
    Messages: merge.messages,
    Sessions: merge.sessions,
    Facts: merge.facts,
    'Card lines': merge.card_lines,
  };
  const folded = merge.duplicate_facts > 0 ? `, with ${plural(merge.duplicate_facts, 'duplicate fact')} folded` : '';
  const renamed = merge.new_name ? ` ${otherName} takes the name ${merge.new_name}.` : '';
  return (
    <Panel title="What a merge moves">
      <dl className="merge-counts panel-row">
        {Object.entries(counts).map(([name, count]) => (
          <div key={name}>
            <dt className="panel-note">{name}</dt>
            <dd>{formatNumber(count)}</dd>
          </div>
        ))}
      </dl>
      {peer.peer.owner && !other.peer.owner && (
        <div className="panel-row">
          <Notice tone="warning">
            <UserText text={`${otherName} would become an owner, whom agents may tell about anyone.`} />
          </Notice>
        </div>
      )}
      <p className="panel-row muted">
        <UserText
          text={`All of it goes to ${otherName}${folded}, and ${peer.peer.id} stops being a separate peer.${renamed} You can undo a merge at any time.`}
        />
      </p>
    </Panel>
  );
}
