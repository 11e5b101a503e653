import { useQuery } from '@tanstack/react-query';
import { Fragment, type ReactElement, useState } from 'react';
import type { Evidence, Excerpt, Mark } from '../../../shared/schemas/proposals.ts';
import { usePeerName } from '../../api/peer-names.ts';
import { routeQuery } from '../../api/queries.ts';
import { Button } from '../controls/button.tsx';
import { RelativeTime } from '../controls/relative-time.tsx';
import { UserText } from '../controls/user-text.tsx';
import { AtIssue } from './at-issue.tsx';
import { PeerLink, SessionLink } from './links.tsx';
import { passagesAround, piecesOf, type Range } from './marked-ranges.ts';
import './evidence.css';

interface EvidenceProps {
  evidence: Evidence[];
  /** The words that the author relies on. */
  quote?: string | undefined;
  /** The words that flags are about. */
  marks?: Mark[];
}

/** Cited messages between their neighbours. Consecutive ones read as one conversation. */
export function EvidenceView({ evidence, quote, marks = [] }: EvidenceProps): ReactElement {
  const cited = new Set(evidence.map((item) => item.message_id));
  const around = evidence.flatMap(({ previous, message, next }) => [previous, message, next]);
  const excerpts = new Map(around.filter((excerpt) => excerpt !== null).map((excerpt) => [excerpt.id, excerpt]));
  // A cited message may also be another's neighbour, and a neighbour's text is cut shorter.
  for (const { message } of evidence) if (message) excerpts.set(message.id, message);

  return (
    <div className="evidence">
      {[...excerpts.values()].map((excerpt) => (
        <ExcerptView
          key={excerpt.id}
          excerpt={excerpt}
          cited={cited.has(excerpt.id)}
          quote={quote}
          marks={marks.filter(({ message_id }) => message_id === excerpt.id)}
        />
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

interface ExcerptProps {
  excerpt: Excerpt;
  quote: string | undefined;
  marks: Range[];
}

function ExcerptView({ excerpt, cited, quote, marks }: ExcerptProps & { cited: boolean }): ReactElement {
  const peerName = usePeerName();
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
        {cited ? (
          <PeerLink id={excerpt.peer_id} name={excerpt.speaker} />
        ) : (
          <UserText text={peerName(excerpt.peer_id, excerpt.speaker)} />
        )}
      </strong>{' '}
      {cited ? <CitedText excerpt={excerpt} quote={quote} marks={marks} /> : <UserText text={excerpt.content} />}
    </div>
  );
}

/** A long message is cut down to the passages that flags are about, even if they lie beyond its excerpt. */
function CitedText({ excerpt, quote, marks }: ExcerptProps): ReactElement {
  const [showsAll, setShowsAll] = useState(false);
  const isBeyond = excerpt.shortened && marks.some(({ end }) => end >= excerpt.content.length);
  const whole = useQuery({ ...routeQuery('message', { params: { id: String(excerpt.id) } }), enabled: isBeyond });
  const text = (isBeyond && whole.data?.content) || excerpt.content;
  const isShortened = excerpt.shortened && text === excerpt.content;
  // An excerpt ends in an ellipsis that is not the message's.
  const inReach = marks.filter(({ end }) => !isShortened || end < text.length);
  const passages = passagesAround(text, inReach);
  const isCut = passages.some(({ start, end }) => end - start < text.length);
  const shown = isCut && !showsAll ? passages : [{ start: 0, end: text.length }];
  const quoted = rangesOf(quote, text);

  return (
    <>
      <span className="user-text" dir="auto">
        {shown.map((passage) => (
          <Fragment key={passage.start}>
            {passage.start > 0 && ' … '}
            {piecesOf(text, passage, quoted).map((part) => {
              const Tag = part.marked ? 'mark' : 'span';
              return (
                <Tag key={part.start} className={part.marked ? 'quote' : undefined}>
                  <AtIssue text={text} part={part} marks={inReach} />
                </Tag>
              );
            })}
          </Fragment>
        ))}
        {shown.at(-1)?.end !== text.length && ' …'}
      </span>
      {isShortened && <span className="muted"> (shortened)</span>}{' '}
      {isCut && !isBeyond && (
        <Button small variant="quiet" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show less' : 'Show all'}
        </Button>
      )}
      {isBeyond && (
        <SessionLink id={excerpt.session_id} messageId={excerpt.id}>
          Whole message
        </SessionLink>
      )}
    </>
  );
}

function rangesOf(quote: string | undefined, text: string): Range[] {
  const words = quote?.match(/\S+/g)?.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const match = words && new RegExp(words.join('\\s+'), 'iu').exec(text);
  return match ? [{ start: match.index, end: match.index + match[0].length }] : [];
}
