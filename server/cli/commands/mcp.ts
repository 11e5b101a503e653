import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import { conversationSchema } from '../../agent/caller.ts';
import { buildMcpServer, type ToolSet } from '../../mcp/server.ts';
import { expandPath } from '../../store/location.ts';
import type { Invocation } from '../command.ts';
import { openLongLived } from '../first-open.ts';
import { note } from '../output.ts';

type McpInvocation = Invocation<{ agent: string; user?: string; repo?: string; tools: ToolSet }>;

function checkRepo(path: string): void {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new MemdeskError('invalid', `${path} is not a folder. Give --repo a repository's folder, or leave it out.`);
  note('Memdesk has no repository memory yet, so --repo has no effect.');
}

export async function mcp({ db, agent, user, repo, tools }: McpInvocation): Promise<void> {
  if (agent.trim() === '' || user?.trim() === '')
    throw new MemdeskError('invalid', '--agent and --user cannot be blank. Name a peer, as in --agent claude-code.');
  if (repo !== undefined) checkRepo(expandPath(repo));
  const conversation = conversationSchema.parse({
    platform: 'mcp',
    session_id: `mcp-${randomUUID()}`,
    agent,
    user_peer: user,
  });
  const onError = (error: unknown): void => note(`memdesk mcp: ${messageOf(error)}`);
  const access = await openLongLived(db);
  // Only stdin keeps the process alive, so it ends when the client goes.
  process.once('exit', () => access.current().close());
  serveStdio(() => buildMcpServer(access, conversation, tools), { onerror: onError });
}
