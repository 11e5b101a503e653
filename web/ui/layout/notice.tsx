import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import { type Conflict } from '../../../shared/schemas/errors.ts';
import type { Tone } from '../controls/badge.tsx';
import { Advice } from '../controls/store-command.tsx';
import { UserText } from '../controls/user-text.tsx';
import './notice.css';

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface NoticeProps {
  tone?: Tone;
  action?: ReactNode;
  children: ReactNode;
}

/** A message in the flow of the page. One with the danger tone is announced. */
export function Notice({ tone = 'neutral', action, children }: NoticeProps): ReactElement {
  const Icon = ICONS[tone];
  return (
    <div className="notice" data-tone={tone} role={tone === 'danger' ? 'alert' : undefined}>
      <Icon aria-hidden />
      <div className="notice-text">{children}</div>
      {action}
    </div>
  );
}

/** A failed request, shown where it happened, with each error and conflict that the server named. */
export function Failure({ error, action }: { error: unknown; action?: ReactNode }): ReactElement {
  const { errors = [], conflicts = [], undecodable } = (error instanceof MemdeskError && error.details) || {};
  // The server's advice names a flag, and the page has a list in its place.
  const message = undecodable
    ? `${undecodable.cause} Choose its encoding, or save it again as UTF-8.`
    : messageOf(error);
  const unsaid = errors.filter((text) => !message.includes(text));
  return (
    <Notice tone="danger" action={action}>
      <Advice text={message} />
      {unsaid.length > 0 && <Bullets lines={unsaid} />}
      {conflicts.map((conflict, index) => (
        <ConflictView key={index} conflict={conflict} />
      ))}
    </Notice>
  );
}

/** A warning for each line. */
export function Cautions({ lines }: { lines: string[] }): ReactElement[] {
  return lines.map((line) => (
    <Notice key={line} tone="warning">
      <Advice text={line} />
    </Notice>
  ));
}

export function Bullets({ lines }: { lines: string[] }): ReactElement {
  return (
    <ul className="bullets">
      {lines.map((line, index) => (
        <li key={index}>
          <Advice text={line} />
        </li>
      ))}
    </ul>
  );
}

export function ConflictView({ conflict }: { conflict: Conflict }): ReactElement {
  return (
    <div className="conflict">
      <strong>
        <UserText text={conflict.message} />
      </strong>
      {conflict.was.length + conflict.now.length > 0 && (
        <dl>
          <ConflictSide name="Was" lines={conflict.was} other={conflict.now} />
          <ConflictSide name="Now" lines={conflict.now} other={conflict.was} />
          {conflict.by_line && (
            <ConflictSide name="Undone line by line" lines={conflict.by_line} other={conflict.now} />
          )}
        </dl>
      )}
    </div>
  );
}

function ConflictSide({ name, lines, other }: { name: string; lines: string[]; other: string[] }): ReactElement {
  return (
    <div>
      <dt>{name}</dt>
      {lines.length === 0 && <dd className="muted">Nothing</dd>}
      {lines.map((line, index) => (
        <dd key={index} className={other.includes(line) ? 'muted' : 'conflict-moved'}>
          <UserText text={line} />
        </dd>
      ))}
    </div>
  );
}
