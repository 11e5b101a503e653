import type { NewFactChange } from '../../../shared/changes/changes.ts';
import { isCodingHost } from '../../../shared/coding-hosts.ts';
import type { Fact, Message } from '../../../shared/schemas/rows.ts';
import { parseTimestamp } from '../../../shared/time.ts';
import { termsOf } from '../../recall/text/analyse.ts';
import { queryWords } from '../../recall/text/query.ts';
import { isDrawnFrom } from '../../review/checks/drawn-from.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { latestMessages } from '../../store/tables/messages.ts';
import type { Caller } from '../caller.ts';
import { RECENT_PROMPTS } from '../hooked/sessions.ts';

// Which message a conclusion rests on.

/** Too short for a person to read a reply and answer it. */
const SAME_TURN_MS = 20_000;

type Grounds = Partial<Pick<NewFactChange, 'basis' | 'evidence_message_ids'>>;

/** "I'm on 20 mg now" has few words of the fact that it gives, but those that are new in it. */
function saysTheChange(message: string, old: string, content: string): boolean {
  const [said, kept] = [new Set(termsOf(message)), new Set(termsOf(old))];
  const news = queryWords(content).filter(({ term, isLight }) => !isLight && !kept.has(term));
  return news.length > 0 && 2 * news.filter(({ term }) => said.has(term)).length >= news.length;
}

/** A hook has stored every prompt. An MCP client records turns itself, and may do so before it concludes. */
function possibleSources(store: Store, { via, session, user }: Caller): Message[] {
  const latest = (count: number): Message[] =>
    latestMessages(store, { session_id: session.id, peer_id: user.id }, count);
  if (isCodingHost(via)) return latest(RECENT_PROMPTS);
  const now = parseTimestamp(store.now()).getTime();
  return via === 'mcp'
    ? latest(1).filter(({ created_at }) => now - parseTimestamp(created_at).getTime() <= SAME_TURN_MS)
    : [];
}

/** With a basis and no message, its turn is still to be stored. With neither, it is flagged for having no evidence. */
export function groundsOf(
  store: Store,
  caller: Caller,
  conclusion: NewFactChange,
  outdated: () => Fact | undefined,
): Grounds {
  if (caller.isUnattended) return {};
  const messages = possibleSources(store, caller);
  const corrected = conclusion.op === 'replace_fact' ? getFact(store, conclusion.fact_id) : messages[0] && outdated();
  const isSource = ({ id, content }: Message): boolean =>
    !corrected?.evidence_message_ids.includes(id) &&
    ((conclusion.op === 'replace_fact' && saysTheChange(content, conclusion.base.content, conclusion.content)) ||
      isDrawnFrom(conclusion.content, content, caller.user.display_name ?? '', corrected?.content));
  const [source, answered] = [messages.find(isSource), caller.isInStoredTurn ? messages[0] : undefined];
  // The prompt that is being answered may qualify an earlier one, or take its place, as "sorry, 5434" does.
  const isOverruled = source && answered && saysTheChange(answered.content, source.content, conclusion.content);
  const sources = [isOverruled ? undefined : source, answered];
  const evidence_message_ids = [...new Set(sources.flatMap((message) => message?.id ?? []))];
  if (evidence_message_ids.length > 0) return { basis: 'turn', evidence_message_ids };
  return isCodingHost(caller.via) ? {} : { basis: 'turn' };
}
