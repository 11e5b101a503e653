import { MemdeskError } from '../../shared/errors.ts';
import { type ContextLine, isPassing } from '../../shared/schemas/context.ts';
import type { Carried, Injection, InjectionFilter } from '../../shared/schemas/injections.ts';
import type { Page, PageQuery } from '../../shared/schemas/paging.ts';
import { quoted } from '../../shared/text/text.ts';
import { find } from '../recall/find.ts';
import { operatorScope } from '../recall/scope.ts';
import { excerptOf } from '../review/checks/excerpts.ts';
import { mapPage, slicePage } from '../store/query.ts';
import type { Store } from '../store/store.ts';
import { linesUpTo, listInjections, type StoredInjection } from '../store/tables/injections.ts';
import { getMessage } from '../store/tables/messages.ts';
import { optionalPeerId } from '../store/tables/unknown-names.ts';
import { pairNames } from './display.ts';

const REPLIES_CONSIDERED = 100;

function viewOf(store: Store, { reply_id, ...injection }: StoredInjection): Injection {
  const reply = reply_id === null ? undefined : getMessage(store, reply_id);
  const text = injection.lines.map((line) => line.text).join('\n');
  return { ...injection, ...pairNames(store, injection), text, reply: reply ? excerptOf(store, reply) : null };
}

/** Past turns, latest first, or by how much their reply is like a pasted one. */
export function browseInjections(store: Store, query: InjectionFilter & PageQuery): Page<Injection> {
  const filter = {
    subject_peer_id: optionalPeerId(store, query.peer),
    observer_peer_id: optionalPeerId(store, query.observer),
    session_id: query.session || undefined,
  };
  if (!query.reply?.trim())
    return mapPage(listInjections(store, filter, query), (injection) => viewOf(store, injection));
  // The pasted text is the reply itself, so the turns around it are no help.
  const { hits } = find(store, operatorScope(store), {
    in: 'messages',
    where: { session_id: filter.session_id },
    text: query.reply,
    limit: REPLIES_CONSIDERED,
    alone: true,
  });
  const replyIds = hits.map(({ row }) => row.id);
  const rank = ({ reply_id }: StoredInjection): number => replyIds.indexOf(reply_id ?? 0);
  const found = listInjections(store, { ...filter, replyIds }, { limit: -1 }).items.sort((a, b) => rank(a) - rank(b));
  return mapPage(slicePage(found, query), (injection) => viewOf(store, injection));
}

/** A line is withdrawn by being sent again outside any section: a fact's under its id, a card's word for word. */
function keyOf({ fact_id, text }: ContextLine): string {
  return fact_id ?? text;
}

/** A session is sent each line once, so most of what lies behind a reply went out before an earlier turn. */
export function viewCarried(store: Store, id: string): Carried {
  const turns = linesUpTo(store, id);
  if (turns.length === 0)
    throw new MemdeskError('not_found', `The turn ${quoted(id)} is not in the log. List the past turns to find one.`);
  const held = new Map<string, ContextLine>();
  for (const lines of turns) {
    for (const line of lines) held.delete(keyOf(line));
    if (lines === turns.at(-1)) break;
    for (const line of lines) if (line.section && !isPassing(line)) held.set(keyOf(line), line);
  }
  return { lines: [...held.values()] };
}
