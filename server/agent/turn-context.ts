import { isCodingHost } from '../../shared/coding-hosts.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { ContextLine } from '../../shared/schemas/context.ts';
import { type BuiltContext, buildContext, type HeldByHost } from '../recall/context/context.ts';
import type { Meaning } from '../recall/meaning/meaning.ts';
import type { Scope } from '../recall/scope.ts';
import { type Requester, visibleFacts } from '../recall/visibility.ts';
import type { Store } from '../store/store.ts';
import { type Sent, sentTo, type Thread } from '../store/tables/injections.ts';
import { lastEditIn } from '../store/tables/prompt-facts.ts';
import { heldByClaudeCode, heldByHermes } from './held-by-host.ts';
import { reminderLines } from './reminder.ts';
import { updateFor } from './sent-lines.ts';
import { isAcknowledgement } from './turn-log.ts';

/** Past 10,000 bytes a host gives the model only a preview, and a hook adds some sentences of its own. */
const HOOK_BYTES = 9_200;

/** Its clients keep the history and send it back without what was injected, so no turn has any earlier memory. */
const API_SERVER = 'api_server';

export interface TurnRequest {
  thread: Thread;
  scope: Scope<Requester>;
  /** The person's own words, without what a gateway or a skill has added. `null` at a session's start. */
  query: string | null;
  /** The session's platform. */
  platform: string | null | undefined;
  meaning: Meaning;
  hermesHome: string | undefined;
  isUnattended: boolean;
  /** The host has lost the earlier injections, so everything goes again. */
  afresh: boolean;
}

export interface TurnContext {
  /** What the turn gets. */
  lines: ContextLine[];
  /** What it would get if the conversation had been sent nothing of it. */
  context: BuiltContext;
  isFirst: boolean;
  reminds: boolean;
  /** What the conversation will then have been sent. */
  sent: Sent;
}

function heldByHostOf(store: Store, { thread, scope, hermesHome, platform }: TurnRequest): HeldByHost | undefined {
  if (hermesHome) return heldByHermes(store, hermesHome, thread, scope.requester);
  return platform === 'claude-code' ? heldByClaudeCode(store, thread, scope.requester) : undefined;
}

/** What a turn gets, or `null` for no memory. It only reads, so the dashboard can ask the same. */
export function contextOfTurn(store: Store, turn: TurnRequest): TurnContext | null {
  const { thread, scope, query, meaning, afresh } = turn;
  const visible = visibleFacts(store, scope, thread.subject_peer_id);
  const isStateless = turn.platform === API_SERVER;
  if (!visible || (query !== null && isAcknowledgement(query) && !isStateless)) return null;
  const earlier = afresh || isStateless ? null : sentTo(store, thread);
  const context = buildContext(store, thread, {
    session: thread.session_id,
    query: query ?? '',
    meaning,
    scope,
    heldByHost: heldByHostOf(store, turn),
    since: earlier?.since,
  });
  const update = updateFor(store, thread, visible, context.lines, earlier?.lines ?? null);
  const reminder = turn.isUnattended || query === null ? [] : reminderLines(store, scope.requester);
  const whole = [...update.lines, ...(update.lines.length > 0 ? reminder : reminder.slice(1))];
  const lines = withinLimit(whole, turn.platform);
  const cut = new Set(whole.slice(lines.length));
  return {
    lines,
    context,
    isFirst: earlier === null,
    reminds: reminder.length > 0,
    sent: {
      lines: update.sent.filter((line) => !cut.has(line)),
      since: { lastEdit: lastEditIn(store), at: scope.asOf },
    },
  };
}

/** The context is under the limit by itself, but what is added to it may not be, nor its bytes. */
function withinLimit(lines: ContextLine[], platform: TurnRequest['platform']): ContextLine[] {
  const isHooked = isCodingHost(platform);
  let size = 0;
  return lines.filter(({ text }) => {
    size += (isHooked ? Buffer.byteLength(text) : text.length) + 1;
    return size < (isHooked ? HOOK_BYTES : LIMITS.contextCharacters);
  });
}
