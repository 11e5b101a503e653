import { type Fact, type Message, type Pair } from '../../shared/rows.ts';
import { claimForm } from '../../shared/text.ts';
import type { FactFilter } from '../store/facts.ts';
import { digest } from '../store/ids.ts';
import { turnsAround } from '../store/messages.ts';
import { wasHeardBy } from '../store/sessions.ts';
import type { Store } from '../store/store.ts';
import type { EvidenceTerms, FactEntry } from '../store/term-index.ts';
import { termsOf } from './analyse.ts';
import { surroundings } from './surroundings.ts';

// What the index holds for a row: its terms, and tags, which are terms that no text yields.

const MOST_CITED = 5;
const CITED_LENGTH = 1_000;

/** Evidence has terms of its own, so that it finds a fact only for someone who may read it. */
export const EVIDENCE_MARKS = { bySubject: '~', byOthers: '^' };

/** Equal for the facts of a pair that make the same claim. */
export function claimKey(pair: Pair, content: string): string {
  return digest(pair.subject_peer_id, pair.observer_peer_id, claimForm(content));
}

const tag = (...parts: string[]): string => `@${digest(...parts).slice(0, 8)}`;

export const peerTag = (peerId: string): string => tag('peer', peerId);
/** For a month as `MM`, or a day as `MM-DD`. */
export const dateTag = (date: string): string => `@${date.replace(/\D/g, '')}`;

function dateTags(timestamp: string): string[] {
  return [timestamp.slice(5, 7), timestamp.slice(5, 10)].map(dateTag);
}

/** They let the index apply a filter without reading any fact. Most searches are for a pair's active facts, so those need one. */
export function filterTags({ subject_peer_id, observer_peer_id, status, kind, source }: FactFilter): string[] {
  const whose =
    subject_peer_id && observer_peer_id && status
      ? [tag('pair', subject_peer_id, observer_peer_id, status)]
      : [
          subject_peer_id && peerTag(subject_peer_id),
          observer_peer_id && tag('observer', observer_peer_id),
          status && tag('status', status),
        ];
  return [...whose, kind && tag('kind', kind), source && tag('source', source)].filter((term) =>
    Boolean(term),
  ) as string[];
}

/** Only conversations that the fact's observer may read are used. */
export function evidenceTermsOf(store: Store, fact: Fact): EvidenceTerms {
  const fields: Record<keyof EvidenceTerms, string[]> = { by_subject: [], by_others: [], question: [], nearby: [] };
  for (const id of fact.evidence_message_ids.slice(0, MOST_CITED)) {
    const turns = turnsAround(store, id, 2);
    const at = turns.findIndex((turn) => turn.id === id);
    const cited = turns[at];
    if (!cited || !wasHeardBy(store, cited.session_id, fact.observer_peer_id)) continue;
    const { question, nearby } = surroundings(turns, at);
    const terms = termsOf(String(cited.content).slice(0, CITED_LENGTH)).join(' ');
    fields[cited.peer_id === fact.subject_peer_id ? 'by_subject' : 'by_others'].push(terms);
    fields.question.push(question);
    fields.nearby.push(nearby);
  }
  const joined = (field: keyof EvidenceTerms): string => fields[field].join(' ').trim();
  return {
    by_subject: joined('by_subject'),
    by_others: joined('by_others'),
    question: joined('question'),
    nearby: joined('nearby'),
  };
}

export function factEntry(store: Store, fact: Fact): FactEntry {
  const { subject_peer_id, observer_peer_id, status } = fact;
  const evidenceTerms = evidenceTermsOf(store, fact);
  const marked = (mark: string, terms: string): string[] =>
    terms
      .split(' ')
      .filter(Boolean)
      .map((term) => mark + term);
  const terms = new Set([
    ...termsOf(fact.content),
    ...marked(EVIDENCE_MARKS.bySubject, evidenceTerms.by_subject),
    ...marked(EVIDENCE_MARKS.byOthers, `${evidenceTerms.by_others} ${evidenceTerms.question}`),
    ...[fact, { subject_peer_id, status }, { observer_peer_id }].flatMap(filterTags),
    ...dateTags(String(fact.created_at)),
  ]);
  return { claim: claimKey(fact, fact.content), terms: [...terms], cited: fact.evidence_message_ids, evidenceTerms };
}

/** A merge leaves the speaker's tag out of date, so it only ever adds candidates, and filters nothing. */
export function messageTerms({ content, peer_id, created_at }: Message): string[] {
  return [...termsOf(String(content)), peerTag(peer_id), ...dateTags(String(created_at))];
}
