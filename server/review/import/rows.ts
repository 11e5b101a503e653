import type { Change } from '../../../shared/changes/changes.ts';
import type { ImportRow, ImportTable, ImportWrites } from '../../../shared/schemas/imports.ts';
import { isLive, type Message, type Pair } from '../../../shared/schemas/rows.ts';
import { idIn } from '../../../shared/schemas/sharing.ts';
import { validityIn } from '../../../shared/schemas/validity.ts';
import { quoted, sameLines } from '../../../shared/text/text.ts';
import { factsStating } from '../../recall/similar.ts';
import { digest } from '../../store/ids.ts';
import type { Journal } from '../../store/ledger/journal.ts';
import { parseOwn } from '../../store/query.ts';
import { getRow, keyOf, type Row, type Table } from '../../store/rows.ts';
import { getCard } from '../../store/tables/cards.ts';
import { importMessages, messageIdBySource } from '../../store/tables/imports.ts';
import { messageIdsAfter } from '../../store/tables/messages.ts';
import { getAlias, getPeer, nameOf, resolvePeer } from '../../store/tables/peers.ts';
import { addRepo } from '../../store/tables/repos.ts';
import { importedPeer, MARKDOWN_SOURCE } from '../identity/accounts.ts';
import { cardAdditions, mergeLines, writeCard } from '../ops/cards.ts';
import { setValidity } from '../ops/dating.ts';
import { existingShares, grant } from '../ops/grants.ts';
import { planNewTeam } from '../ops/sharing.ts';
import type { Sieve } from '../proposals/repeats.ts';
import type { Sifters } from './forgotten.ts';

// An import only adds. Whatever the store already has may carry a person's edits, and stays as it is.

const MESSAGES_AT_ONCE = 250;

export interface ImportRun {
  journal: Journal;
  writes: ImportWrites;
  /** The stored peer behind each id that the source uses, which differs after a merge or for an alias. */
  peerIds: Map<string, string>;
  /** Memberships known to exist, so that a message need not look its own up. */
  members: Set<string>;
  /** By source id. They are inserted together, before any other row and before the transaction ends. */
  heldMessages: Map<string, Omit<Message, 'id'>>;
  skipsKnownStatements: boolean;
  /** `null` while nothing has been forgotten. */
  sifters: Sifters | null;
  withoutRejected: Sieve;
  warn(message: string): void;
}

function addIfAbsent({ journal }: ImportRun, table: Table, row: Row): boolean {
  const isAbsent = !getRow(journal.store, table, keyOf(table, row));
  if (isAbsent) journal.insert(table, row);
  return isAbsent;
}

export function storedId(run: ImportRun, peerId: string): string {
  return run.peerIds.get(peerId) ?? resolvePeer(run.journal.store, peerId)?.id ?? peerId;
}

function storedPair(run: ImportRun, pair: Pair): Pair {
  return {
    subject_peer_id: storedId(run, pair.subject_peer_id),
    observer_peer_id: storedId(run, pair.observer_peer_id),
  };
}

function addMember(run: ImportRun, member: ImportRow<'session_peers'>, joined_at: string): void {
  const peer_id = storedId(run, member.peer_id);
  const key = JSON.stringify([member.session_id, peer_id]);
  if (run.members.has(key)) return;
  addIfAbsent(run, 'session_peers', {
    session_id: member.session_id,
    peer_id,
    role: member.role,
    joined_at,
    left_at: member.left_at ?? null,
  });
  run.members.add(key);
}

function wasRejected(run: ImportRun, what: string, change: Change): boolean {
  const [rejection] = run.withoutRejected(change).dropped;
  if (rejection) run.warn(`${what} was left out, because it was rejected in ${rejection.proposal_id}.`);
  return rejection !== undefined;
}

/** A forget by an earlier release dropped the importer's copy. A Markdown import's facts still show which lines it brought. */
function lostCopy({ journal, sifters }: ImportRun, pair: Pair, lines: string[]): string[] | undefined {
  const wasImported = (line: string): boolean =>
    factsStating(journal.store, pair, line).some(({ source }) => source === MARKDOWN_SOURCE);
  const imported = sifters ? [...new Set(lines)].filter(wasImported) : [];
  return imported.length > 0 ? imported : undefined;
}

/** Local edits win. What the source has changed since the last import is merged in around them. */
function importCard(run: ImportRun, card: ImportRow<'cards'>): void {
  const { journal } = run;
  const key = { ...storedPair(run, card), scope: card.scope, scope_id: card.scope_id };
  const id = digest(card.source ?? '', card.subject_peer_id, card.observer_peer_id, card.scope, card.scope_id);
  const lastJson = getRow(journal.store, 'desk_imported_cards', [id])?.lines_json;
  const current = getCard(journal.store, key)?.items;
  const last =
    typeof lastJson === 'string'
      ? parseOwn<string[]>(lastJson)
      : lostCopy(run, key, [...(current ?? []), ...card.items]);
  const items = card.items.filter(
    (line) =>
      current?.includes(line) || !wasRejected(run, `The card line ${quoted(line)}`, cardAdditions(key, [], [line])),
  );
  run.writes.cards_upserted += 1;
  if (lastJson && last && sameLines(last, items)) return;

  const lines = current ? last && mergeLines(last, items, current) : items;
  if (!lines && current && !sameLines(current, items)) {
    run.warn(
      `${nameOf(journal.store, key.subject_peer_id)} already has a card that differs from the imported one. It was kept as it is.`,
    );
  }
  if (lines && !(current && sameLines(lines, current))) writeCard(journal, key, lines);
  if (lines) journal.upsert('desk_imported_cards', { id, lines_json: JSON.stringify(items) });
}

const WRITERS: { [T in ImportTable]: (run: ImportRun, row: ImportRow<T>, now: string) => void } = {
  peers(run, { id, display_name, kind, metadata, created_at, known_as }, now) {
    const { store } = run.journal;
    const existing = importedPeer(store, id) ?? (known_as === undefined ? undefined : resolvePeer(store, known_as));
    if (!existing)
      run.journal.insert('peers', {
        id,
        display_name,
        kind,
        created_at: created_at ?? now,
        metadata_json: JSON.stringify(metadata),
      });
    run.peerIds.set(id, existing?.id ?? id);
    run.writes.peers_upserted += 1;
  },
  aliases(run, { alias, source, confidence, verified, ...row }, now) {
    const { store } = run.journal;
    const peer_id = storedId(run, row.peer_id);
    run.writes.aliases_upserted += 1;
    if (alias !== peer_id && getPeer(store, alias) && !getAlias(store, alias)) {
      return run.warn(`The alias ${quoted(alias)} was not added to ${peer_id}, because it is the id of another peer.`);
    }
    addIfAbsent(run, 'peer_aliases', {
      alias,
      peer_id,
      source,
      confidence,
      verified: Number(verified),
      created_at: now,
    });
  },
  teams({ journal }, { members, ...team }) {
    if (getRow(journal.store, 'desk_teams', [team.share])) return;
    planNewTeam(journal.store, team)(journal);
    for (const agent_id of members) journal.insert('desk_members', { share: team.share, agent_id });
  },
  sessions(run, { id, profile_id, platform, external_id, title, scope, metadata, ...times }, now) {
    const display_name = profile_id.toLowerCase().replace(/(?<!\p{L})\p{L}/gu, (letter) => letter.toUpperCase());
    addIfAbsent(run, 'profiles', { id: profile_id, display_name, created_at: now });
    const created_at = times.created_at ?? now;
    const updated_at = times.updated_at ?? created_at;
    addIfAbsent(run, 'sessions', {
      id,
      profile_id,
      platform,
      external_id,
      title,
      scope,
      created_at,
      updated_at,
      metadata_json: JSON.stringify(metadata),
    });
    run.writes.sessions_upserted += 1;
  },
  session_peers(run, member, now) {
    addMember(run, member, now);
    run.writes.session_peers_upserted += 1;
  },
  messages(run, message, now) {
    const { source_message_id } = message;
    if (run.heldMessages.has(source_message_id) || messageIdBySource(run.journal.store, source_message_id)) {
      run.writes.messages_skipped_existing += 1;
      return;
    }
    const created_at = message.created_at ?? now;
    addMember(run, { ...message, role: message.role === 'assistant' ? 'assistant' : 'participant' }, created_at);
    run.heldMessages.set(source_message_id, {
      ...message,
      peer_id: storedId(run, message.peer_id),
      created_at,
      metadata_json: JSON.stringify(message.metadata),
    });
    run.writes.messages_inserted += 1;
  },
  cards: importCard,
  facts(run, { id, kind, content, confidence, status, source, metadata, shares = [], ...fact }, now) {
    const { store } = run.journal;
    const pair = storedPair(run, fact);
    if (getRow(store, 'facts', [id]) || (run.skipsKnownStatements && factsStating(store, pair, content).length > 0)) {
      run.writes.facts_skipped_existing += 1;
      return;
    }
    const columns = { ...pair, kind, content, confidence, status, source };
    const change: Change = { op: 'add_fact', fact_id: id, ...columns, evidence_message_ids: [], shares };
    if (isLive(status) && wasRejected(run, `The fact ${quoted(content)}`, change)) return;
    const created_at = fact.created_at ?? now;
    const evidence_json = JSON.stringify(fact.evidence_message_ids);
    run.journal.insert('facts', {
      id,
      ...columns,
      evidence_json,
      created_at,
      updated_at: fact.updated_at ?? created_at,
    });
    run.journal.upsert('desk_fact_notes', { fact_id: id, provenance_json: JSON.stringify(metadata) });
    if (fact.valid_until || fact.pinned) setValidity(run.journal, id, validityIn(fact));
    grant(run.journal, id, existingShares(store, shares));
    const [repoId] = shares.flatMap((share) => idIn(share, 'repo') ?? []);
    if (repoId && fact.repo_name) addRepo(store, { id: repoId, name: fact.repo_name });
    run.writes.facts_inserted += 1;
  },
  summaries(run, { id, session_id, content, model, ...summary }, now) {
    const { store } = run.journal;
    const to = messageIdBySource(store, summary.covered_to_source_message_id ?? '') ?? null;
    const from = to === null ? null : (messageIdsAfter(store, session_id, 0, 1)[0] ?? null);
    const created_at = summary.created_at ?? now;
    const row = {
      id,
      scope: 'session',
      scope_id: session_id,
      content,
      covered_from_message_id: from,
      covered_to_message_id: to,
      model,
    };
    if (addIfAbsent(run, 'summaries', { ...row, created_at, updated_at: created_at }))
      run.writes.summaries_inserted += 1;
  },
};

export function writeHeldMessages({ journal, heldMessages }: ImportRun): void {
  importMessages(journal.store, journal.historyId, [...heldMessages.values()]);
  heldMessages.clear();
}

export function writeRow<T extends ImportTable>(run: ImportRun, table: T, row: ImportRow<T>): void {
  if (table !== 'messages' || run.heldMessages.size >= MESSAGES_AT_ONCE) writeHeldMessages(run);
  const allowed = run.sifters ? run.sifters[table](row) : row;
  if (allowed) WRITERS[table](run, allowed, run.journal.startedAt);
  else run.warn('Some rows were left out, because they have been forgotten.');
}
