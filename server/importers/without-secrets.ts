import type { ImportLists } from '../../shared/schemas/imports.ts';
import { redactSecrets, redactWithin } from '../../shared/text/secrets.ts';
import type { Report } from './source.ts';

/** A source's rows as they may be shown and stored. Every import passes through here, so no importer has to redact. */
export function withoutSecrets(batch: Partial<ImportLists>, report: Report): Partial<ImportLists> {
  const warn = (): void => report.warn('What looks like a credential is replaced by [redacted].');
  const text = (written: string): string => {
    const redacted = redactSecrets(written);
    if (redacted !== written) warn();
    return redacted;
  };
  const details = <Row extends { metadata: unknown }>(row: Row): Row => {
    const metadata = redactWithin(row.metadata);
    if (metadata === row.metadata) return row;
    warn();
    return { ...row, metadata };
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
