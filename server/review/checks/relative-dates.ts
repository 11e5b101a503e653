import { dayOf } from '../../../shared/dates.ts';
import { LIMITS } from '../../../shared/limits.ts';
import type { Flag } from '../../../shared/schemas/proposals.ts';
import { quoted } from '../../../shared/text/text.ts';
import { type RelativeDate, relativeDatesIn } from '../../recall/text/relative-date.ts';
import { whenUncitedWereProposed } from '../../store/ledger/proposals.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { validityOf, zoneOf } from '../../store/tables/validity.ts';
import { endsBefore } from '../ops/dating.ts';
import type { CheckInput, Statement } from './check.ts';
import { nameOfSpan, sureSpanOf, withDatesWritten } from './language/written-dates.ts';
import { namingLines } from './text.ts';

function flagOn({ text }: RelativeDate, more = ''): Flag {
  return { code: 'relative_date', message: `${quoted(text)} is a relative date and will go out of date.${more}` };
}

/** A relative date counts from when it was said, not from when it is read. */
function whenSaid(store: Store, { change, proposedAt }: CheckInput, statement: Statement, phrase: string): string {
  const { evidence, factId, needsEvidence } = statement;
  const hasPhrase = ({ content }: { content: string }): boolean => String(content).toLowerCase().includes(phrase);
  const source = evidence?.findLast(hasPhrase) ?? evidence?.at(-1);
  if (source) return String(source.created_at);
  // Only a conclusion is written as it is heard. Another fact may be drawn from a text of any age.
  if (needsEvidence || change?.op === 'set_fact_status') return '';
  return proposedAt ?? whenUncitedWereProposed(store).get(factId) ?? getFact(store, factId)?.created_at ?? store.now();
}

export function daySaid(
  store: Store,
  statement: Statement,
  phrase: string,
  input: CheckInput = { texts: [] },
): string | null {
  return dayOf(zoneOf(store), whenSaid(store, input, statement, phrase.toLowerCase()));
}

function fixFor(store: Store, statement: Statement, saidOn: string): Pick<Flag, 'suggestion' | 'suggested_until'> {
  const written = withDatesWritten(statement.content, saidOn);
  if (!written || written.wording.length > LIMITS.lineCharacters) return {};
  const stored = validityOf(store, statement.factId);
  const { valid_from = stored.valid_from, valid_until = stored.valid_until } = statement;
  const mayEnd = written.until && !valid_until && !endsBefore(store, written.until, valid_from);
  return { suggestion: written.wording, ...(mayEnd && { suggested_until: written.until }) };
}

export function relativeDateFlags(store: Store, input: CheckInput): Flag[] {
  const { texts, card, statement } = input;
  if (card)
    return namingLines(texts, (lines) =>
      relativeDatesIn(lines.join('\n'))
        .slice(0, 1)
        .map((phrase) => flagOn(phrase)),
    );
  const [phrase] = statement?.evidence ? relativeDatesIn(statement.content) : [];
  if (!statement || !phrase) return [];
  const saidOn = daySaid(store, statement, phrase.text, input);
  if (!saidOn) return [flagOn(phrase)];
  const isShort = statement.content.length <= LIMITS.lineCharacters;
  const span = isShort && sureSpanOf(statement.content, phrase, saidOn);
  const meaning = span ? `, so it means ${span.isRough ? 'around ' : ''}${nameOfSpan(span)}` : '';
  return [{ ...flagOn(phrase, ` It was said on ${saidOn}${meaning}.`), ...(span && fixFor(store, statement, saidOn)) }];
}
