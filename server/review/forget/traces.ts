import { shareOf } from '../../../shared/schemas/sharing.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import { plainForm } from '../../../shared/text/plain-form.ts';
import { isObject } from '../../../shared/text/read-json.ts';
import { keyForm, statementForm } from '../../../shared/text/text.ts';
import { digest } from '../../store/ids.ts';
import type { Cut, Match } from './memory.ts';
import type { Target } from './target.ts';
import { anyText, anyValue } from './values.ts';

/** `copy`: it holds a row that goes. `mention`: it has a name or some words of one. */
export type Trace = 'copy' | 'mention' | null;
export type TraceTest = (stored: unknown) => Trace;

const OPENING_LENGTH = 48;
const SHORTEST_OPENING = 4;

/** Records shorten, escape and requote a text, but its first letters stay. */
export function openingOf(text: string): string {
  return plainForm(text.slice(0, OPENING_LENGTH * 5))
    .replace(/&lt;|[^\p{L}\p{N}]+/gu, '')
    .slice(0, OPENING_LENGTH);
}

/** A text, and the lines and quotations in it. A context line's label is not part of what it says. */
function piecesOf(text: string): string[] {
  const pieces = [text, ...text.split('\n'), ...text.split(/["“”]/)];
  return [...new Set(pieces)].map((piece) => piece.replace(/ \((?:kind|covered)=.*/s, ''));
}

/** A short fact or card line is still that one. A message such as "yes" is not known by its words. */
function openingsOf(cuts: Cut[]): Set<string> {
  return new Set(
    cuts.flatMap(({ table, text = '', wordings = [] }) => {
      const shortest = table === 'facts' || table === 'cards' ? 1 : SHORTEST_OPENING;
      return [text, ...wordings].map(openingOf).filter(({ length }) => length >= shortest);
    }),
  );
}

const idsOf = (cuts: Cut[]): Set<unknown> => new Set(cuts.flatMap(({ id }) => id ?? []));
const cutsOf = (matches: Match[]): Cut[] => matches.flatMap(({ cuts }) => cuts);

function citedBy(value: Record<string, unknown>): unknown[] {
  const cited = typeof value.evidence_json === 'string' ? parseStored(value.evidence_json) : value.evidence_message_ids;
  return Array.isArray(cited) ? cited : [];
}

/** Judges any stored value by what goes and by what the person chose to keep. */
export function traceTest(target: Target, going: Match[], kept: Match[]): TraceTest {
  const ids = idsOf(cutsOf(going));
  for (const id of target.peerIds) ids.add(id).add(shareOf('agent', id));
  for (const id of target.importedCardIds ?? []) ids.add(id);
  // The mirror remembers a file's entries by these.
  for (const { table, text } of cutsOf(going))
    if (table === 'facts' && text) ids.add(digest(statementForm(text))).add(digest(keyForm(text)));
  const keptIds = idsOf(cutsOf(kept));
  const sources = idsOf(cutsOf(going.filter(({ reason, kind }) => reason === 'target' || kind === 'session')));
  // Records about a person name them. Their "Vegetarian" must not take someone else's history with it.
  const openings = openingsOf(cutsOf(going.filter(({ reason }) => target.kind !== 'person' || reason !== 'target')));
  const keptOpenings = new Set([...openingsOf(cutsOf(kept))].filter((opening) => !openings.has(opening)));
  const quotes = (text: string, among: Set<string>): boolean =>
    among.size > 0 && piecesOf(text).some((piece) => among.has(openingOf(piece)));

  const isCopy = (value: unknown): boolean => {
    if (!isObject(value)) return typeof value === 'string' && ids.has(value);
    const quotesMessage = Boolean(value.quote) && citedBy(value).some((id) => ids.has(id));
    return quotesMessage || ids.has(value.reply_id) || ids.has(value.message_id);
  };
  const isMention = (value: unknown): boolean => {
    if (!isObject(value))
      return (
        typeof value === 'string' && !target.otherIds.has(value) && (target.isMention(value) || quotes(value, openings))
      );
    const { covered_from_message_id: from, covered_to_message_id: to } = value;
    const { messageId = Number.NaN } = target;
    const covers = messageId >= Number(from) && messageId <= Number(to) && value.session_id === target.messageSessionId;
    return covers || (citedBy(value).length > 0 && citedBy(value).every((id) => sources.has(id)));
  };
  return (stored) => {
    if (anyValue(stored, isCopy)) return 'copy';
    if (!anyValue(stored, isMention)) return null;
    return anyText(stored, (text) => keptIds.has(text) || quotes(text, keptOpenings)) ? null : 'mention';
  };
}
