import { useQuery } from '@tanstack/react-query';
import { Link, useNavigate } from '@tanstack/react-router';
import { ListChecks } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { ContextLine } from '../../../shared/schemas/context.ts';
import type { Injection } from '../../../shared/schemas/injections.ts';
import { shorten } from '../../../shared/text/text.ts';
import { routeQuery } from '../../api/queries.ts';
import { useCanWrite } from '../../api/status.ts';
import { useCommands } from '../../ui/commands.ts';
import { Button } from '../../ui/controls/button.tsx';
import { CopyButton } from '../../ui/controls/copy-button.tsx';
import { LongText } from '../../ui/controls/long-text.tsx';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { NamedRow } from '../../ui/layout/named-row.tsx';
import { Failure, Notice } from '../../ui/layout/notice.tsx';
import { DetailHeader } from '../../ui/layout/split-view.tsx';
import { PairLinks, SessionLink } from '../../ui/memory/links.tsx';
import { ContextLines } from './context-lines.tsx';
import { LineSource } from './line-source.tsx';
import { VerdictButtons } from './verdict-buttons.tsx';

const TITLE_LENGTH = 100;

export function titleOf({ query }: Injection): string {
  return shorten(query.replace(/\s+/g, ' '), TITLE_LENGTH) || 'No words from the person';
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
  const navigate = useNavigate({ from: '/context/turns' });
  const earlier = useQuery({ ...routeQuery('carried', { params: { id: turn.id } }), enabled: !whole });
  const carried = earlier.data?.lines ?? [];
  const factIds = [...new Set([...lines, ...carried].flatMap((line) => line.fact_id ?? []))];
  function step(by: number): void {
    const index = factIds.indexOf(factId ?? '');
    const fact = factIds[index < 0 ? 0 : index + by] ?? factId;
    void navigate({ search: (old) => ({ ...old, fact }), replace: true });
  }
  useCommands({ nextChange: () => step(1), previousChange: () => step(-1) });

  const canWrite = useCanWrite();
  const [isJudging, setIsJudging] = useState(false);
  // A session is stored only once one of its turns is.
  const asked = { peer: turn.subject_peer_id, observer: turn.observer_peer_id, session: reply?.session_id, query };
  const verdicts = ({ section, fact_id, text: line }: ContextLine): ReactNode =>
    isJudging &&
    (section === 'card' || (section && fact_id)) && <VerdictButtons turn={asked} fact_id={fact_id} text={line} />;

  return (
    <section className="detail-pane" aria-label="Turn" data-judging={isJudging}>
      <DetailHeader title={titleOf(turn)} onBack={onBack}>
        <p className="muted">
          <span className="soft-links">
            <PairLinks pair={turn} subject={turn.subject_name} observer={turn.observer_name} />
          </span>{' '}
          · <RelativeTime timestamp={turn.created_at} /> ·{' '}
          <SessionLink id={session_id} messageId={reply?.id}>
            Open the session
          </SessionLink>
        </p>
      </DetailHeader>
      <div className="detail-body stack">
        <dl className="named-rows">
          <NamedRow name="Message">
            <LongText text={query} />
          </NamedRow>
          <NamedRow name="Reply">
            {reply ? <LongText text={reply.content} /> : <span className="muted">None was captured.</span>}
          </NamedRow>
        </dl>
        {canWrite && (
          <div className="row">
            <Button small icon={ListChecks} aria-expanded={isJudging} onClick={() => setIsJudging(!isJudging)}>
              Keep as a check
            </Button>
          </div>
        )}
        {isJudging && (
          <Notice>
            Give a line a thumb up if this message should recall it, or down if it should not. For a fact that is not
            here,{' '}
            <Link to="/context" search={asked}>
              ask this again under Next turn
            </Link>
            .
          </Notice>
        )}
        {whole && text === '' && <Notice>No memory was sent with this turn.</Notice>}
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
            <ContextLines lines={lines} peer={turn.subject_peer_id} selected={factId} actions={verdicts} />
          </section>
        )}
        {earlier.error && <Failure error={earlier.error} />}
        {carried.length > 0 && (
          <section className="card" aria-label="Sent earlier in this session">
            <div className="card-header row">
              <h2>Sent earlier in this session</h2>
            </div>
            <ContextLines lines={carried} peer={turn.subject_peer_id} selected={factId} actions={verdicts} />
          </section>
        )}
        {factIds.length > 0 && <LineSource factId={factId} />}
      </div>
    </section>
  );
}
