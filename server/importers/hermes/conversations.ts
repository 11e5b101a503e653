import { objectIn, type SessionRow } from './state-db.ts';

/** A session in which a person took part. */
export interface Conversation extends SessionRow {
  /** The conversation that this one was compressed or branched from, and so starts with a copy of. */
  continues: string | null;
}

const UNATTENDED = new Set(['cron', 'subagent', 'tool']);

/** A child's row may not say who is talking or where. */
function continuing(parent: Conversation, child: SessionRow): Conversation {
  return {
    ...child,
    continues: parent.id,
    user_id: child.user_id ?? parent.user_id,
    session_key: child.session_key ?? parent.session_key,
    chat_id: child.chat_id ?? parent.chat_id,
    chat_type: child.chat_type ?? parent.chat_type,
    display_name: child.display_name ?? parent.display_name,
    origin_json: child.origin_json ?? parent.origin_json,
  };
}

/** Leaves out scheduled jobs and subagents. Older files mark a subagent only as a child that continues nothing. */
export function conversationsAmong(sessions: readonly SessionRow[]): Conversation[] {
  const ids = new Set(sessions.map(({ id }) => id));
  const kept = new Map<string, Conversation>();
  for (const session of sessions) {
    const marks = objectIn(session.model_config);
    if (UNATTENDED.has(session.source) || marks._delegate_from) continue;
    const parentId = session.parent_session_id ?? '';
    const parent = kept.get(parentId);
    if (!ids.has(parentId) || marks._reset_from) kept.set(session.id, { ...session, continues: null });
    else if (parent && (marks._branched_from || ['compression', 'branched'].includes(parent.end_reason ?? '')))
      kept.set(session.id, continuing(parent, session));
  }
  return [...kept.values()];
}

/** A session's key reads `agent:<profile>:<platform>:<chat type>:…`. */
export function isSharedChat({ chat_type, origin_json, session_key }: SessionRow): boolean {
  const type =
    chat_type ?? objectIn(origin_json).chat_type ?? /^agent:[^:]*:[^:]*:([^:]+)/.exec(session_key ?? '')?.[1];
  return typeof type === 'string' && !['', 'dm', 'direct', 'private'].includes(type);
}
