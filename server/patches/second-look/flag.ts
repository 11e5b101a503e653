import { LIMITS } from '../../../shared/limits.ts';
import type { Flag } from '../../../shared/schemas/proposals.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import type { Verdict } from '../../../shared/schemas/second-look.ts';
import { redactEvenDisguised } from '../../../shared/text/secrets.ts';
import { quoted, revealHidden, shorten, statementForm } from '../../../shared/text/text.ts';
import { termsOf } from '../../recall/text/analyse.ts';
import { safetyFlags } from '../../review/checks/text.ts';
import { CUT } from './passage.ts';

// A model's words, made fit to show.

const REASON_LENGTH = 240;
/** Long enough for a private key that starts within the part that is shown. */
const REDACTED_LENGTH = 10_000;

const KINDS = {
  unsupported: { code: 'unsupported', says: 'The cited messages do not establish this.' },
  repeats: { code: 'repeats_fact', says: 'It repeats the fact' },
  outdates: { code: 'outdates_fact', says: 'It outdates the fact' },
};

function reasonIn(reason: unknown): string {
  if (typeof reason !== 'string') return '';
  const line = redactEvenDisguised(reason.slice(0, REDACTED_LENGTH).toWellFormed()).replace(/\s+/g, ' ');
  return shorten(revealHidden(line).trim(), REASON_LENGTH);
}

/** Why a suggested wording is not offered to the person, or `null` if it is. */
export function faultOfSuggestion(suggestion: unknown, content: string): string | null {
  if (typeof suggestion !== 'string') return 'is not text';
  if (suggestion.length > LIMITS.lineCharacters) return 'is too long';
  if (!/[\p{L}\p{N}]/u.test(suggestion)) return 'is empty';
  if (safetyFlags([suggestion]).length > 0) return 'looks like a secret or a prompt, or hides characters';
  if (suggestion.includes(CUT) || suggestion.includes('[redacted]')) return 'has a gap in it';
  const terms = new Set(termsOf(content));
  if (!termsOf(suggestion).some((term) => terms.has(term))) return 'shares no word with the fact';
  return statementForm(suggestion) === statementForm(content) ? 'changes nothing' : null;
}

export function flagOf(
  verdict: Exclude<Verdict, 'ok'>,
  reason: unknown,
  target: Fact | undefined,
  suggestion: string | undefined,
): Flag {
  const { code, says } = KINDS[verdict];
  const why = reasonIn(reason);
  const named = target && `${says} ${quoted(revealHidden(redactEvenDisguised(target.content)))}. ${why}`.trim();
  return {
    code,
    message: named ?? (why || says),
    check: 'second_look',
    ...(target && { fact_id: target.id }),
    ...(suggestion && { suggestion: suggestion.replace(/\s+/g, ' ').trim() }),
  };
}
