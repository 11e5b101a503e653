import { MemdeskError } from '../../../shared/errors.ts';
import type { ImportLists } from '../../../shared/schemas/imports.ts';
import { formatNumber, plural, quoted } from '../../../shared/text/text.ts';
import type { ImportSource, Report } from '../source.ts';
import { CardPairs } from './card-pairs.ts';
import { HonchoClient, parseBaseUrl } from './client.ts';
import { exportedKeyFor, settingsFor } from './hermes-config.ts';
import { parseIdentityMap } from './identity-map.ts';
import { HonchoReader, LARGEST_PAGE } from './reader.ts';
import { pairOf } from './records.ts';
import { type Origin, Translation } from './translation.ts';

export interface HonchoApiOptions {
  baseUrl: string;
  workspace?: string;
  /** Otherwise `HONCHO_API_KEY`, or the key that Hermes has for the same server. */
  apiKey?: string;
  pageSize?: number;
  /** Parsed JSON, not yet checked. */
  identityMap?: unknown;
}

interface Reading {
  honcho: HonchoReader;
  rows: Translation;
  cardPairs: CardPairs;
  report: Report;
}

const CARDS_AT_ONCE = 4;

/** Honcho answers for a workspace that does not exist as for an empty one. */
async function noSuchWorkspace(honcho: HonchoReader, workspace: string): Promise<MemdeskError> {
  // Only an admin's key may list them.
  const others = (await honcho.named('workspaces').catch(() => [])).filter(({ id }) => id !== workspace);
  const names = others.slice(0, 10).map(({ id }) => quoted(id));
  return new MemdeskError(
    'invalid',
    `The Honcho workspace ${quoted(workspace)} has no peers, or does not exist. Check its name${names.length > 0 ? `; the server has ${names.join(', ')}` : ", which is in Hermes' honcho.json"}.`,
  );
}

async function* readSessions({ honcho, rows, cardPairs, report }: Reading): AsyncGenerator<ImportLists> {
  const sessions = await honcho.named('sessions');
  let messageCount = 0;
  for (const [index, session] of sessions.entries()) {
    const [members, last, summaries] = await Promise.all([
      honcho.named('members', session.id),
      honcho.lastMessage(session.id),
      honcho.summaries(session.id),
    ]);
    rows.session(session, last?.created_at);
    for (const member of members) rows.member(session.id, member.id);
    const present = new Set(members.map(({ id }) => id));
    for await (const messages of honcho.messages(session.id)) {
      for (const message of messages) {
        rows.message(session.id, message);
        if (message.peer_id) present.add(message.peer_id);
      }
      messageCount += messages.length;
      report.progress(
        `Session ${formatNumber(index + 1)} of ${formatNumber(sessions.length)}: ${plural(messageCount, 'message')} so far`,
      );
      yield rows.take();
    }
    for (const summary of summaries) rows.summary(session.id, summary);
    cardPairs.addSession([...present], (name) => rows.isAgent(name));
  }
}

async function* readConclusions({ honcho, rows, cardPairs, report }: Reading): AsyncGenerator<ImportLists> {
  let count = 0;
  for await (const conclusions of honcho.conclusions()) {
    for (const conclusion of conclusions) {
      const pair = pairOf(conclusion);
      cardPairs.add(pair.observer, pair.observed);
      rows.candidate({
        ...pair,
        id: `honcho-api-conclusion-${conclusion.id}`,
        kind: 'conclusion',
        source: 'honcho-api-conclusion',
        content: conclusion.content,
        session: conclusion.session_id,
        created_at: conclusion.created_at,
        metadata: { honcho_conclusion_id: conclusion.id, honcho_metadata: conclusion },
      });
    }
    count += conclusions.length;
    report.progress(`${plural(count, 'conclusion')} so far`);
    yield rows.take();
  }
}

async function readCards({ honcho, rows, cardPairs, report }: Reading): Promise<void> {
  const pairs = cardPairs.list();
  for (let start = 0; start < pairs.length; start += CARDS_AT_ONCE) {
    report.progress(`Card ${formatNumber(start + 1)} of ${formatNumber(pairs.length)}`);
    const asked = pairs
      .slice(start, start + CARDS_AT_ONCE)
      .map(async (pair) => ({ ...pair, lines: await honcho.card(pair.observer, pair.target) }));
    for (const { observer, target, lines } of await Promise.all(asked))
      rows.card(observer, target, lines, observer === target ? 'honcho-api-peer-card' : 'honcho-api-observer-card');
  }
}

/** A workspace on a Honcho server. Throws at once if an option cannot be used. */
export function honchoApiSource(options: HonchoApiOptions): ImportSource {
  const { workspace = 'hermes', pageSize = LARGEST_PAGE } = options;
  if (!Number.isInteger(pageSize) || pageSize < 1 || pageSize > LARGEST_PAGE)
    throw new MemdeskError('invalid', `The page size must be from 1 to ${LARGEST_PAGE}, which is Honcho's limit.`);
  const server = parseBaseUrl(options.baseUrl);
  const warnings: string[] = [];
  const hermes = settingsFor(server, (warning) => warnings.push(warning));
  const apiKey = options.apiKey?.trim() || (exportedKeyFor(server.href) ?? hermes?.apiKey);
  const client = new HonchoClient(server, workspace, apiKey);
  const origin: Origin = {
    source: 'honcho-api',
    workspace,
    identities: parseIdentityMap(options.identityMap),
    agentName: hermes?.workspace === workspace ? hermes.agentName : undefined,
  };

  return {
    description: { kind: 'honcho-api', base_url: client.baseUrl, workspace, exported_at: new Date().toISOString() },
    title: `Import from Honcho workspace ${workspace}`,
    async *read(report, store) {
      for (const warning of warnings) report.warn(warning);
      const honcho = new HonchoReader(client, pageSize, report);
      const peers = await honcho.named('peers');
      if (peers.length === 0) throw await noSuchWorkspace(honcho, workspace);
      const rows = new Translation(origin, report, store);
      for (const peer of peers) rows.peer(peer);
      const reading = { honcho, rows, report, cardPairs: new CardPairs(peers.map(({ id }) => id)) };
      yield* readSessions(reading);
      yield* readConclusions(reading);
      await readCards(reading);
      if (await honcho.isStillDeriving())
        report.warn('Honcho is still drawing conclusions from recent messages. Import again later to fetch them.');
      yield rows.finish();
    },
  };
}
