import { isCodingHost } from '../../../shared/coding-hosts.ts';
import type { ContextLine } from '../../../shared/schemas/context.ts';
import type { Fact, Pair, Summary } from '../../../shared/schemas/rows.ts';
import type { Period } from '../../../shared/schemas/validity.ts';
import { cached } from '../../store/cached.ts';
import type { Passage } from '../../store/indexes/passages.ts';
import type { Store } from '../../store/store.ts';
import type { Reader } from '../../store/tables/grants.ts';
import { aliasesOf, nameOf } from '../../store/tables/peers.ts';
import { getSession } from '../../store/tables/sessions.ts';
import { periodsOf } from '../../store/tables/validity.ts';
import type { ClaimNotice } from '../claims.ts';
import { sourceOf } from '../search/passage-corpus.ts';
import { asDataLine } from '../text/prompt-text.ts';
import type { Style } from './layout.ts';

// The wording of the labelled lines is hermes-local-memory's, which users' scripts rely on.

const LABEL_LENGTH = 80;
const ITEM_LENGTH = 1_200;
const PASSAGE_LENGTH = 600;
const SUMMARY_LENGTH = 2_000;
const RECENT_LENGTH = 300;
const NOTES = /^(?:\d{4}-\d\d-\d\d|undated|until |kind=)/;
const MOST_ALIASES = 8;
const MOST_EVIDENCE = 20;

const label = (text: string): string => asDataLine(text, LABEL_LENGTH);
const code = (text: string): string => `\`${label(text).replaceAll('`', "'")}\``;

const nameLabel = cached('memory changes', (store, peerId: string) => label(nameOf(store, peerId)));

function identityLines(texts: (string | false | null | undefined)[]): ContextLine[] {
  return texts.flatMap((text) => (text ? [{ text, section: 'identity' as const }] : []));
}

export function pairLines(store: Store, pair: Pair): ContextLine[] {
  const aliases = aliasesOf(store, pair.subject_peer_id).slice(0, MOST_ALIASES);
  return identityLines([
    `Subject peer: ${code(pair.subject_peer_id)}`,
    `Subject display name: ${label(nameOf(store, pair.subject_peer_id))}`,
    `Observer peer: ${code(pair.observer_peer_id)}`,
    `Observer display name: ${label(nameOf(store, pair.observer_peer_id))}`,
    aliases.length > 0 && `Aliases: ${aliases.map(({ alias }) => code(alias)).join(', ')}`,
  ]);
}

export function sessionLines(store: Store, sessionId: string | undefined): ContextLine[] {
  const session = sessionId ? getSession(store, sessionId) : undefined;
  // A coding agent's session is named after its folder, which the agent knows.
  const title = !isCodingHost(session?.platform) && session?.title;
  return identityLines([sessionId && `Session: ${code(sessionId)}`, title && `Session title: ${label(title)}`]);
}

export function asOfLines(day: string): ContextLine[] {
  return identityLines([`As of: ${day}. Cards and summaries have no past, and are left out.`]);
}

export function cardLine(item: string): ContextLine {
  return { text: `- ${asDataLine(item, ITEM_LENGTH)}`, section: 'card' };
}

export interface Wording {
  reader: Reader;
  style: Style;
  zone: string;
}

function datesIn(period: Period | undefined): string[] {
  const dates = [period?.first_day, period?.last_day && `until ${period.last_day}`].flatMap((date) => date || []);
  return dates.length > 0 ? dates : ['undated'];
}

/** Another agent's fact cites nothing, since its messages are not shared. */
function labelsOf(fact: Fact, isOwn: boolean): string[] {
  const ids = isOwn ? fact.evidence_message_ids.slice(0, MOST_EVIDENCE) : [];
  return [
    `kind=${label(fact.kind)}`,
    `source=${label(fact.source)}`,
    ...(ids.length > 0 ? [`evidence=[${ids.join(', ')}]`] : []),
  ];
}

export function factStatement({ content }: Fact): string {
  return `- ${asDataLine(content, ITEM_LENGTH)}`;
}

/** It has no `fact_id`, since the fact is not being told. */
export function outdatedLine(fact: Fact): ContextLine {
  return { text: factStatement(fact), section: 'outdated' };
}

export function factTexts(store: Store, facts: readonly Fact[], wording: Wording): { fact: Fact; text: string }[] {
  const { reader, style, zone } = wording;
  const periods =
    style === 'prompt'
      ? periodsOf(
          store,
          facts.map(({ id }) => id),
          zone,
        )
      : null;
  return facts.map((fact) => {
    const isOwn = fact.observer_peer_id === reader.agent_id;
    const notes = [
      ...(periods ? datesIn(periods.get(fact.id)) : labelsOf(fact, isOwn)),
      !isOwn && `from=${nameLabel(store, fact.observer_peer_id)}`,
      reader.subject_id === null && `about=${nameLabel(store, fact.subject_peer_id)}`,
    ];
    return { fact, text: `${factStatement(fact)} (${notes.filter(Boolean).join(', ')})` };
  });
}

/** A line without a fact's bracket, in either style. Open conversations hold lines that earlier releases sent. */
export function statementIn({ text, fact_id }: ContextLine): string {
  if (!fact_id) return text;
  // A name in the bracket may have a bracket of its own.
  for (let at = text.lastIndexOf(' ('); at > 0; at = text.lastIndexOf(' (', at - 1))
    if (NOTES.test(text.slice(at + 2))) return text.slice(0, at);
  return text;
}

export function passageLine(passage: Passage): ContextLine {
  const text = [passage.heading, passage.content].filter(Boolean).join(': ');
  const source = asDataLine(sourceOf(passage), PASSAGE_LENGTH);
  return { text: `- ${asDataLine(text, PASSAGE_LENGTH)} (source=${source})`, section: 'repository' };
}

export function claimLine({ topic, holder, lapses_at }: ClaimNotice): ContextLine {
  const text = `- ${label(holder)} is working on ${code(topic)} until ${lapses_at} UTC. Memory of it is withheld; leave that work to them.`;
  return { text, section: 'claim' };
}

export function summaryLine(summary: Summary): ContextLine {
  const model = summary.model ? `, model=${label(summary.model)}` : '';
  const text = `- ${asDataLine(summary.content, SUMMARY_LENGTH)} (covered=${coveredRange(summary)}${model})`;
  return { text, section: 'summary', summary_id: summary.id };
}

export function recentLine({ id, content }: Pick<Summary, 'id' | 'content'>, day: string | null): ContextLine {
  return {
    text: `- ${asDataLine(String(content), RECENT_LENGTH)} (${day ?? 'undated'})`,
    section: 'recent',
    summary_id: id,
  };
}

function coveredRange({ covered_from_message_id: from, covered_to_message_id: to }: Summary): string {
  if (from === null) return to === null ? 'unknown' : `through ${to}`;
  return to === null ? `from ${from}` : `${from}-${to}`;
}
