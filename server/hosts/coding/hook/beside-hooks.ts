import { isObject } from '../../../../shared/text/read-json.ts';
import type { Conversation } from '../../../agent/caller.ts';
import { joinHookedSession } from '../../../agent/hooked/sessions.ts';
import { firstReading, type RepoWatcher, repoIdAt } from '../../../agent/repository.ts';
import { RECORD_TURN } from '../../../agent/tools/table.ts';
import { type StoreAccess, writerWithin } from '../../../store/connection/access.ts';
import type { Store } from '../../../store/store.ts';
import { answerEvent, type HookOutput, LOCK_WAIT_MS, outcomeOf } from './answer.ts';
import type { HookEvent } from './event.ts';
import { serveHooks } from './relay.ts';

// The MCP server's part: it answers the hooks, and makes its tool calls in their sessions.

/** A tool call, with the `_meta` that its client sent. */
export interface ToolCall {
  name: string;
  args: unknown;
  meta: Record<string, unknown>;
}

const textOrNothing = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

const repoAt = (folder: string | undefined): string | undefined => (folder && repoIdAt(folder) ? folder : undefined);

export function answerHooks(db: string, access: StoreAccess, watch: RepoWatcher): void {
  async function answer(event: HookEvent): Promise<HookOutput> {
    const output = await answerEvent(await writerWithin(access, LOCK_WAIT_MS), event, true);
    const look = (): Promise<void> => watch(access, repoAt(event.folder));
    // The first prompt may need the repository. After that, the answer leaves first.
    if (event.kind === 'start') await firstReading(look());
    else setTimeout(() => void look(), 0).unref();
    return output;
  }
  serveHooks(db, (event) => outcomeOf(db, answer(event)));
}

/** `own` is the server's conversation, for a client that has no hooks. */
export function conversationOfCall(store: Store, own: Conversation, { name, args, meta }: ToolCall): Conversation {
  const joined = joinHookedSession(store, own, {
    // Codex names the session in each call. Claude Code names the one that it began with, and Gemini CLI none.
    hostSessionId: textOrNothing(meta.sessionId) ?? process.env.CLAUDE_CODE_SESSION_ID,
    folder: process.cwd(),
    text: isObject(args) ? textOrNothing(args.content ?? args.user) : undefined,
    needsText: name === RECORD_TURN.name,
  });
  return { ...joined, repo: own.repo ?? repoAt(joined.repo) };
}
