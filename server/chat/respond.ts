import { MemdeskError } from '../../shared/errors.ts';
import { quoted } from '../../shared/text/text.ts';
import { type Chat, newSessionId, type Outcome } from './chat.ts';
import { remember, search, showContext, stats } from './memory-commands.ts';
import { KINDS, reflect } from './reflect.ts';
import { takeTurn } from './turn.ts';

interface SlashCommand {
  name: string;
  aliases?: string[];
  args?: string;
  help: string;
  run(chat: Chat, text: string, signal: AbortSignal): Outcome | Promise<Outcome>;
}

/** A path such as /etc/hosts is not a command. */
const COMMAND = /^\/([a-z?]+)(?:\s+(.*))?$/is;

function startAfresh(chat: Chat): Outcome {
  const session_id = newSessionId();
  chat.conversation = { ...chat.conversation, session_id };
  chat.last = undefined;
  return { result: { session_id }, lines: ['A new conversation. Memory and the earlier messages are kept.'] };
}

function help(): Outcome {
  const commands = SLASH_COMMANDS.map(({ name, args = '', help }) => ({ usage: `/${name} ${args}`.trim(), help }));
  const width = Math.max(...commands.map(({ usage }) => usage.length));
  return {
    result: { commands },
    lines: [
      ...commands.map(({ usage, help }) => `${usage.padEnd(width)}  ${help}`),
      `A kind is one of ${KINDS.join(', ')}.`,
      'Put several lines between two lines of """. Ctrl-C stops a reply.',
    ],
  };
}

export const SLASH_COMMANDS: SlashCommand[] = [
  { name: 'remember', args: '[KIND] [[LABEL]] TEXT', help: 'Store a fact about you', run: remember },
  { name: 'recall', args: 'WORDS', help: 'Search memory', run: search },
  { name: 'reflect', help: 'Have the model propose facts for review', run: (chat, _, signal) => reflect(chat, signal) },
  { name: 'context', args: '[MESSAGE]', help: 'Show the memory that the model is sent', run: showContext },
  { name: 'stats', help: 'Show the model, the window and counts', run: stats },
  { name: 'new', aliases: ['clear'], help: 'Start a new conversation', run: startAfresh },
  { name: 'help', aliases: ['?'], help: 'Show this list', run: help },
  { name: 'quit', aliases: ['exit', 'bye'], help: 'Leave', run: () => ({ result: {}, lines: [], isLast: true }) },
];

/** Answers one input: a slash command, or else a message for the model. */
export async function respond(chat: Chat, input: string, signal: AbortSignal): Promise<Outcome> {
  const [, word, text = ''] = COMMAND.exec(input) ?? [];
  if (!word) return takeTurn(chat, input, signal);
  const command = SLASH_COMMANDS.find(({ name, aliases = [] }) => [name, ...aliases].includes(word.toLowerCase()));
  if (!command) throw new MemdeskError('invalid', `There is no command ${quoted(`/${word}`)}. /help lists them.`);
  try {
    const outcome = await command.run(chat, text, signal);
    return { ...outcome, result: { command: command.name, ...outcome.result } };
  } catch (error) {
    if (!signal.aborted) throw error;
    return { result: { command: command.name, stopped: true }, lines: ['Stopped.'] };
  }
}
