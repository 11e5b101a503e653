import { type Fact, type Message, type Pair } from '../../../shared/schemas/rows.ts';
import { keyForm } from '../../../shared/text/text.ts';
import { digest } from '../../store/ids.ts';
import type { FactEntry } from '../../store/indexes/index-upkeep.ts';
import type { NewPassage } from '../../store/indexes/passages.ts';
import type { EvidenceTerms } from '../../store/indexes/term-index.ts';
import type { Store } from '../../store/store.ts';
import { grantsOf } from '../../store/tables/grants.ts';
import { turnsAround } from '../../store/tables/messages.ts';
import { wasHeardBy } from '../../store/tables/sessions.ts';
import { termsOf } from '../text/analyse.ts';
import { surroundings } from '../text/surroundings.ts';
import { searchTermsOf } from '../text/word-parts.ts';
import { dateTags, filterTags, peerTag, shelvesOf } from './tags.ts';

// What the index holds for a row: its terms and its tags.

const MOST_CITED = 5;
const CITED_LENGTH = 1_000;

/** Evidence has terms of its own, so that it finds a fact only for someone who may read it. */
export const EVIDENCE_MARKS = { bySubject: '~', byOthers: '^' };

/** Equal for the facts of a pair that make the same statement, and for some that do not: compare the texts too. */
export function statementKey(pair: Pair, content: string): string {
  return digest(pair.subject_peer_id, pair.observer_peer_id, keyForm(content));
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
  const words = searchTermsOf(fact.content);
  const shelves = shelvesOf(fact, grantsOf(store, fact.id));
  const evidenceTerms = evidenceTermsOf(store, fact);
  const marked = (mark: string, terms: string): string[] =>
    terms
      .split(' ')
      .filter(Boolean)
      .map((term) => mark + term);
  const terms = new Set([
    ...words,
    ...shelves.flatMap((shelf) => [shelf, ...words.map((word) => shelf + word)]),
    ...marked(EVIDENCE_MARKS.bySubject, evidenceTerms.by_subject),
    ...marked(EVIDENCE_MARKS.byOthers, `${evidenceTerms.by_others} ${evidenceTerms.question}`),
    ...filterTags(fact),
    ...dateTags(String(fact.created_at)),
  ]);
  return {
    claim: statementKey(fact, fact.content),
    terms: [...terms],
    cited: fact.evidence_message_ids,
    evidenceTerms,
  };
}

/** A merge leaves the speaker's tag out of date, so it only ever adds candidates, and filters nothing. */
export function messageTerms({ content, peer_id, created_at }: Message): string[] {
  return [...searchTermsOf(String(content)), peerTag(peer_id), ...dateTags(String(created_at))];
}

export function passageTerms({ heading, content }: NewPassage): string[] {
  return searchTermsOf(`${heading}\n${content}`);
}
