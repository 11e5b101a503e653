import { useQuery } from '@tanstack/react-query';
import { ArrowUp, MessagesSquare } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ListedMessage, SessionDetail } from '../../../shared/schemas/browse.ts';
import { plural } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { usePages } from '../../api/pages.ts';
import { routeQuery } from '../../api/queries.ts';
import { useCommands } from '../../ui/commands.ts';
import { Button } from '../../ui/controls/button.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { ForgetButton } from '../../ui/forget/forget-button.tsx';
import { forgetting } from '../../ui/forget/state.ts';
import { Failure, Notice } from '../../ui/layout/notice.tsx';
import { EmptyState, ErrorState, Loading } from '../../ui/layout/states.tsx';
import { VirtualList } from '../../ui/layout/virtual-list.tsx';
import { MessageLink } from './message-link.tsx';
import { MessageView, SummaryView } from './transcript-items.tsx';
import { transcriptRows } from './transcript-rows.ts';

const PAGE_SIZE = 100;

/** Reads outwards from one message, so that the cost does not depend on where it lies in the session. */
export function Transcript({
  session,
  messageId,
}: {
  session: SessionDetail;
  messageId: number | undefined;
}): ReactElement {
  const query = { session: session.id, limit: PAGE_SIZE };
  const later = usePages(['later messages', session.id, messageId], (cursor) =>
    call('listMessages', { query: { ...query, from_id: messageId, cursor } }),
  );
  const earlier = usePages<ListedMessage>(['earlier messages', session.id, messageId], async (cursor) =>
    messageId === undefined
      ? { items: [], total: 0, next: null }
      : call('listMessages', { query: { ...query, from_id: messageId - 1, order: 'desc', cursor } }),
  );
  const latest = useQuery(routeQuery('listMessages', { query: { ...query, order: 'desc', limit: 1 } })).data?.items[0];
  // After earlier messages have loaded, the view goes to where they join the ones already read.
  const [join, setJoin] = useState<{ id: number | undefined; count: number }>();

  const isHighlighted = messageId !== undefined && later.data?.[0]?.id === messageId;
  const forgetMessage = (message: number): void => forgetting.set({ target: { message }, sessionId: session.id });
  useCommands({ forgetMessage: isHighlighted && (() => forgetMessage(messageId)) });

  const error = later.error ?? earlier.error;
  if (!later.data || !earlier.data) {
    if (!error) return <Loading label="the transcript" />;
    const retry = (): unknown => [later.refetch(), earlier.refetch()];
    return <ErrorState title="Could not load the transcript" error={error} onRetry={retry} />;
  }

  const before = [...earlier.data].reverse();
  const messages = [...before, ...later.data];
  const rows = transcriptRows(session, { messages, fromStart: !earlier.hasMore, toEnd: !later.hasMore });
  if (rows.length === 0) {
    return (
      <EmptyState icon={MessagesSquare} title="No messages">
        <p>Nothing has been said in this session yet.</p>
        <ForgetButton target={{ session: session.id }} />
      </EmptyState>
    );
  }
  const revealed = join ? (before.length > join.count ? join.id : undefined) : messageId;

  function loadEarlier(): void {
    setJoin({ id: messages[0]?.id, count: before.length });
    earlier.loadMore?.();
  }

  return (
    <>
      {messageId !== undefined && !isHighlighted && (
        <Notice tone="warning">Message {messageId} is not in this session.</Notice>
      )}
      <VirtualList
        className="transcript"
        label="Transcript"
        items={rows}
        rowHeight={64}
        selectedId={revealed?.toString()}
        centred
        onEnd={later.loadMore}
      >
        {(row) => {
          if ('message' in row)
            return (
              <MessageView
                message={row.message}
                current={row.at === messageId}
                onForget={() => forgetMessage(row.message.id)}
              />
            );
          if ('summary' in row) return <SummaryView summary={row.summary} session={session} />;
          return (
            <p className="reflection-mark">
              <UserText text={`${row.reflectedBy} has reflected up to here`} />
            </p>
          );
        }}
      </VirtualList>
      {error && <Failure error={error} />}
      <div className="detail-actions transcript-actions row">
        <span className="muted">{plural(session.message_count, 'message')}</span>
        {earlier.hasMore && (
          <Button small icon={ArrowUp} onClick={loadEarlier}>
            Load earlier messages
          </Button>
        )}
        <span className="push" />
        {messageId !== undefined && <MessageLink id={undefined}>First</MessageLink>}
        {latest && latest.id !== messageId && <MessageLink id={latest.id}>Latest</MessageLink>}
        <ForgetButton target={{ session: session.id }} />
      </div>
    </>
  );
}
