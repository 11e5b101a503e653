import { quoted } from '../../shared/text/text.ts';
import { callerOf } from '../agent/caller.ts';
import { type Injection, recallFor } from '../agent/injection.ts';
import { isAcknowledgement } from '../agent/turn-log.ts';
import { captureTurn } from '../agent/turns.ts';
import type { ChatMessage } from '../models/chat-api.ts';
import { estimateTokens } from '../recall/text/prompt-text.ts';
import { type Chat, historyOf, type Outcome, type Screen } from './chat.ts';
import { CHAT_TOOLS, runCalls } from './tool-calls.ts';
import { alternating, describeMeter, type Meter, newestWithin, promptRoom, tokensIn } from './window.ts';

const MOST_TOOL_ROUNDS = 4;
const TOOL_TOKENS = estimateTokens(JSON.stringify(CHAT_TOOLS));

/**
 * The whole context, every turn: no earlier one stays in the prompt. A bare "yes" would recall nothing,
 * so it stands for the message before it.
 */
export function recall(chat: Chat, message: string): Promise<Injection> {
  const said = historyOf(chat, 20).messages.flatMap(({ role, content }) => (role === 'user' ? [content] : []));
  const topic = [...said, message].findLast((text) => !isAcknowledgement(text)) ?? quoted(message);
  return recallFor(chat.store, callerOf(chat.store, chat.conversation), topic, true);
}

function canUseTools({ model, settings }: Chat): boolean {
  return settings.tools && !model.lacks.has('tools');
}

/** The system prompt, the context and this turn always go. Earlier messages fill the room that is left. */
function promptFor(chat: Chat, context: string, turn: ChatMessage[]): ChatMessage[] {
  const { settings } = chat;
  const system: ChatMessage = { role: 'system', content: `${settings.system}\n\n${context}`.trim() };
  const fixed = tokensIn([system, ...turn]) + (canUseTools(chat) ? TOOL_TOKENS : 0);
  const history = historyOf(chat, Math.ceil(settings.window / tokensIn([{ content: '' }])));
  const kept = newestWithin(history.messages, promptRoom(settings) - fixed);
  const meter = { tokens: fixed + tokensIn(kept), window: settings.window, left_out: history.total - kept.length };
  chat.last = { context, meter };
  return alternating([system, ...kept, ...turn]);
}

interface Progress {
  text: string;
  tools: string[];
}

async function converse(
  chat: Chat,
  context: string,
  message: string,
  signal: AbortSignal,
  progress: Progress,
): Promise<void> {
  const { model, screen } = chat;
  const turn: ChatMessage[] = [{ role: 'user', content: message }];
  const onText = (text: string): void => {
    progress.text += text;
    screen.stream(text);
  };
  for (let round = 0; round <= MOST_TOOL_ROUNDS; round += 1) {
    // The last round has no tools, so that a model that keeps calling them must answer.
    const tools = canUseTools(chat) && round < MOST_TOOL_ROUNDS ? CHAT_TOOLS : undefined;
    const messages = promptFor(chat, context, turn);
    const reply = await model.ask({ messages, tools, parameters: chat.settings.parameters }, signal, onText);
    if (tools && !canUseTools(chat)) {
      screen.remark('This model cannot call tools. It still reads memory; use /remember and /reflect to add to it.');
      if (chat.last) chat.last.meter.tokens -= TOOL_TOKENS;
    }
    if (reply.isCutShort) screen.remark('The reply ran out of tokens. Raise num_predict or num_ctx in the template.');
    if (!tools || reply.calls.length === 0) return;
    if (reply.text) progress.text += '\n\n';
    progress.tools.push(...reply.calls.map(({ name }) => name));
    turn.push(...(await runCalls(chat, reply.text, reply.calls)));
  }
}

async function capture({ store, conversation }: Chat, user: string, assistant: string): Promise<void> {
  await store.whenUnlocked();
  captureTurn(store, callerOf(store, conversation), { user, assistant });
}

function showMeter(screen: Screen, meter: Meter, reply: string): void {
  if (meter.tokens > meter.window)
    screen.remark(
      'Memory and this message alone overflow the window, so the server may have cut them. Raise num_ctx in the template, or lower the setting context.budget.',
    );
  meter.tokens += estimateTokens(reply);
  screen.remark(describeMeter(meter));
}

/** Sends a message and streams the reply. A turn that is stopped or breaks off is stored as far as it got. */
export async function takeTurn(chat: Chat, message: string, signal: AbortSignal): Promise<Outcome> {
  const { store, screen, conversation } = chat;
  const injection = await recall(chat, message);
  if (injection.warning) screen.remark(injection.warning);
  await store.whenUnlocked();
  injection.record();

  const progress: Progress = { text: '', tools: [] };
  try {
    await converse(chat, injection.text, message, signal, progress);
  } catch (error) {
    if (!signal.aborted) {
      // A message that got no answer at all will be sent again, and should not be stored twice.
      if (progress.text || progress.tools.length > 0) await capture(chat, message, progress.text);
      throw error;
    }
  }
  await capture(chat, message, progress.text);

  if (signal.aborted) screen.remark('Stopped.');
  else if (progress.text.trim() === '') screen.remark('The model said nothing. Ask again, or try another model.');
  const meter = chat.last?.meter;
  if (meter) showMeter(screen, meter, progress.text);
  const result = { reply: progress.text.trim(), stopped: signal.aborted, tools: progress.tools, meter };
  return { result: { session_id: conversation.session_id, ...result }, lines: [] };
}
