import { randomUUID } from 'node:crypto';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { MemdeskError, messageOf } from '../../../../shared/errors.ts';
import { LIMITS } from '../../../../shared/limits.ts';
import { type Conversation, conversationSchema } from '../../../agent/caller.ts';
import { releaseAllHere } from '../../../agent/claims.ts';
import { firstReading, repoWatcher } from '../../../agent/repository.ts';
import { answerHooks } from '../../../hosts/coding/hook/beside-hooks.ts';
import { locateCheckout } from '../../../importers/repo/git.ts';
import { buildMcpServer, type ToolSet } from '../../../mcp/server.ts';
import { boundedLines } from '../../bounded-lines.ts';
import type { Invocation } from '../../command.ts';
import { openLongLived } from '../../long-lived.ts';
import { note, printLines } from '../../output.ts';

type McpInvocation = Invocation<{ agent: string; user?: string; repo?: string; tools: ToolSet }>;

const INVALID_REQUEST = -32_600;

export async function mcp({ db, agent, user, repo, tools }: McpInvocation): Promise<void> {
  if (agent.trim() === '' || user?.trim() === '')
    throw new MemdeskError('invalid', '--agent and --user cannot be blank. Name a peer, as in --agent claude-code.');
  const conversation = conversationSchema.parse({
    platform: 'mcp',
    session_id: `mcp-${randomUUID()}`,
    agent,
    user_peer: user,
    repo: repo === undefined ? undefined : locateCheckout(repo).root,
  });
  const onError = (error: unknown): void => note(`memdesk mcp: ${messageOf(error)}`);
  const access = await openLongLived(db);
  // Only stdin keeps the process alive, so it ends when the client goes.
  process.once('exit', () => {
    const store = access.held();
    if (store) releaseAllHere(store);
    access.close();
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(0));
  const watch = repoWatcher(onError);
  await firstReading(watch(access, conversation.repo));
  answerHooks(db, access, watch);
  const input = boundedLines(process.stdin, (id, { message }) =>
    printLines([JSON.stringify({ jsonrpc: '2.0', id, error: { code: INVALID_REQUEST, message } })]),
  );
  // The transport would hang up at a limit of its own, and several waiting lines may reach it at once.
  const transport = new StdioServerTransport(input, process.stdout, { maxBufferSize: 2 * LIMITS.requestLineBytes });
  const afterCall = (used: Conversation): void => void watch(access, used.repo);
  serveStdio(() => buildMcpServer(access, conversation, tools, afterCall), { transport, onerror: onError });
}
