import { cardLossFlags } from './card-loss.ts';
import type { Check } from './check.ts';
import { falseQuoteFlags, noEvidenceFlags, speakerFlags } from './evidence.ts';
import { relationFlags, retractedFlags, stillOnCardFlags } from './likeness.ts';
import { rejectedFlags } from './rejected.ts';
import { relativeDateFlags } from './relative-dates.ts';
import { secondLookFlags } from './second-look.ts';
import { successionFlags } from './succession.ts';
import { unsupportedFlags } from './support/support.ts';
import { SAFETY_CODES, unsafeTextFlags } from './text.ts';
import { widerSharingFlags } from './wider-sharing.ts';

const SPEAKER_CODES = ['assistant_evidence', 'other_speaker', 'quoted_evidence'];

/** `similar_fact` is no longer raised, and stays for the programs that know it. */
const RELATION_CODES = ['outdates_fact', 'repeats_fact', 'similar_fact'];

/** Gravest first, which is also the order of the queue. */
export const CHECKS: readonly Check[] = [
  { name: 'safety', codes: SAFETY_CODES, when: 'now', reads: 'input', run: unsafeTextFlags },
  { name: 'quote', codes: ['false_quote'], when: 'now', reads: 'input', run: falseQuoteFlags },
  // `casesBrokenBy` takes a whole proposal, so this row only gives its flag a rank.
  { name: 'golden cases', codes: ['breaks_case'], when: 'rehearsed' },
  { name: 'sharing', codes: ['wider_sharing'], when: 'now', reads: 'input', run: widerSharingFlags },
  { name: 'card loss', codes: ['card_loss'], when: 'now', reads: 'input', run: cardLossFlags },
  { name: 'speaker', codes: SPEAKER_CODES, when: 'now', reads: 'input', run: speakerFlags },
  { name: 'support', codes: ['unsupported'], when: 'now', reads: 'memory', run: unsupportedFlags },
  { name: 'rejected', codes: ['similar_rejected'], when: 'now', reads: 'memory', run: rejectedFlags },
  { name: 'retracted', codes: ['similar_retracted'], when: 'now', reads: 'memory', run: retractedFlags },
  { name: 'still on card', codes: ['still_on_card'], when: 'now', reads: 'memory', run: stillOnCardFlags },
  { name: 'relative date', codes: ['relative_date'], when: 'now', reads: 'input', run: relativeDateFlags },
  { name: 'evidence', codes: ['no_evidence'], when: 'now', reads: 'input', run: noEvidenceFlags },
  { name: 'relation', codes: RELATION_CODES, when: 'now', reads: 'memory', run: relationFlags },
  { name: 'succession', codes: ['seems_outdated'], when: 'now', reads: 'memory', run: successionFlags },
  // Its verdicts rank as the same flags from the rows above do.
  { name: 'second look', codes: [], when: 'now', reads: 'memory', run: secondLookFlags },
];
