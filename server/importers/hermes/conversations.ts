import { isUnattendedRun } from '../../review/identity/whose-turn.ts';
import { objectIn, type SessionRow, type StateDb } from './state-db.ts';
import { promptIn } from './turns.ts';

/** A session in which a person took part. */
export interface Conversation extends SessionRow {
  /** The conversation that this one was compressed or branched from, and so starts with a copy of. */
  continues: string | null;
}

const WORKER_PROMPT = /^work kanban task t_\w+(?:\n|$)/;

/** Why a session ended, if its child starts with a copy of it, and if its child starts empty. */
const COPYING_ENDS = new Set(['compression', 'branched']);
const RESETTING_ENDS = new Set([
  'session_reset',
  'session_switch',
  'idle',
  'daily',
  'suspended',
  'resume_pending_expired',
]);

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

/** A kanban worker of Hermes 0.19 runs as `cli`, and only its prompt gives it away. */
function isUnattended(session: SessionRow, state: StateDb): boolean {
  // Whatever it names: the mark outlives a deleted parent, and only a subagent's own continuation inherits it.
  if (isUnattendedRun(session.source) || objectIn(session.model_config)._delegate_from) return true;
  return session.source === 'cli' && WORKER_PROMPT.test(promptIn(state.opening(session.id)));
}

/** Older files mark a subagent only as a child that is nothing else. */
function relationOf(child: SessionRow, parent: SessionRow): 'afresh' | 'continues' | 'subagent' {
  const [marks, parentMarks] = [objectIn(child.model_config), objectIn(parent.model_config)];
  if (marks._reset_from === parent.id) return 'afresh';
  // Compression hands a session's marks on to its child, where they name an older session.
  const inherits = ['_reset_from', '_branched_from'].some((mark) => marks[mark] && marks[mark] === parentMarks[mark]);
  const ending = parent.end_reason ?? '';
  if (marks._branched_from === parent.id || inherits || COPYING_ENDS.has(ending)) return 'continues';
  // At first `/new` left no mark.
  const isSameChat = child.session_key && child.session_key === parent.session_key;
  return isSameChat && RESETTING_ENDS.has(ending) ? 'afresh' : 'subagent';
}

/** Leaves out scheduled jobs, kanban workers and subagents, with what continues them. */
export function conversationsAmong(sessions: readonly SessionRow[], state: StateDb): Conversation[] {
  const rows = new Map(sessions.map((session) => [session.id, session]));
  const kept = new Map<string, Conversation>();
  for (const session of sessions) {
    if (isUnattended(session, state)) continue;
    const parentId = session.parent_session_id ?? '';
    const keptParent = kept.get(parentId);
    const parent = keptParent ?? rows.get(parentId);
    const relation = parent ? relationOf(session, parent) : 'afresh';
    if (relation === 'afresh') kept.set(session.id, { ...session, continues: null });
    else if (relation === 'continues' && keptParent) kept.set(session.id, continuing(keptParent, session));
  }
  return [...kept.values()];
}

/** A session's key reads `agent:<profile>:<platform>:<chat type>:…`. */
export function chatTypeOf({ chat_type, origin_json, session_key }: SessionRow): string | undefined {
  const type =
    chat_type ?? objectIn(origin_json).chat_type ?? /^agent:[^:]*:[^:]*:([^:]+)/.exec(session_key ?? '')?.[1];
  return typeof type === 'string' ? type : undefined;
}
