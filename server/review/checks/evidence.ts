import type { Flag } from '../../../shared/schemas/proposals.ts';
import type { Message } from '../../../shared/schemas/rows.ts';
import { lightForm, quoted, statementForm } from '../../../shared/text/text.ts';
import { termsOf } from '../../recall/text/analyse.ts';
import type { Store } from '../../store/store.ts';
import { nameOf } from '../../store/tables/peers.ts';
import type { CheckInput, Statement } from './check.ts';

/** Someone else's words: quoted lines, a forwarded message, or reported speech in quotation marks. */
const QUOTATION =
  /^[ \t]*>.*$|^[- ]*(?:begin )?forwarded (?:message|from)[\s\S]*|(?<=\b(?:said|says|wrote|writes|told \w{1,20}|texted|asked|replied)\b[^"“\n]{0,20})["“](?:[^"“”]*“){0,3}[^"“”]+["”]|(?<=\bwrote:\r?\n)(?![ \t\r\n]*>)[\s\S]*/gim;
const ENDS_INSIDE_NUMBER = /(?:\d|(?:^|\P{L})[-–—−.,])$/u;

export function noEvidenceFlags(_store: Store, { statement }: CheckInput): Flag[] {
  if (!statement?.needsEvidence || statement.evidence?.length) return [];
  return [{ code: 'no_evidence', message: 'No evidence: it cites no stored message.' }];
}

export function falseQuoteFlags(_store: Store, { statement }: CheckInput): Flag[] {
  const { quote, evidence } = statement ?? {};
  if (!quote || !evidence || evidence.some(({ content }) => holdsQuote(content, quote))) return [];
  return [{ code: 'false_quote', message: `The quote ${quoted(quote)} is in none of the cited messages.` }];
}

/** Warns unless the evidence is its subject's own words. */
export function speakerFlags(store: Store, { statement }: CheckInput): Flag[] {
  if (!statement?.evidence?.length) return [];
  const { evidence, subject_peer_id } = statement;
  const own = evidence.filter(({ peer_id }) => peer_id === subject_peer_id);
  const subject = nameOf(store, subject_peer_id);
  if (own.length === 0) {
    const speakers = [...new Set(evidence.map(({ peer_id }) => nameOf(store, peer_id)))].join(' and ');
    const who = `the speaker is ${speakers}, the subject is ${subject}`;
    return evidence.every(({ role }) => role === 'assistant')
      ? [{ code: 'assistant_evidence', message: `Only the assistant said this: ${who}.` }]
      : [{ code: 'other_speaker', message: `Another speaker said this: ${who}.` }];
  }
  if (!own.every((message) => restsOnQuotation(statement, message))) return [];
  return [
    { code: 'quoted_evidence', message: `The evidence is inside a quotation, so it may not be about ${subject}.` },
  ];
}

/** A quote may stop inside brackets or a word, but "5 mg" is not a quote of ".5 mg". */
function holdsQuote(content: string, quote: string): boolean {
  return [lightForm, statementForm].some((form) => {
    const wanted = form(quote);
    const leads = form(content).split(wanted).slice(0, -1);
    return leads.some((lead) => !/^\d/.test(wanted) || !ENDS_INSIDE_NUMBER.test(lead.slice(-2)));
  });
}

function restsOnQuotation(statement: Statement, { content }: Message): boolean {
  const quotations = content.match(QUOTATION);
  if (!quotations) return false;
  const claimed = new Set(termsOf(statement.quote ?? statement.content));
  const support = (text: string): number => new Set(termsOf(text).filter((term) => claimed.has(term))).size;
  return support(quotations.join('\n')) > support(content.replace(QUOTATION, ' '));
}
