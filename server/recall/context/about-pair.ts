import { dayOf } from '../../../shared/dates.ts';
import type { ContextLine } from '../../../shared/schemas/context.ts';
import { type Pair, pairOf } from '../../../shared/schemas/rows.ts';
import { cached } from '../../store/cached.ts';
import type { Store } from '../../store/store.ts';
import { cardLines } from '../../store/tables/cards.ts';
import { recentSummaries, summariesFor } from '../../store/tables/reflections.ts';
import { tookPart } from '../../store/tables/sessions.ts';
import { zoneOf } from '../../store/tables/validity.ts';
import type { Scope } from '../scope.ts';
import { type Requester, visiblePair } from '../visibility.ts';
import { asOfLines, cardLine, pairLines, recentLine, sessionLines, summaryLine } from './context-lines.ts';

// The lines of a context that are not facts.

const RECENT_SESSIONS = 3;

type About = Record<'identity' | 'card' | 'summaries' | 'recent', ContextLine[]>;

const NOTHING: About = { identity: [], card: [], summaries: [], recent: [] };

const identityOf = cached('memory changes', pairLines);
const cardOf = cached('memory changes', (store, pair: Pair) =>
  cardLines(store, pair).map((item) => ({ item, line: cardLine(item) })),
);

/** A session moves up with each turn, which is no change to memory. */
const recentLines = cached('any write', (store, pair: Pair, which: Parameters<typeof recentSummaries>[2]) =>
  recentSummaries(store, pair, which, RECENT_SESSIONS).map((summary) =>
    recentLine(summary, dayOf(zoneOf(store), summary.said_at)),
  ),
);

interface Asked {
  session: string | undefined;
  isNewSession: boolean;
  /** Card lines that the prompt has from elsewhere. */
  isHeld: (line: string) => boolean;
}

export function aboutPair(store: Store, scope: Scope<Requester>, given: Pair, asked: Asked): About {
  const { requester, held, withheld } = scope;
  const { session, isNewSession, isHeld } = asked;
  if (!visiblePair(requester, given.subject_peer_id)) return NOTHING;
  const pair = pairOf(given);
  const identity = [...identityOf(store, pair), ...sessionLines(store, session)];
  if (held.when === 'then') return { ...NOTHING, identity: [...identity, ...asOfLines(held.day)] };

  const isOpen = ({ text }: ContextLine): boolean => !withheld?.withholds(text);
  const summaries =
    session && tookPart(store, session, pair.subject_peer_id)
      ? summariesFor(store, { session_id: session, observer_peer_id: pair.observer_peer_id }).map(summaryLine)
      : [];
  // A summary tells what everyone there said, and only the owner may hear of others.
  const which = { except: session, isPrivateOnly: requester.audience.kind !== 'owner', repoId: requester.repoId };
  const recent = isNewSession ? recentLines(store, pair, which) : [];
  return {
    identity,
    card: cardOf(store, pair).flatMap(({ line, item }) => (isOpen(line) && !isHeld(item) ? line : [])),
    summaries: summaries.filter(isOpen),
    recent: recent.filter(isOpen),
  };
}
