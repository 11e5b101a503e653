import { randomBytes } from 'node:crypto';
import type { ForgetItem } from '../../../shared/schemas/forget.ts';
import type { Alias, Fact, Message, Peer, Session, Summary } from '../../../shared/schemas/rows.ts';
import { lightForm, plural, statementForm } from '../../../shared/text/text.ts';
import { digest } from '../../store/ids.ts';
import { everyRow, type Numbered } from '../../store/ledger/erasure.ts';
import type { Mark } from '../../store/ledger/forgotten.ts';
import { sessionsOpenAt, wordingsOf } from '../../store/ledger/provenance.ts';
import type { Row } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { type CardRow, readCardLines } from '../../store/tables/cards.ts';
import { type FactRow, getFacts, toFact } from '../../store/tables/facts.ts';
import { nameOf } from '../../store/tables/peers.ts';
import { CLOSED } from '../../store/tables/sessions.ts';
import { SUBAGENT_SOURCE, sessionsOfNotes } from './lineage.ts';
import type { Target } from './target.ts';
import { anyText } from './values.ts';

// Finds the target and its mentions in the tables of hermes-local-memory.

/** One row that goes, or one part of a row. */
export interface Cut {
  table: 'peers' | 'peer_aliases' | 'sessions' | 'messages' | 'facts' | 'cards' | 'summaries';
  row: Numbered;
  /** What records may know it by. */
  id?: string | number;
  text?: string;
  /** A fact's earlier texts. */
  wordings?: string[];
  /** The row stays, with these values, or without this card line, or under this session id. */
  instead?: { values: Row } | { withoutLine: string } | { sessionId: string };
  marks: Mark[];
}

export type Match = Omit<ForgetItem, 'count' | 'optional'> & { cuts: Cut[] };
type Why = Pick<ForgetItem, 'reason' | 'ticked'>;

const DERIVED: Why = { reason: 'derived', ticked: true };
const PERHAPS_DERIVED: Why = { reason: 'derived', ticked: false };

class Search {
  readonly matches = new Map<string, Match>();
  /** The messages that go because they are the target or a part of it. */
  private readonly sources = new Set<number>();
  /** The statements of the facts that go, by subject, to find the card lines that repeat them. */
  private readonly statements = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly target: Target,
  ) {}

  peers(): void {
    const { peerId, peerIds } = this.target;
    for (const row of everyRow<Peer>(this.store, 'peers')) {
      const cut = { table: 'peers' as const, row, marks: [] };
      if (row.id === peerId)
        this.own('peer', 'The peer', { ...cut, id: row.id, marks: peerIds.map((id) => ['peer', id]) });
      else this.details(cut, `Peer ${row.id}`, { display_name: row.id, metadata_json: '{}' });
    }
    for (const row of everyRow<Alias>(this.store, 'peer_aliases')) {
      const cut: Cut = { table: 'peer_aliases', row, marks: [] };
      if (row.peer_id === peerId) this.own('alias', 'alias', cut);
      else
        this.add('alias', row.alias, this.mention(row.alias), row.alias, `Of ${this.name(row.peer_id)}`, {
          ...cut,
          id: row.alias,
          marks: [['peer', row.alias]],
        });
    }
  }

  sessions(): void {
    for (const row of everyRow<Session>(this.store, 'sessions')) {
      const cut: Cut = { table: 'sessions', row, id: row.id, marks: [['session', row.id]] };
      const where = `Session ${row.id}`;
      if (this.target.sessionIds.has(row.id)) {
        this.withSession(row.id, { ...cut, text: row.title ?? '' });
        continue;
      }
      this.details({ table: 'sessions', row, marks: [] }, where, {
        title: null,
        platform: null,
        external_id: null,
        // Without that mark, any agent could read it.
        metadata_json: JSON.stringify(String(row.metadata_json).includes(`"${CLOSED}"`) ? { [CLOSED]: 1 } : {}),
      });
      const instead = { sessionId: `session-${randomBytes(6).toString('hex')}` };
      const why = this.target.isMention(row.id) ? { reason: 'mention' as const, ticked: true } : null;
      this.add('details', `id of ${row.id}`, why, "The session's id, which is replaced", where, {
        table: 'sessions',
        row,
        marks: cut.marks,
        instead,
      });
    }
  }

  messages(): void {
    const { peerId, messageId, sessionIds, fact } = this.target;
    const cited = new Set(
      getFacts(this.store, fact ? [fact.id, ...fact.replaced] : []).flatMap((one) => one.evidence_message_ids),
    );
    for (const row of everyRow<Message>(this.store, 'messages')) {
      const { id, session_id, source_message_id } = row;
      const text = String(row.content);
      const marks = (): Mark[] => [
        source_message_id === null ? ['said', session_id, lightForm(text)] : ['source message', source_message_id],
      ];
      const cut = (): Cut => ({ table: 'messages', row, id, text, marks: marks() });
      const isOwn = row.peer_id === peerId || id === messageId;
      if (isOwn || sessionIds.has(session_id)) this.sources.add(id);
      const why = this.mention(text) ?? (cited.has(id) ? { reason: 'source' as const, ticked: false } : null);
      if (isOwn) this.own('message', 'message', cut());
      else if (sessionIds.has(session_id)) this.withSession(session_id, cut());
      else if (why) this.add('message', id, why, text, `${this.name(row.peer_id)}, ${row.created_at} UTC`, cut());
      else if (source_message_id !== null || row.metadata_json !== '{}')
        this.details({ table: 'messages', row, marks: marks() }, `Message ${id}`, {
          source_message_id: null,
          metadata_json: '{}',
        });
    }
  }

  facts(): void {
    const { peerId, sessionIds, fact: named } = this.target;
    const namedStatements = new Set(named?.wordings.map(statementForm));
    const noteSessions = sessionIds.size > 0 ? sessionsOfNotes(this.store) : null;
    for (const row of everyRow<FactRow>(this.store, 'facts')) {
      const fact = toFact(row);
      const { id, content, subject_peer_id, observer_peer_id, evidence_message_ids: cited } = fact;
      const isOwn = id === named?.id || [subject_peer_id, observer_peer_id].includes(peerId ?? '');
      const isNamed = subject_peer_id === named?.subject_peer_id && namedStatements.has(statementForm(content));
      const isDerived = cited.length > 0 && cited.every((messageId) => this.sources.has(messageId));
      const basis =
        isNamed || isDerived || named?.replaced.has(id) ? DERIVED : noteSessions && this.asNote(fact, noteSessions);
      const why =
        (basis?.ticked ? basis : null) ??
        this.mention([id, content, row.kind, row.source, row.scope_id]) ??
        (named?.perhapsReplaced.has(id) ? PERHAPS_DERIVED : basis) ??
        this.asRevived(subject_peer_id, content);
      if (!isOwn && !why) continue;

      const wordings = wordingsOf(this.store, id);
      const statements = [...new Set([content, ...wordings].map(statementForm))];
      const marks = statements.map((statement): Mark => ['claim', subject_peer_id, statement]);
      const cut: Cut = { table: 'facts', row, id, text: content, wordings, marks: [['fact', id], ...marks] };
      const where = `About ${this.name(subject_peer_id)}${fact.status === 'active' ? '' : `, ${fact.status}`}`;
      if (isOwn) this.own('fact', 'fact', cut);
      else this.add('fact', id, why, content, where, cut);
      if (basis?.ticked) for (const statement of statements) this.statements.add(`${subject_peer_id} ${statement}`);
    }
    for (const statement of namedStatements) this.statements.add(`${named?.subject_peer_id} ${statement}`);
  }

  cards(): void {
    for (const row of everyRow<CardRow>(this.store, 'cards')) {
      const { subject_peer_id, observer_peer_id, scope_id } = row;
      const { items, damaged } = readCardLines(row.content_json);
      const marksOf = (lines: string[]): Mark[] => lines.map((line) => ['claim', subject_peer_id, statementForm(line)]);
      const whole: Cut = { table: 'cards', row, marks: marksOf(items) };
      const [card, where] = [
        [subject_peer_id, observer_peer_id, scope_id],
        `On the card of ${this.name(subject_peer_id)}`,
      ];
      const wholeWhy = this.mention([scope_id, damaged ? row.content_json : '']);
      if ([subject_peer_id, observer_peer_id].includes(this.target.peerId ?? '')) this.own('card', 'card', whole);
      else if (wholeWhy) this.add('card', digest(...card), wholeWhy, String(row.content_json), where, whole);
      else {
        for (const line of new Set(items)) {
          const why = this.statements.has(`${subject_peer_id} ${statementForm(line)}`)
            ? DERIVED
            : (this.mention(line) ?? this.asRevived(subject_peer_id, line));
          const cut = { ...whole, text: line, instead: { withoutLine: line }, marks: marksOf([line]) };
          this.add('card', digest(...card, line), why, line, where, cut);
        }
      }
    }
  }

  summaries(): void {
    const { peerId, sessionIds, summaryIds, messageId = 0, messageSessionId } = this.target;
    for (const row of everyRow<Summary>(this.store, 'summaries')) {
      const { id, scope_id, covered_from_message_id: from, covered_to_message_id: to } = row;
      const text = String(row.content);
      const cut: Cut = { table: 'summaries', row, id, text, marks: [['summary', id]] };
      const covers = messageSessionId === scope_id && messageId >= (from ?? 0) && messageId <= (to ?? messageId);
      // A session may have the same id as a peer.
      if ((scope_id === peerId && row.scope !== 'session') || summaryIds.includes(id))
        this.own('summary', 'summary', cut);
      else if (sessionIds.has(scope_id)) this.withSession(scope_id, cut);
      else
        this.add(
          'summary',
          id,
          covers ? DERIVED : this.mention([id, text, row.model]),
          text,
          `Of session ${scope_id}`,
          cut,
        );
    }
  }

  /** A subagent's note cites no message. One that names no session either is placed by its time. */
  private asNote(fact: Fact, noteSessions: Map<string, string>): Why | null {
    const known = noteSessions.get(fact.id);
    if (known === undefined && fact.source !== SUBAGENT_SOURCE) return null;
    const sessions = known === undefined ? sessionsOpenAt(this.store, fact) : [known];
    const going = sessions.filter((id) => this.target.sessionIds.has(id));
    if (going.length === 0) return null;
    return going.length === sessions.length ? DERIVED : PERHAPS_DERIVED;
  }

  private asRevived(subjectId: string, text: string): Why | null {
    const { fact } = this.target;
    if (fact?.subject_peer_id !== subjectId) return null;
    return fact.revivedWordings.some((wording) => statementForm(wording) === statementForm(text))
      ? PERHAPS_DERIVED
      : null;
  }

  private name(peerId: string): string {
    return nameOf(this.store, peerId);
  }

  private mention(value: unknown): Why | null {
    if (anyText(value, this.target.isMention)) return { reason: 'mention', ticked: true };
    return anyText(value, this.target.mayBeMention) ? { reason: 'mention', ticked: false } : null;
  }

  private add(
    kind: ForgetItem['kind'],
    id: string | number,
    why: Why | null,
    text: string,
    where: string,
    cut: Cut,
  ): Match | null {
    if (!why) return null;
    const key = `${kind}:${id}`;
    const match = this.matches.get(key) ?? { key, kind, ...why, text, where, cuts: [] };
    match.cuts.push(cut);
    this.matches.set(key, match);
    return match;
  }

  /** The target's own rows are not for choosing among, so each kind is one line. */
  private own(kind: ForgetItem['kind'], noun: string, cut: Cut): void {
    const match = this.add(kind, 'all', { reason: 'target', ticked: true }, '', '', cut);
    const isNamed = kind === 'peer' || kind === this.target.kind;
    const nouns = { alias: 'aliases', summary: 'summaries' }[noun] ?? `${noun}s`;
    if (match) match.text = isNamed ? (cut.text ?? this.target.title) : plural(match.cuts.length, noun, nouns);
  }

  /** An agent's replies to a person are about that person, so a conversation with nobody else goes as one. */
  private withSession(sessionId: string, cut: Cut): void {
    const why: Why = this.target.kind === 'session' ? { reason: 'target', ticked: true } : DERIVED;
    const match = this.add('session', sessionId, why, cut.text || sessionId, '', cut);
    const others = match ? match.cuts.length - 1 : 0;
    if (match && others > 0) match.where = `With ${plural(others, 'message or summary', 'messages and summaries')}`;
  }

  /** A row that mentions the target only in passing keeps all but those columns. */
  private details(cut: Cut, where: string, blanks: Row): void {
    const mentioning = Object.entries(blanks).filter(([column]) =>
      anyText({ [column]: cut.row[column] }, this.target.isMention),
    );
    if (mentioning.length === 0) return;
    const text = mentioning.map(([column]) => String(cut.row[column])).join(' ');
    this.add('details', where, { reason: 'mention', ticked: true }, text, where, {
      ...cut,
      instead: { values: Object.fromEntries(mentioning) },
    });
  }
}

/** It only reads. Messages come before facts and facts before cards, since each may rest on the one before. */
export function findInMemory(store: Store, target: Target): Match[] {
  const search = new Search(store, target);
  for (const table of ['peers', 'sessions', 'messages', 'facts', 'cards', 'summaries'] as const) search[table]();
  return [...search.matches.values()];
}
