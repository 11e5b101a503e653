import type { ImportLists } from '../../shared/imports.ts';
import { isObject } from '../../shared/read-json.ts';
import { redactSecrets, secretIn } from '../review/secrets.ts';
import type { Report } from './source.ts';

type Metadata = Record<string, unknown>;

/** A key such as `password` may be all that gives its value away. */
function redactedValue(value: unknown, key: string): unknown {
  if (Array.isArray(value)) return value.map((item) => redactedValue(item, key));
  if (isObject(value)) return redactedEntries(value);
  if (typeof value !== 'string' && typeof value !== 'number') return value;
  const label = `${key}: `;
  const redacted = redactSecrets(label + value);
  return redacted === label + value ? value : redacted.slice(redacted.startsWith(label) ? label.length : 0);
}

function redactedEntries(metadata: Metadata): Metadata {
  return Object.fromEntries(Object.entries(metadata).map(([key, value]) => [key, redactedValue(value, key)]));
}

/** A source's rows as they may be shown and stored. Every import passes through here, so no importer has to redact. */
export function withoutSecrets(batch: Partial<ImportLists>, report: Report): Partial<ImportLists> {
  const warn = (): void => report.warn('What looks like a credential is replaced by [redacted].');
  const text = (written: string): string => {
    const redacted = redactSecrets(written);
    if (redacted !== written) warn();
    return redacted;
  };
  const details = <Row extends { metadata: Metadata }>(row: Row): Row => {
    if (!secretIn(JSON.stringify(row.metadata))) return row;
    warn();
    return { ...row, metadata: redactedEntries(row.metadata) };
  };
  const worded = <Row extends { content: string }>(row: Row): Row => ({ ...row, content: text(row.content) });
  const lines = (items: string[]): string[] => {
    const redacted = items.map(text);
    return redacted.some((line, index) => line !== items[index]) ? [...new Set(redacted)] : items;
  };
  const { peers = [], sessions = [], messages = [], cards = [], facts = [], summaries = [] } = batch;
  return {
    ...batch,
    peers: peers.map(details),
    sessions: sessions.map((session) => details({ ...session, title: session.title && text(session.title) })),
    messages: messages.map(worded).map(details),
    cards: cards.map((card) => ({ ...card, items: lines(card.items) })),
    facts: facts.map(worded).map(details),
    summaries: summaries.map(worded),
  };
}
