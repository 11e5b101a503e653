import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { conversationSchema } from '../../agent/caller.ts';
import { releaseAllHere } from '../../agent/claims.ts';
import { buildMcpServer, type ToolSet } from '../../mcp/server.ts';
import { expandPath } from '../../store/location.ts';
import { boundedLines } from '../bounded-lines.ts';
import type { Invocation } from '../command.ts';
import { openLongLived } from '../first-open.ts';
import { note, printLines } from '../output.ts';

type McpInvocation = Invocation<{ agent: string; user?: string; repo?: string; tools: ToolSet }>;

const INVALID_REQUEST = -32_600;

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
  process.once('exit', () => {
    releaseAllHere(access.current());
    access.current().close();
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(0));
  const input = boundedLines(process.stdin, (id, { message }) =>
    printLines([JSON.stringify({ jsonrpc: '2.0', id, error: { code: INVALID_REQUEST, message } })]),
  );
  // The transport would hang up at a limit of its own, and several waiting lines may reach it at once.
  const transport = new StdioServerTransport(input, process.stdout, { maxBufferSize: 2 * LIMITS.requestLineBytes });
  serveStdio(() => buildMcpServer(access, conversation, tools), { transport, onerror: onError });
}
