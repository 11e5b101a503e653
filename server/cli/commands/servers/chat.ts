import { statSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { MemdeskError } from '../../../../shared/errors.ts';
import { KEY_VARIABLE, leavesThisMachine, sendingNotice } from '../../../../shared/schemas/meaning.ts';
import { plural, shorten } from '../../../../shared/text/text.ts';
import { isOnThisMachine } from '../../../../shared/whereabouts.ts';
import { type Chat, historyOf, openChat } from '../../../chat/chat.ts';
import { respond } from '../../../chat/respond.ts';
import { type ChatSettings, settingsFrom } from '../../../chat/settings.ts';
import { NO_TEMPLATE, readTemplate } from '../../../chat/template.ts';
import type { Environment } from '../../../models/chat-server.ts';
import { endpointOf } from '../../../models/embeddings.ts';
import { writerWithin } from '../../../store/connection/access.ts';
import { explainFailure } from '../../../store/connection/failures.ts';
import { chatInputs } from '../../chat-input.ts';
import { chatScreen } from '../../chat-screen.ts';
import type { Invocation } from '../../command.ts';
import { type EncodingFlag, readText } from '../../files.ts';
import { openLongLived } from '../../long-lived.ts';
import { jsonText, note, plain, printLines } from '../../output.ts';

type ChatInvocation = Invocation<
  { baseUrl?: string; model?: string; template?: string; agent: string; user?: string } & EncodingFlag
>;

const PREPARATION_MS = 30 * 60_000;

/** `.env` is not copied into the process, so it can set nothing but the variables that a chat reads. */
async function environment(flags: EncodingFlag): Promise<Environment> {
  // A Python virtual environment is often a folder of this name.
  const hasFile = statSync('.env', { throwIfNoEntry: false })?.isFile();
  return { ...(hasFile && parseEnv(await readText('.env', flags))), ...process.env };
}

async function readSettings(invocation: ChatInvocation): Promise<ChatSettings> {
  const env = await environment(invocation);
  if (env[KEY_VARIABLE]) process.env[KEY_VARIABLE] = env[KEY_VARIABLE];
  const file = invocation.template ?? env.TEMPLATE_CONFIG;
  const template = file ? readTemplate(await readText(file, invocation), file) : NO_TEMPLATE;
  if (template.ignored.length > 0) note(`These keys of ${file} are not used: ${template.ignored.join(', ')}.`);
  return settingsFrom(invocation, template, env);
}

function greet(chat: Chat): void {
  const { baseUrl, model = 'the first local model' } = chat.model.settings;
  const { messages, total } = historyOf(chat, 2);
  if (!isOnThisMachine(baseUrl)) note(`Your messages and what is remembered about you will be sent to ${baseUrl}.`);
  const embedder = endpointOf(chat.store);
  if (embedder && leavesThisMachine(embedder.url, embedder.model)) note(sendingNotice(embedder.url, embedder.model));
  if (!process.stdin.isTTY) return;
  chat.screen.remark(`Talking to ${model} at ${baseUrl}. /help lists the commands.`);
  if (total > 0) chat.screen.remark(`Resuming a conversation of ${plural(total, 'message')}. /new starts another.`);
  for (const { role, content } of messages) chat.screen.remark(`  ${role}: ${shorten(content, 200)}`);
}

export async function chat(invocation: ChatInvocation): Promise<void> {
  const { db, json, agent, user } = invocation;
  if (agent.trim() === '' || user?.trim() === '')
    throw new MemdeskError('invalid', '--agent and --user cannot be blank. Name a peer, as in --agent assistant.');
  const settings = await readSettings(invocation);
  const access = await openLongLived(db);
  const store = await writerWithin(access, PREPARATION_MS);
  process.once('exit', () => access.close());
  const screen = chatScreen(!json);
  const opened = openChat(store, settings, invocation, screen);
  greet(opened);

  let running: AbortController | undefined;
  for await (const input of chatInputs(() => running?.abort(), invocation.encoding)) {
    running = new AbortController();
    screen.wait();
    try {
      opened.store = await writerWithin(access, PREPARATION_MS);
      const { result, lines, isLast } = await respond(opened, input, running.signal);
      screen.endLine();
      if (isLast) return;
      printLines(json ? [jsonText(result)] : lines.map(plain));
    } catch (failure) {
      screen.endLine();
      const error = explainFailure(failure, db);
      if (!(error instanceof MemdeskError)) throw error;
      note(`memdesk: ${error.message}`);
      if (json) printLines([jsonText({ error: { code: error.code, message: error.message } })]);
      // A person has seen it and gone on. A script has only the exit code.
      if (!process.stdin.isTTY) process.exitCode = 1;
    }
  }
}
