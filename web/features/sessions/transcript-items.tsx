import { useQuery } from '@tanstack/react-query';
import { Eraser, Lightbulb } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ListedMessage, ListedSummary, SessionDetail } from '../../../shared/schemas/browse.ts';
import { shorten } from '../../../shared/text/text.ts';
import { routeQuery } from '../../api/queries.ts';
import { useCanWrite } from '../../api/status.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { LongText, SHOWN_LENGTH } from '../../ui/controls/long-text.tsx';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { FactLink, PeerLink } from '../../ui/memory/links.tsx';
import { DamagedNotice, FactStatusBadge } from '../../ui/memory/row-badges.tsx';
import { MessageLink } from './message-link.tsx';

const FACT_LENGTH = 200;

interface MessageViewProps {
  message: ListedMessage;
  current: boolean;
  onForget: () => void;
}

export function MessageView({ message, current, onForget }: MessageViewProps): ReactElement {
  const canWrite = useCanWrite();
  const { id, role, facts, damaged } = message;
  return (
    <article className="message" aria-label={`Message ${id}`} aria-current={current || undefined} data-role={role}>
      <div className="message-header row">
        <strong>
          <PeerLink id={message.peer_id} name={message.speaker} />
        </strong>
        {role !== 'user' && (
          <Badge>
            <UserText text={role} />
          </Badge>
        )}
        <span className="message-time push">
          <RelativeTime timestamp={message.created_at} /> · <MessageLink id={id}>#{id}</MessageLink>
        </span>
        {canWrite && (
          <IconButton className="message-forget" label={`Forget message ${id}…`} icon={Eraser} onClick={onForget} />
        )}
      </div>
      <div className="message-text">
        {message.shortened ? <ShortenedText message={message} /> : <LongText text={message.content} />}
      </div>
      {damaged && <DamagedNotice damage={damaged} />}
      {facts.length > 0 && (
        <ul className="message-facts" aria-label="Facts drawn from this message">
          {facts.map((fact) => (
            <li key={fact.id}>
              <Lightbulb aria-hidden />
              <FactLink id={fact.id}>
                <UserText text={shorten(fact.content, FACT_LENGTH)} />
              </FactLink>
              {fact.status !== 'active' && <FactStatusBadge status={fact.status} />}
            </li>
          ))}
        </ul>
      )}
    </article>
  );
}

function ShortenedText({ message }: { message: ListedMessage }): ReactElement {
  const [asked, setAsked] = useState(false);
  const whole = useQuery({ ...routeQuery('message', { params: { id: String(message.id) } }), enabled: asked });
  if (asked && whole.data) return <LongText text={whole.data.content} open />;
  return (
    <div className="long-text">
      <UserText text={shorten(message.content, SHOWN_LENGTH)} />
      <Button small onClick={() => setAsked(true)}>
        Show the whole message
      </Button>
      {whole.error && <Failure error={whole.error} />}
    </div>
  );
}

export function SummaryView({ summary, session }: { summary: ListedSummary; session: SessionDetail }): ReactElement {
  const { covered_from_message_id: from, covered_to_message_id: to, observer_peer_id, model } = summary;
  const author = session.reflection.find((mark) => mark.observer_peer_id === observer_peer_id)?.observer_name;
  return (
    <article className="summary card" aria-label="Summary">
      <div className="card-header row">
        <h3>Summary</h3>
        <span className="muted soft-links">
          {from !== null && (
            <>
              from <MessageLink id={from}>#{from}</MessageLink>{' '}
            </>
          )}
          {to !== null && `to #${to} `}
          {observer_peer_id !== null && (
            <>
              by <PeerLink id={observer_peer_id} name={author ?? observer_peer_id} />
            </>
          )}
        </span>
        {summary.shortened && <Badge>Shortened</Badge>}
        <span className="message-time push">
          {model && <UserText text={`${model} · `} />}
          <RelativeTime timestamp={summary.created_at} />
        </span>
      </div>
      <div className="message-text">
        <LongText text={summary.content} />
      </div>
    </article>
  );
}
