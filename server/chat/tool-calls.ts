import { parseStored } from '../../shared/text/parse-stored.ts';
import { isObject } from '../../shared/text/read-json.ts';
import { quoted, shorten } from '../../shared/text/text.ts';
import { callTool, type ToolResult } from '../agent/tools/call.ts';
import { schemaOf, TOOLS, type ToolSchema } from '../agent/tools/table.ts';
import type { ChatMessage, ToolCall } from '../models/chat-api.ts';
import type { Chat } from './chat.ts';

/** Few, since each costs a small window tokens on every turn. */
const OFFERED = [
  'memory_conclude',
  'memory_correct',
  'memory_search',
  'memory_search_messages',
  'memory_get_card',
  'memory_set_card',
];

export const CHAT_TOOLS: ToolSchema[] = TOOLS.filter(({ name }) => OFFERED.includes(name)).map(schemaOf);

function describe({ success, error, status }: ToolResult): string {
  if (!success) return `failed: ${error}`;
  if (status === 'pending_review') return 'waiting for your review';
  return typeof status === 'string' ? status.replace('_', ' ') : 'done';
}

async function resultOf({ store, conversation }: Chat, name: string, args: unknown): Promise<ToolResult> {
  if (!OFFERED.includes(name)) return { success: false, error: `unknown tool: ${quoted(name)}` };
  if (!isObject(args)) return { success: false, error: 'the arguments must be a JSON object' };
  return callTool(store, conversation, name, args);
}

/** Runs the calls in a reply, says what became of each, and returns the messages that the model sees next. */
export async function runCalls(chat: Chat, text: string, calls: ToolCall[]): Promise<ChatMessage[]> {
  const results: ChatMessage[] = [];
  // A token is about four characters, so the results take at most a quarter of the window.
  const mostCharacters = Math.ceil(chat.model.settings.window / calls.length);
  for (const call of calls) {
    const args = parseStored(call.args || '{}');
    const result = await resultOf(chat, call.name, args);
    chat.screen.remark(`${call.name} ${shorten(call.args, 160)}: ${describe(result)}`);
    // The outcome comes first, so that it survives the cut.
    const content = shorten(
      JSON.stringify({ status: result.status, message: result.message, ...result }),
      mostCharacters,
    );
    // Servers refuse a history with arguments that they cannot parse.
    results.push({ role: 'tool', content, answers: { ...call, args: JSON.stringify(isObject(args) ? args : {}) } });
  }
  return [{ role: 'assistant', content: text, calls: results.flatMap(({ answers }) => answers ?? []) }, ...results];
}
