import type { ReactElement } from 'react';
import { REMINDER_HOURS, type Reminder } from '../../../../shared/routes/remote.ts';
import { useCanWrite } from '../../../api/status.ts';
import { Badge } from '../../../ui/controls/badge.tsx';
import { RelativeTime } from '../../../ui/controls/relative-time.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { Notice } from '../../../ui/layout/notice.tsx';
import { Panel } from '../../../ui/layout/panel.tsx';
import { Switch } from '../switch.tsx';

const OUTCOMES = { sending: 'One was handed to Hermes', sent: 'The last one was sent', failed: 'The last one failed' };

interface ReminderProps {
  reminder: Reminder;
  hasLink: boolean;
}

export function ReminderSection({ isOn, ...props }: ReminderProps & { isOn: boolean }): ReactElement {
  const { obstacle, last } = props.reminder;
  const isFailing = isOn && (obstacle !== null || last?.outcome === 'failed');
  return (
    <Panel title="Daily reminder" aside={isFailing && <Badge tone="danger">Not arriving</Badge>}>
      <p className="panel-row muted">
        Hermes tells you how much is waiting, between {REMINDER_HOURS.from}:00 and {REMINDER_HOURS.until}:00 in the
        store's time zone. The message holds counts and a link, and no memory or token. You cannot approve from the
        chat.
      </p>
      <Switch setting="reminder.enabled" name="The reminder" isOn={isOn} />
      {isOn && <Standing {...props} />}
    </Panel>
  );
}

function Standing({ reminder: { to, obstacle, last, trial_command }, hasLink }: ReminderProps): ReactElement {
  const canWrite = useCanWrite();
  return (
    <div className="panel-row stack">
      {obstacle && (
        <Notice tone="warning">
          <UserText text={obstacle} />
        </Notice>
      )}
      {to && (
        <p>
          It goes to{' '}
          <code>
            <UserText text={to} />
          </code>
          , the private chat where you last wrote.{' '}
          {last ? (
            <>
              {OUTCOMES[last.outcome]} <RelativeTime timestamp={last.at} />.
            </>
          ) : (
            'None has been sent yet.'
          )}
        </p>
      )}
      {last?.failure && trial_command && (
        <Notice tone="danger">
          <div className="stack">
            <UserText text={last.failure} />
            <p>The next try is a day after that one. To check it now, run this where Hermes runs:</p>
            <code>
              <UserText text={trial_command} />
            </code>
          </div>
        </Notice>
      )}
      {!hasLink && <p className="muted">It has no link until Memdesk has your proxy's address.</p>}
      {!canWrite && <p className="muted">A read-only dashboard sends none itself.</p>}
    </div>
  );
}
