import type { Fact, Message } from '../../shared/schemas/rows.ts';
import type { Passage } from '../store/indexes/passages.ts';
import type { Store } from '../store/store.ts';
import type { MessageFilter } from '../store/tables/messages.ts';
import type { Meaning } from './meaning/meaning.ts';
import { withMeaning } from './meaning/nearest.ts';
import type { Scope } from './scope.ts';
import type { Corpus, Searchable } from './search/corpus.ts';
import { factCorpus, type SearchedFacts } from './search/fact-corpus.ts';
import { messageCorpus } from './search/message-corpus.ts';
import { claimableText, passageCorpus } from './search/passage-corpus.ts';
import { type EffortName, type Found, type Hit, NOTHING_FOUND, search } from './search/search.ts';
import { visibleFacts, visibleMessages, visibleRepoId } from './visibility.ts';

/** How much further a search looks when some of what it finds may be withheld. */
const ROOM_FOR_WITHHELD = 300;

interface Search {
  text: string;
  /** Negative for no limit. */
  limit: number;
  effort?: EffortName;
}

interface FactSearch extends Search {
  in: 'facts';
  /** The peer whom an agent asks about. It also gets its repository's notes, and in a group whatever is fit for groups. */
  about?: string | undefined;
  where?: Omit<SearchedFacts, 'reader' | 'evidence'>;
  /** By default the messages behind a fact can find it, as far as the scope may read them. */
  evidence?: 'finds' | 'and surroundings' | 'ignored';
  meaning?: Meaning;
}

interface MessageSearch extends Search {
  in: 'messages';
  where?: Omit<MessageFilter, 'heard_by'>;
  /** By a message's own words, with no help from the turns around it or the facts that cite it. */
  alone?: true;
  meaning?: Meaning;
}

interface PassageSearch extends Search {
  in: 'passages';
  /** For the operator. An agent reads only the repository that it works in. */
  repoId?: string;
}

/** The best rows for a text, of those that the scope may read. A `where` narrows that, and never widens it. */
export function find(store: Store, scope: Scope, wanted: FactSearch): Found<Fact>;
export function find(store: Store, scope: Scope, wanted: MessageSearch): Found<Message>;
export function find(store: Store, scope: Scope, wanted: PassageSearch): Found<Passage>;
export function find(
  store: Store,
  scope: Scope,
  wanted: FactSearch | MessageSearch | PassageSearch,
): Found<Searchable> {
  switch (wanted.in) {
    case 'facts':
      return unwithheld(scope, factsIn(store, scope, wanted), wanted);
    case 'messages':
      return unwithheld(scope, messagesIn(store, scope, wanted), wanted);
    case 'passages':
      return unwithheld(scope, passagesIn(store, scope, wanted), wanted, claimableText);
  }
}

function factsIn(store: Store, scope: Scope, { about, where, evidence, meaning }: FactSearch): Corpus<Fact> | null {
  const { requester } = scope;
  const inTime = where?.status === 'active' && !where.phase ? { held: scope.held } : {};
  const visible = requester ? visibleFacts(store, { ...scope, requester }, about) : inTime;
  const filter = visible && narrowed(visible, where);
  if (!filter) return null;
  const searched = evidence === 'ignored' ? { ...filter, evidence: 'none' as const } : filter;
  return withMeaning(store, 'facts', factCorpus(store, searched, scope.asOf, evidence === 'and surroundings'), meaning);
}

function messagesIn(store: Store, scope: Scope, { where, alone, meaning }: MessageSearch): Corpus<Message> | null {
  const visible = visibleMessages(scope);
  const filter = visible && narrowed(visible, where);
  if (!visible || !filter) return null;
  const corpus = messageCorpus(store, filter, visible);
  return withMeaning(store, 'messages', alone ? { ...corpus, widen: undefined } : corpus, meaning);
}

function passagesIn(store: Store, { requester }: Scope, wanted: PassageSearch): Corpus<Passage> | null {
  const repoId = requester ? visibleRepoId(requester) : wanted.repoId;
  return repoId ? passageCorpus(store, repoId) : null;
}

/** Both filters at once, or `null` if they contradict each other. */
function narrowed<Filter extends object>(visible: Filter, where: object = {}): Filter | null {
  const given = Object.entries(where).filter(([, value]) => value !== undefined);
  const agree = given.every(([key, value]) => value === (Reflect.get(visible, key) ?? value));
  return agree ? { ...visible, ...Object.fromEntries(given) } : null;
}

function unwithheld<Row extends Searchable>(
  { withheld }: Scope,
  corpus: Corpus<Row> | null,
  { text, limit, effort }: Search,
  textOf = (row: Row): string => String(row.content),
): Found<Row> {
  if (!corpus) return NOTHING_FOUND;
  if (!withheld?.isNeeded) return search(corpus, text, limit, effort);
  const found = search(corpus, text, limit < 0 ? limit : limit + ROOM_FOR_WITHHELD, effort);
  // A claim is explained once it has withheld something, so no row past the limit is put to it.
  const hits: Hit<Row>[] = [];
  for (const hit of found.hits) if (hits.length !== limit && !withheld.withholds(textOf(hit.row))) hits.push(hit);
  return { ...found, hits };
}
