import type { ListedMessage, ListedSummary, SessionDetail } from '../../../shared/schemas/browse.ts';

export type TranscriptRow = { id: string /** The message that it is, or follows. */; at: number } & (
  | { message: ListedMessage }
  | { summary: ListedSummary }
  | { reflectedBy: string }
);

interface Loaded {
  messages: ListedMessage[];
  fromStart: boolean;
  toEnd: boolean;
}

/** The loaded messages, with each summary and each observer's mark after the last message that it covers. */
export function transcriptRows(session: SessionDetail, { messages, fromStart, toEnd }: Loaded): TranscriptRow[] {
  const first = fromStart ? -Infinity : (messages[0]?.id ?? Infinity);
  const last = toEnd ? Infinity : (messages.at(-1)?.id ?? -Infinity);
  const marks = [
    ...session.summaries.map((summary) => ({
      id: `summary ${summary.id}`,
      at: summary.covered_to_message_id ?? 0,
      summary,
    })),
    ...session.reflection
      .filter(({ through_message_id }) => through_message_id > 0)
      .map((mark) => ({
        id: `mark ${mark.observer_peer_id}`,
        at: mark.through_message_id,
        reflectedBy: mark.observer_name,
      })),
  ];
  return [
    ...messages.map((message) => ({ id: String(message.id), at: message.id, message })),
    ...marks.filter(({ at }) => at >= first && at <= last),
  ].sort((a, b) => a.at - b.at);
}
