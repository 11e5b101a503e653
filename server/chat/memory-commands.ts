import { z } from 'zod';
import { MemdeskError } from '../../shared/errors.ts';
import { meaningReportSchema } from '../../shared/schemas/meaning.ts';
import { plural } from '../../shared/text/text.ts';
import { callerOf, enrol } from '../agent/caller.ts';
import { callTool } from '../agent/tools/call.ts';
import { OPERATOR } from '../review/draft.ts';
import { newFactChange } from '../review/edits-in-place.ts';
import { waitingProposals } from '../review/proposals/queue.ts';
import { operatorMode, submit } from '../review/submit.ts';
import { countFactsIn } from '../store/tables/facts.ts';
import { type Chat, historyOf, type Outcome } from './chat.ts';
import { KINDS } from './reflect.ts';
import { recall } from './turn.ts';
import { describeMeter } from './window.ts';

const NOTE = new RegExp(String.raw`^(?:(${KINDS.join('|')})(?::\s*|\s+|$))?(?:\[([^\]]+)\]\s*)?(.*)$`, 'is');
const LABELLED = 'chat:';

const foundSchema = z.array(
  z.object({ kind: z.string(), content: z.string(), source: z.string().nullish(), similarity: z.number().optional() }),
);

/** The person's own act, like `fact add`. The label is kept in the fact's source. */
export async function remember({ store, conversation }: Chat, text: string): Promise<Outcome> {
  const [, written = 'fact', label, content] = NOTE.exec(text) ?? [];
  if (!content)
    throw new MemdeskError('invalid', 'Say what to remember, as in: /remember preference [work] I like short answers');
  const fact = { kind: written.toLowerCase(), content, source: label ? LABELLED + label.trim() : 'chat' };
  await store.whenUnlocked();
  const delivery = store.write(() => {
    const caller = callerOf(store, conversation);
    enrol(store, caller);
    const changes = [newFactChange(store, { ...fact, peer: caller.user.id, observer: caller.agentId })];
    const typist = { ...OPERATOR, via: caller.via };
    return submit(store, { type: 'conclusion', changes }, typist, operatorMode(store, 'apply'));
  });
  const unsaved =
    delivery.status === 'pending_review'
      ? 'Queued for review. Run "memdesk" to decide.'
      : (delivery.dropped?.[0]?.message ?? 'Memory already says this.');
  return {
    result: { ...fact, ...delivery },
    lines: [delivery.history_id ? `Remembered ${describeFact(fact)}` : unsaved],
  };
}

function describeFact({ kind, content, source, similarity }: z.infer<typeof foundSchema>[number]): string {
  const label = source?.startsWith(LABELLED) ? ` [${source.slice(LABELLED.length)}]` : '';
  return `${kind}${label}: ${content}${similarity === undefined ? '' : ` (similarity ${similarity})`}`;
}

export async function search({ store, conversation, screen }: Chat, query: string): Promise<Outcome> {
  if (!query) throw new MemdeskError('invalid', 'Say what to look for, as in: /recall programming languages');
  const result = await callTool(store, conversation, 'memory_search', { query });
  if (!result.success) throw new MemdeskError('invalid', result.error ?? '');
  const note = meaningReportSchema.parse(result.meaning)?.note;
  if (note) screen.remark(note);
  const lines = foundSchema.parse(result.results).map(describeFact);
  return { result, lines: lines.length > 0 ? lines : ['Nothing in memory matches.'] };
}

export async function showContext(chat: Chat, message: string): Promise<Outcome> {
  const context = message || !chat.last ? (await recall(chat, message)).text : chat.last.context;
  const meter = chat.last?.meter;
  const lines = context ? context.split('\n') : ['No memory is sent to the model.'];
  return { result: { context, meter }, lines: meter ? [...lines, '', describeMeter(meter)] : lines };
}

export function stats(chat: Chat): Outcome {
  const { store, conversation, model } = chat;
  const { user, agentId } = callerOf(store, conversation);
  const active = { subject_peer_id: user.id, observer_peer_id: agentId, status: 'active' } as const;
  const facts = countFactsIn(store, active);
  const kinds = Object.fromEntries(KINDS.map((kind) => [kind, countFactsIn(store, { ...active, kind })]));
  const messages = historyOf(chat, 1).total;
  const pending_proposals = waitingProposals(store).length;
  const meter = chat.last?.meter ?? { tokens: 0, window: model.settings.window, left_out: 0 };
  const byKind = Object.entries(kinds).map(([kind, count]) => plural(count, kind));
  return {
    result: {
      model: model.name,
      session_id: conversation.session_id,
      messages,
      facts,
      kinds,
      pending_proposals,
      meter,
    },
    lines: [
      `Model         ${model.name ?? 'the first listed'} at ${model.settings.baseUrl}`,
      `Conversation  ${plural(messages, 'message')} in ${conversation.session_id}`,
      `Window        ${describeMeter(meter)}`,
      `Memory        ${facts} active, about ${user.id} as remembered by ${agentId}: ${byKind.join(', ')}`,
      `Review        ${plural(pending_proposals, 'proposal')} waiting`,
      `Store         ${store.path}`,
    ],
  };
}
