import type { ImportLists } from '../../shared/schemas/imports.ts';
import { redactSecrets, redactWithin } from '../../shared/text/secrets.ts';
import type { Report } from './source.ts';

const WARNING = 'What looks like a credential is replaced by [redacted].';

/** For a text that is about to be split, which could part a credential from what gives it away. */
export function redacted(written: string, report: Report): string {
  const text = redactSecrets(written);
  if (text !== written) report.warn(WARNING);
  return text;
}

/** A source's rows as they may be shown and stored. Every import passes through here, so no importer has to redact. */
export function withoutSecrets(batch: Partial<ImportLists>, report: Report): Partial<ImportLists> {
  const text = (written: string): string => redacted(written, report);
  const details = <Row extends { metadata: unknown }>(row: Row): Row => {
    const metadata = redactWithin(row.metadata);
    if (metadata === row.metadata) return row;
    report.warn(WARNING);
    return { ...row, metadata };
  };
  const worded = <Row extends { content: string }>(row: Row): Row => ({ ...row, content: text(row.content) });
  const lines = (items: string[]): string[] => {
    const clean = items.map(text);
    return clean.some((line, index) => line !== items[index]) ? [...new Set(clean)] : items;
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
