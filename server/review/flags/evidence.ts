import type { Flag } from '../../../shared/proposals.ts';
import type { Message } from '../../../shared/rows.ts';
import { claimForm, quoted } from '../../../shared/text.ts';
import { termsOf } from '../../recall/analyse.ts';
import { nameOf } from '../../store/peers.ts';
import type { Store } from '../../store/store.ts';

export interface Claim {
  subject_peer_id: string;
  content: string;
  quote?: string | undefined;
}

/** Someone else's words: quoted lines, a forwarded message, or reported speech in quotation marks. */
const QUOTATION =
  /^[ \t]*>.*$|^[- ]*(?:begin )?forwarded (?:message|from)[\s\S]*|(?<=\b(?:said|says|wrote|writes|told \w{1,20}|texted|asked|replied)\b[^"“\n]{0,20})["“][^"”]+["”]|(?<=\bwrote:\r?\n)(?![ \t\r\n]*>)[\s\S]*/gim;

/** Warnings about whether the cited messages bear the claim out. */
export function evidenceFlags(store: Store, claim: Claim, messages: readonly Message[]): Flag[] {
  const flags: Flag[] = [];
  const { quote } = claim;
  if (quote && !messages.some(({ content }) => claimForm(content).includes(claimForm(quote)))) {
    flags.push({ code: 'false_quote', message: `The quote ${quoted(quote)} is in none of the cited messages.` });
  }
  if (messages.length === 0) return flags;

  const own = messages.filter(({ peer_id }) => peer_id === claim.subject_peer_id);
  const subject = nameOf(store, claim.subject_peer_id);
  if (own.length === 0) {
    const speakers = [...new Set(messages.map(({ peer_id }) => nameOf(store, peer_id)))].join(' and ');
    const who = `the speaker is ${speakers}, the subject is ${subject}`;
    flags.push(
      messages.every(({ role }) => role === 'assistant')
        ? { code: 'assistant_evidence', message: `Only the assistant said this: ${who}.` }
        : { code: 'other_speaker', message: `Another speaker said this: ${who}.` },
    );
  } else if (own.every((message) => restsOnQuotation(claim, message))) {
    flags.push({
      code: 'quoted_evidence',
      message: `The evidence is inside a quotation, so it may not be about ${subject}.`,
    });
  }
  return flags;
}

function restsOnQuotation(claim: Claim, { content }: Message): boolean {
  const quotations = content.match(QUOTATION);
  if (!quotations) return false;
  const claimed = new Set(termsOf(claim.quote ?? claim.content));
  const support = (text: string): number => new Set(termsOf(text).filter((term) => claimed.has(term))).size;
  return support(quotations.join('\n')) > support(content.replace(QUOTATION, ' '));
}
