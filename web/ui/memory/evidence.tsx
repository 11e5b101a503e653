import type { ReactElement, ReactNode } from 'react';
import type { Evidence, Excerpt } from '../../../shared/schemas/proposals.ts';
import { RelativeTime } from '../controls/relative-time.tsx';
import { revealed, UserText } from '../controls/user-text.tsx';
import { PeerLink, SessionLink } from './links.tsx';
import './evidence.css';

/** Cited messages between their neighbours, with `quote` highlighted. Consecutive ones read as one conversation. */
export function EvidenceView({ evidence, quote }: { evidence: Evidence[]; quote?: string | undefined }): ReactElement {
  const cited = new Set(evidence.map((item) => item.message_id));
  const around = evidence.flatMap(({ previous, message, next }) => [previous, message, next]);
  const excerpts = new Map(around.filter((excerpt) => excerpt !== null).map((excerpt) => [excerpt.id, excerpt]));
  // A cited message may also be another's neighbour, and a neighbour's text is cut shorter.
  for (const { message } of evidence) if (message) excerpts.set(message.id, message);

  return (
    <div className="evidence">
      {[...excerpts.values()].map((excerpt) => (
        <ExcerptView key={excerpt.id} excerpt={excerpt} cited={cited.has(excerpt.id)} quote={quote} />
      ))}
      {evidence
        .filter(({ message }) => message === null)
        .map(({ message_id }) => (
          <p key={message_id} className="muted">
            Message {message_id} is no longer in the store.
          </p>
        ))}
    </div>
  );
}

function ExcerptView({ excerpt, cited, quote }: { excerpt: Excerpt; cited: boolean; quote?: string }): ReactElement {
  return (
    <div className="excerpt" data-cited={cited}>
      {cited && (
        <span className="excerpt-date">
          <SessionLink id={excerpt.session_id} messageId={excerpt.id}>
            <span className="visually-hidden">Cited message of </span>
            <RelativeTime timestamp={excerpt.created_at} asDate />
          </SessionLink>
        </span>
      )}
      <strong className="soft-links">
        {cited ? <PeerLink id={excerpt.peer_id} name={excerpt.speaker} /> : <UserText text={excerpt.speaker} />}
      </strong>{' '}
      <span className="user-text" dir="auto">
        {highlighted(excerpt.content, cited ? quote : undefined)}
      </span>
      {excerpt.shortened && cited && <span className="muted"> (shortened)</span>}
    </div>
  );
}

function highlighted(text: string, quote: string | undefined): ReactNode {
  const words = quote?.match(/\S+/g)?.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const match = words && new RegExp(words.join('\\s+'), 'iu').exec(text);
  if (!match) return revealed(text);
  return (
    <>
      {revealed(text.slice(0, match.index))}
      <mark>{revealed(match[0])}</mark>
      {revealed(text.slice(match.index + match[0].length))}
    </>
  );
}
