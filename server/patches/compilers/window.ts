import { z } from 'zod';
import type { ReviewedWindow } from '../../../shared/changes/changes.ts';
import { messageIdsAfter } from '../../store/tables/messages.ts';
import { appliedCheckpoint, offeredCheckpoint, type Reflector } from '../../store/tables/reflections.ts';
import { DEFAULT_WINDOW_MESSAGES } from '../packets/reflection.ts';
import type { PatchReader } from '../reader.ts';

/** The messages that a reflection patch may draw on. */
export interface Window {
  reflector: Reflector;
  /** A summary that starts after this message would leave a gap. */
  firstUnread: number;
  /** Why a message may not be cited, if it may not. A repeat may cite what has been reflected on since. */
  objection(messageId: number, isRepeat: boolean): string | null;
  /** What to record as read, given what the patch cites and where its summary ends. */
  reviewed(citedIds: number[], summaryEnd: number | undefined): ReviewedWindow | null;
}

const statedSchema = z.object({ from: z.int(), to: z.int() });

function notInSession(reader: PatchReader, sessionId: string, id: number): string | null {
  const message = reader.message(id);
  if (!message) return `there is no message ${id}`;
  return message.session_id === sessionId ? null : `message ${id} is in another session`;
}

/** The window that the patch states, or else the session past the observer's checkpoint. */
export function windowFor(reader: PatchReader, reflector: Reflector): Window {
  const stated = reader.field('reviewed_window', statedSchema.nullish());
  if (!stated) return pastCheckpoint(reader, reflector);

  const { store } = reader;
  const { from, to } = stated;
  const why =
    from > to ? `from (${from}) must not be after to (${to})` : notInSession(reader, reflector.session_id, to);
  if (why) reader.fail(`reviewed_window: ${why}`);
  const start = Math.max(from - 1, offeredCheckpoint(store, reflector));
  return {
    reflector,
    firstUnread: messageIdsAfter(store, reflector.session_id, start, 1)[0] ?? Number.POSITIVE_INFINITY,
    objection: (id) =>
      notInSession(reader, reflector.session_id, id) ??
      (id < from || id > to ? `message ${id} is outside the reviewed window, ${from} to ${to}` : null),
    reviewed: () => ({ ...reflector, from_message_id: from, to_message_id: to }),
  };
}

function pastCheckpoint(reader: PatchReader, reflector: Reflector): Window {
  const { store } = reader;
  const { session_id } = reflector;
  const applied = appliedCheckpoint(store, reflector);
  const offered = offeredCheckpoint(store, reflector);
  const nextPacket = messageIdsAfter(store, session_id, offered, DEFAULT_WINDOW_MESSAGES);
  return {
    reflector,
    firstUnread: nextPacket[0] ?? Number.POSITIVE_INFINITY,
    objection: (id, isRepeat) =>
      notInSession(reader, session_id, id) ??
      (id <= applied && !isRepeat
        ? `message ${id} is outside the window: the session has been reflected on through message ${applied}; add "reviewed_window" to go back`
        : null),
    reviewed(citedIds, summaryEnd) {
      const latest = citedIds.reduce((most, id) => Math.max(most, id), summaryEnd ?? 0);
      // An answer to a window that is already waiting, or done, says nothing about the messages after it.
      const isNext = latest === 0 || latest > offered;
      const to = summaryEnd ?? (isNext ? Math.max(latest, nextPacket.at(-1) ?? 0) : offered);
      if (to <= applied || (latest !== 0 && latest <= applied)) return null;
      const earliest = citedIds.reduce((least, id) => Math.min(least, id), to);
      return {
        ...reflector,
        from_message_id: (isNext && earliest > offered ? offered : applied) + 1,
        to_message_id: to,
      };
    },
  };
}
