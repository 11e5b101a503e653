import { expect, type Locator, type Page } from '@playwright/test';
import type { Arrival } from '../../shared/schemas/proposals.ts';
import type { Fact } from '../../shared/schemas/rows.ts';
import { test as base } from './fixtures.ts';
import { HOUSEHOLD } from './household.ts';
import type { Server } from './server.ts';

interface Desk {
  db: string;
  server: Server;
  propose(patch: object): Promise<Arrival>;
  /** Queues a patch and opens it in the page. */
  review(patch: object): Promise<Arrival>;
  /** Queues and approves a patch, and returns its history id. */
  approve(patch: object): Promise<string>;
  /** The ids of the waiting proposals. */
  waiting(): Promise<string[]>;
  /** What the Python package's own command says about the pair. */
  facts(): Promise<string[]>;
  card(): Promise<string[] | undefined>;
}

export const test = base.extend<{ desk: Desk }>({
  // Each test also fails on an uncaught error, or on anything that the security policy refused.
  page: async ({ page }, provide) => {
    const problems: string[] = [];
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && problems.push(message.text()));
    await page.addInitScript(() =>
      addEventListener('securitypolicyviolation', (event) => reportError(new Error(`Refused: ${event.blockedURI}`))),
    );
    await provide(page);
    expect(problems).toEqual([]);
  },

  desk: async ({ page, python, serve }, provide) => {
    const db = await python.writeStore(HOUSEHOLD);
    const server = await serve(db);
    const pair = ['--peer', 'noor', '--observer', 'pip'];
    const propose: Desk['propose'] = (body) => server.api('propose', { body });
    await provide({
      db,
      server,
      propose,
      async review(patch) {
        const proposal = await propose(patch);
        await page.goto(server.urlOf(`/review/${proposal.id}`));
        await expect(page.getByRole('article').first()).toBeVisible();
        return proposal;
      },
      async approve(patch) {
        const { id, revision } = await propose(patch);
        return (await server.api('approve', { params: { id }, body: { revision } })).history_id ?? '';
      },
      waiting: async () => (await server.api('listProposals')).items.map(({ id }) => id),
      async facts() {
        const facts = await python.json<Fact[]>(['--db', db, 'facts', ...pair, '--status', 'active']);
        return facts.map((fact) => fact.content).sort();
      },
      card: async () => (await python.json<{ items: string[] }[]>(['--db', db, 'cards', ...pair]))[0]?.items,
    });
  },
});

export function button(scope: Page | Locator, name: string | RegExp): Locator {
  return scope.getByRole('button', { name, exact: true });
}

export function change(page: Page, text: string): Locator {
  return page.getByRole('article', { name: text });
}

/** Longer than the page takes two presses of a key, or two clicks, to be one gesture. */
const READING_MS = 650;
const lastKeys = new WeakMap<Page, string>();

/** Presses keys as a person does, who reads before deciding with the same key again. */
export async function press(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) {
    if (lastKeys.get(page) === key && !/^([jknpxyv]|.*Arrow.*)$/.test(key)) await page.waitForTimeout(READING_MS);
    lastKeys.set(page, key);
    await page.keyboard.press(key);
  }
}
