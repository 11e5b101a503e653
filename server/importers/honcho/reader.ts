import { z } from 'zod';
import { formatNumber, quoted } from '../../../shared/text/text.ts';
import type { Report } from '../source.ts';
import type { Call, HonchoClient } from './client.ts';
import {
  type Conclusion,
  cardLinesSchema,
  conclusionSchema,
  type HonchoMessage,
  type HonchoSummary,
  messageSchema,
  type Named,
  namedSchema,
  pairOf,
  summariesSchema,
} from './records.ts';

export const LARGEST_PAGE = 100;
const REVERSE = { reverse: 'true' };

function pageSchema<Item>(item: z.ZodType<Item>) {
  return z.object({ items: z.array(item), total: z.number().nullish(), pages: z.number().nullish() });
}
type Page<Item> = z.infer<ReturnType<typeof pageSchema<Item>>>;

const namedPage = pageSchema(namedSchema);
const messagePage = pageSchema(messageSchema);
const conclusionPage = pageSchema(conclusionSchema);
const cardSchema = z.object({ peer_card: cardLinesSchema.nullish() });
const backlogSchema = z.object({ pending_work_units: z.number(), in_progress_work_units: z.number() });

/** Reads a workspace's lists whole. Honcho pages by offset and often with no tie-break, so pages can repeat and skip rows. */
export class HonchoReader {
  constructor(
    private readonly client: HonchoClient,
    private readonly pageSize: number,
    private readonly report: Report,
  ) {}

  async named(route: 'workspaces' | 'peers' | 'sessions' | 'members', name?: string): Promise<Named[]> {
    const found = new Map<string, Named>();
    const again = { query: route === 'members' ? undefined : REVERSE, size: LARGEST_PAGE };
    let total = 0;
    for (const { query, size } of [{ query: undefined, size: this.pageSize }, again]) {
      for await (const page of this.pages({ route, name, query }, namedPage, size)) {
        for (const item of page.items) found.set(item.id, item);
        total = page.total ?? 0;
      }
      if (found.size >= total) break;
    }
    this.checkCount(name ? `${route} of ${quoted(name)}` : route, found.size, total);
    return [...found.values()];
  }

  /** These come in the order of insertion, which paging cannot upset. */
  async *messages(session: string): AsyncGenerator<HonchoMessage[]> {
    let [count, total] = [0, 0];
    for await (const page of this.pages({ route: 'messages', name: session }, messagePage, this.pageSize)) {
      count += page.items.length;
      total = page.total ?? 0;
      yield page.items;
    }
    this.checkCount(`messages of ${quoted(session)}`, count, total);
  }

  async lastMessage(session: string): Promise<HonchoMessage | undefined> {
    const call: Call = { route: 'messages', name: session, query: { ...REVERSE, size: '1' } };
    return (await this.client.ask(call, messagePage, this.report))?.items[0];
  }

  /** Oldest first, so that one made during the import does not shift the pages. Skipped ones follow at the end. */
  async *conclusions(): AsyncGenerator<Conclusion[]> {
    const seen = new Set<string>();
    const unseen = (items: Conclusion[]): Conclusion[] => items.filter(({ id }) => !seen.has(id) && seen.add(id));
    const pairs = new Map<string, object>();
    // A row can only be skipped where a page ends among rows of one date.
    const datesAtEdges = new Set<string>();
    let total = 0;
    for await (const page of this.pages({ route: 'conclusions', query: REVERSE }, conclusionPage, this.pageSize)) {
      total = page.total ?? 0;
      const date = page.items.at(-1)?.created_at;
      if (date) datesAtEdges.add(date);
      for (const { observer, observed } of page.items.map(pairOf))
        pairs.set(JSON.stringify([observer, observed]), { observer_id: observer, observed_id: observed });
      yield unseen(page.items);
    }

    const narrower = [
      ...[...datesAtEdges].map((date) => ({ created_at: { gte: date, lte: date } })),
      ...pairs.values(),
    ];
    for (const query of [REVERSE, undefined]) {
      for (const filters of narrower) {
        if (seen.size >= total) return;
        for await (const page of this.pages({ route: 'conclusions', query, filters }, conclusionPage, LARGEST_PAGE))
          yield unseen(page.items);
      }
    }
    this.checkCount('conclusions', seen.size, total);
  }

  async summaries(session: string): Promise<HonchoSummary[]> {
    const reply = await this.client.ask({ route: 'summaries', name: session }, summariesSchema, this.report);
    return [reply?.long_summary, reply?.short_summary].flatMap((summary) => summary ?? []);
  }

  async card(observer: string, target: string): Promise<string[]> {
    const call: Call = { route: 'card', name: observer, query: target === observer ? undefined : { target } };
    return (await this.client.ask(call, cardSchema, this.report))?.peer_card ?? [];
  }

  /** Only worth a warning, so a server that will not say counts as idle. */
  async isStillDeriving(): Promise<boolean> {
    const backlog = await this.client.ask({ route: 'backlog' }, backlogSchema, this.report).catch(() => undefined);
    return backlog !== undefined && backlog.pending_work_units + backlog.in_progress_work_units > 0;
  }

  private async *pages<Item extends { id: string }>(
    call: Call,
    schema: z.ZodType<Page<Item>>,
    size: number,
  ): AsyncGenerator<Page<Item>> {
    let previousIds = '';
    for (let number = 1; ; number += 1) {
      const query = { ...call.query, page: String(number), size: String(size) };
      const page = await this.client.ask({ ...call, query }, schema, this.report);
      if (!page) return this.missing(call);
      // With no count of pages, a server that ignores the page number would be read for ever.
      const ids = page.pages ? '' : JSON.stringify(page.items.map(({ id }) => id));
      if (ids && ids === previousIds) return;
      previousIds = ids;
      yield page;
      if (page.items.length === 0 || (page.pages && number >= page.pages)) return;
    }
  }

  private missing({ route, name }: Call): void {
    if (route === 'peers' || route === 'sessions') throw this.client.notHoncho(`it has no list of ${route} (404)`);
    if (route === 'workspaces') return;
    this.report.warn(
      `Honcho has no list of ${route}${name ? ` for ${quoted(name)}` : ''} (404), so they are left out.`,
    );
  }

  private checkCount(what: string, count: number, total: number): void {
    if (count >= total) return;
    this.report.warn(
      `Honcho counts ${formatNumber(total)} ${what} but gave only ${formatNumber(count)}. Import again to fetch the rest.`,
    );
  }
}
