import type { ReactElement } from 'react';
import type { Injection } from '../../../shared/injections.ts';
import { shorten } from '../../../shared/text.ts';
import { CopyButton } from '../../ui/copy-button.tsx';
import { Finding } from '../../ui/finding.tsx';
import { PairLinks, SessionLink } from '../../ui/links.tsx';
import { LongText } from '../../ui/long-text.tsx';
import { Notice } from '../../ui/notice.tsx';
import { RelativeTime } from '../../ui/relative-time.tsx';
import { DetailHeader } from '../../ui/split-view.tsx';
import { ContextLines } from './context-lines.tsx';
import { LineSource } from './line-source.tsx';

const TITLE_LENGTH = 100;

export function titleOf({ query }: Injection): string {
  return shorten(query.replace(/\s+/g, ' '), TITLE_LENGTH);
}

interface TurnViewProps {
  turn: Injection;
  /** The fact whose source is shown. */
  factId: string | undefined;
  onBack: () => void;
}

/** One past turn: what was asked, what memory added to the prompt, and what the agent answered. */
export function TurnView({ turn, factId, onBack }: TurnViewProps): ReactElement {
  const { query, reply, text, lines, whole, session_id } = turn;
  return (
    <section className="detail-pane" aria-label="Turn">
      <DetailHeader title={titleOf(turn)} onBack={onBack}>
        <p className="muted soft-links">
          <PairLinks pair={turn} subject={turn.subject_name} observer={turn.observer_name} /> ·{' '}
          <RelativeTime timestamp={turn.created_at} /> ·{' '}
          <SessionLink id={session_id} messageId={reply?.id}>
            Open the transcript
          </SessionLink>
        </p>
      </DetailHeader>
      <div className="detail-body stack">
        <dl className="findings">
          <Finding name="Message">
            <LongText text={query} />
          </Finding>
          <Finding name="Reply">
            {reply ? <LongText text={reply.content} /> : <span className="muted">None was captured.</span>}
          </Finding>
        </dl>
        {!whole && (
          <Notice>
            {text === '' ? 'Nothing new was sent.' : 'Only what had changed was sent.'} Earlier turns of this session
            carried the rest, and the agent still had them.
          </Notice>
        )}
        {text !== '' && (
          <section className="card" aria-label="Text as sent">
            <div className="card-header row">
              <h2>Text as sent</h2>
              <span className="push">
                <CopyButton text={text} what="the text" />
              </span>
            </div>
            <ContextLines lines={lines} peer={turn.subject_peer_id} session={session_id} selected={factId} />
          </section>
        )}
        {lines.some((line) => line.fact_id) && <LineSource factId={factId} />}
      </div>
    </section>
  );
}
