import { Pin, PinOff } from 'lucide-react';
import type { ReactElement } from 'react';
import type { FactDetail } from '../../../shared/schemas/browse.ts';
import { isLive } from '../../../shared/schemas/rows.ts';
import { plural } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { useCanWrite } from '../../api/status.ts';
import { useCommands } from '../../ui/commands.ts';
import { Button } from '../../ui/controls/button.tsx';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { NamedRow } from '../../ui/layout/named-row.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { useEdit } from '../../ui/memory/use-edit.ts';
import { useSeenWording } from '../../ui/use-seen.ts';
import { dateLabel, useZone } from '../../ui/validity/dates.ts';

const TENSES = { holds: 'Holds', ended: 'Held', upcoming: 'Will hold' };

export function PeriodRow({ fact }: { fact: FactDetail }): ReactElement {
  const { status, phase, stated, valid_until, first_day } = fact;
  const zone = useZone();
  const start = stated.valid_from ?? first_day;
  return (
    <NamedRow name={status === 'retracted' || status === 'candidate' ? 'Dates' : TENSES[phase]}>
      From {start ? dateLabel(start, zone) : 'some time'}
      {valid_until ? ` until ${dateLabel(valid_until, zone)}` : ', with no end'}
      {!stated.valid_from && <span className="muted"> · no start was given</span>}
    </NamedRow>
  );
}

/** How often an agent has had the fact, and the pin that makes it always. */
export function UseRow({ fact }: { fact: FactDetail }): ReactElement {
  const { id, pinned, use_count, last_used_at } = fact;
  const seenWording = useSeenWording([fact]);
  const pinning = useEdit(
    (pin: boolean) => call('editFact', { params: { id }, body: { pinned: pin, base: seenWording(fact) } }),
    (pin) => (pin ? 'Pinned the fact' : 'Unpinned the fact'),
  );
  const canToggle = useCanWrite() && (pinned || (isLive(fact.status) && fact.phase !== 'ended'));
  function toggle(): void {
    if (!pinning.isPending) pinning.mutate(!pinned);
  }
  useCommands({ pin: canToggle && toggle });

  return (
    <NamedRow name="Use">
      <div className="fact-with-action">
        <div>
          {use_count === 0 ? 'Never told or found' : `Told or found ${plural(use_count, 'time')}`}
          {last_used_at && (
            <>
              , last <RelativeTime timestamp={last_used_at} />
            </>
          )}
          {pinned && <p className="muted">Pinned: always in the prompt while it holds.</p>}
        </div>
        {canToggle && (
          <Button small icon={pinned ? PinOff : Pin} hint="pin" onClick={toggle}>
            {pinned ? 'Unpin' : 'Pin'}
          </Button>
        )}
      </div>
      {pinning.error && <Failure error={pinning.error} />}
    </NamedRow>
  );
}
