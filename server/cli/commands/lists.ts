import { MemdeskError } from '../../../shared/errors.ts';
import type { FactOrder } from '../../../shared/schemas/browse.ts';
import type { PageQuery } from '../../../shared/schemas/paging.ts';
import type { Alias, Card, Fact, Message } from '../../../shared/schemas/rows.ts';
import type { Period, Use } from '../../../shared/schemas/validity.ts';
import { quoted } from '../../../shared/text/text.ts';
import { type FactQuery, factFilterOf } from '../../browse/facts.ts';
import { mapPage, slicePage } from '../../store/query.ts';
import type { Store } from '../../store/store.ts';
import { listCards } from '../../store/tables/cards.ts';
import { listFactsBy } from '../../store/tables/facts.ts';
import { listMessages } from '../../store/tables/messages.ts';
import { allPeers, listAliases } from '../../store/tables/peers.ts';
import { listSummaries } from '../../store/tables/reflections.ts';
import { listSessions } from '../../store/tables/sessions.ts';
import { optionalPeerId, requireSession } from '../../store/tables/unknown-names.ts';
import { usesOf } from '../../store/tables/uses.ts';
import { periodOf, zoneOf } from '../../store/tables/validity.ts';
import type { Invocation } from '../command.ts';
import { dateFlag, type TimeFlags, timeAskedBy } from '../date-flags.ts';
import { printPage } from '../output.ts';
import { reading } from '../stores.ts';

export type ListInvocation<Flags = object> = Invocation<
  PageQuery & { peer?: string; observer?: string; session?: string } & Flags
>;

type Columns<Row> = Record<string, (row: Row) => string | number | null>;

const STATUSES = ['active', 'candidate', 'superseded', 'retracted'] as const;

type DatedFact = Fact & Period & Use;

/** A column that no row has anything for is left out, since the text needs the room. */
export function factColumns(rows: readonly DatedFact[]): Columns<DatedFact> {
  return {
    ID: ({ id }) => id,
    PEER: ({ subject_peer_id }) => subject_peer_id,
    OBSERVER: ({ observer_peer_id }) => observer_peer_id,
    STATUS: ({ status, phase }) => (status === 'active' && phase !== 'holds' ? phase : status),
    KIND: ({ kind }) => kind,
    FROM: ({ first_day }) => first_day ?? '-',
    ...(rows.some(({ last_day }) => last_day) && { UNTIL: ({ last_day }) => last_day ?? '-' }),
    ...(rows.some(({ pinned }) => pinned) && { PINNED: ({ pinned }) => (pinned ? 'yes' : 'no') }),
    ...(rows.some(({ use_count }) => use_count > 0) && { USES: ({ use_count }) => use_count }),
    CONTENT: ({ content }) => content,
  };
}

export const MESSAGE_COLUMNS: Columns<Message> = {
  ID: ({ id }) => id,
  'SENT (UTC)': ({ created_at }) => created_at,
  SESSION: ({ session_id }) => session_id,
  PEER: ({ peer_id }) => peer_id,
  CONTENT: ({ content }) => content,
};

const ALIAS_COLUMNS: Columns<Alias> = {
  ALIAS: ({ alias }) => alias,
  PEER: ({ peer_id }) => peer_id,
  VERIFIED: ({ verified }) => (verified ? 'yes' : 'no'),
  SOURCE: ({ source }) => source,
};

const CARD_COLUMNS: Columns<Card> = {
  PEER: ({ subject_peer_id }) => subject_peer_id,
  OBSERVER: ({ observer_peer_id }) => observer_peer_id,
  LINES: ({ items, damaged }) => damaged ?? items.join(' | '),
};

function idsOf(
  store: Store,
  { peer, observer, session }: ListInvocation,
): Record<'peer_id' | 'subject_peer_id' | 'observer_peer_id' | 'session_id', string | undefined> {
  const peer_id = optionalPeerId(store, peer);
  return {
    peer_id,
    subject_peer_id: peer_id,
    observer_peer_id: optionalPeerId(store, observer),
    session_id: session ? requireSession(store, session).id : undefined,
  };
}

export function peers(invocation: ListInvocation): void {
  printPage(invocation, slicePage(reading(invocation.db, allPeers), invocation), {
    ID: ({ id }) => id,
    KIND: ({ kind }) => kind,
    NAME: ({ display_name }) => display_name,
  });
}

export function aliases(invocation: ListInvocation): void {
  printPage(
    invocation,
    reading(invocation.db, (store) => listAliases(store, idsOf(store, invocation), invocation)),
    ALIAS_COLUMNS,
  );
}

export function sessions(invocation: ListInvocation): void {
  printPage(
    invocation,
    reading(invocation.db, (store) => listSessions(store, idsOf(store, invocation), invocation)),
    {
      ID: ({ id }) => id,
      PLATFORM: ({ platform }) => platform,
      'UPDATED (UTC)': ({ updated_at }) => updated_at,
      TITLE: ({ title }) => title,
    },
  );
}

export function cards(invocation: ListInvocation): void {
  printPage(
    invocation,
    reading(invocation.db, (store) => listCards(store, idsOf(store, invocation), invocation)),
    CARD_COLUMNS,
  );
}

export function messages(invocation: ListInvocation): void {
  printPage(
    invocation,
    reading(invocation.db, (store) => listMessages(store, idsOf(store, invocation), 'asc', invocation)),
    MESSAGE_COLUMNS,
  );
}

export function summaries(invocation: ListInvocation): void {
  printPage(
    invocation,
    reading(invocation.db, (store) =>
      listSummaries(store, { session: idsOf(store, invocation).session_id }, invocation),
    ),
    {
      SESSION: ({ scope_id }) => scope_id,
      MESSAGES: (summary) => `${summary.covered_from_message_id ?? '?'}-${summary.covered_to_message_id ?? '?'}`,
      CONTENT: ({ content }) => content,
    },
  );
}

type YesOrNo = true | 'true' | 'false';
type FactFlags = TimeFlags &
  FactOrder &
  Pick<FactQuery, 'kind' | 'source' | 'phase' | 'since' | 'until'> & {
    status: string;
    pinned?: YesOrNo;
    used?: YesOrNo;
  };

export function facts(invocation: ListInvocation<FactFlags>): void {
  const status = [...STATUSES, 'all' as const].find((known) => known === (invocation.status || 'all'));
  if (!status) {
    throw new MemdeskError(
      'invalid',
      `There is no status ${quoted(invocation.status)}. Use ${STATUSES.join(', ')} or all.`,
    );
  }
  const isYes = (given?: YesOrNo): boolean | undefined => (given === undefined ? undefined : given !== 'false');
  const query: FactQuery = {
    ...invocation,
    ...timeAskedBy(invocation),
    status,
    since: dateFlag('--since', invocation.since),
    until: dateFlag('--until', invocation.until),
    pinned: isYes(invocation.pinned),
    used: isYes(invocation.used),
  };
  const page = reading(invocation.db, (store) => {
    const zone = zoneOf(store);
    const listed = listFactsBy(store, factFilterOf(store, query), invocation, invocation);
    return mapPage(listed, (fact) => ({ ...fact, ...periodOf(store, fact.id, zone), ...usesOf(store, fact.id) }));
  });
  printPage(invocation, page, factColumns(page.items));
}
