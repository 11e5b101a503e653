import type { RouteInput, RouteName } from '../../../shared/routes/table.ts';
import { factStatusSchema } from '../../../shared/schemas/rows.ts';
import type { Server } from '../../support/server.ts';
import * as cast from '../generator/cast.ts';
import { NAMES, phrase } from '../generator/prose.ts';
import type { Random } from '../generator/random.ts';
import type { RealWords } from '../locomo/real-words.ts';
import type { Landmarks } from './landmarks.ts';

/** By label. Each call draws new parameters. */
export type Requests = Record<string, () => Promise<unknown>>;

type Drawn<Name extends RouteName> = () => Partial<RouteInput<Name>>;

/** Half of all draws are the largest of their kind, so that a 95th percentile cannot miss it. */
function drawsFrom(
  { sessions }: Landmarks,
  random: Random,
): Record<'human' | 'peer' | 'agent' | 'session', () => string> {
  const human = (): string => (random.chance(0.5) ? cast.OWNER : random.pick(cast.GUESTS)).id;
  const agent = (): string => random.zipf(cast.AGENTS).id;
  return {
    human,
    agent,
    peer: () => (random.chance(0.3) ? agent() : human()),
    session: () => (random.chance(0.5) ? cast.LONG_SESSION : random.pick(sessions.ids)),
  };
}

export function browsingRequests(server: Server, landmarks: Landmarks, random: Random): Requests {
  const { facts, ownerFacts, sessions, summaries, history, proposals, questions, messageCount } = landmarks;
  const { human, peer, agent, session } = drawsFrom(landmarks, random);
  const to =
    <Name extends RouteName>(name: Name, draw?: Drawn<Name>) =>
    (): Promise<unknown> =>
      server.api(name, draw?.());
  const one = (ids: string[]) => () => ({ params: { id: random.pick(ids) } });
  const deep = ({ deepCursors }: Landmarks['facts']) => ({ cursor: random.pick(deepCursors) });
  const word = (): string => phrase(random, 'query');
  const status = () => random.pick([...factStatusSchema.options, 'all'] as const);
  const kind = (): string => random.pick(cast.FACT_KINDS);
  const source = (): string => random.pick(cast.FACT_SOURCES);
  const order = () => random.pick(['asc', 'desc'] as const);
  const messageId = (): number => 1 + random.below(messageCount);

  return {
    Status: to('status'),
    Settings: to('settings'),
    Facets: to('facets'),
    Peers: to('listPeers'),
    'Peers, by text': to('listPeers', () => ({ query: { q: random.pick(cast.CAST).id.slice(0, 3) } })),
    'One peer': to('peer', () => ({ params: { id: peer() } })),
    Aliases: to('listAliases'),
    Cards: to('listCards'),
    'Cards, by text and observer': to('listCards', () => ({ query: { q: word(), observer: agent() } })),
    Facts: to('listFacts'),
    'Facts, by status': to('listFacts', () => ({ query: { status: status() } })),
    'Facts, by peer': to('listFacts', () => ({ query: { peer: human(), status: status() } })),
    'Facts, by observer': to('listFacts', () => ({ query: { observer: agent(), status: status() } })),
    'Facts, by kind': to('listFacts', () => ({ query: { kind: kind(), status: status() } })),
    'Facts, by source': to('listFacts', () => ({ query: { source: source(), status: status() } })),
    'Facts, by every filter': to('listFacts', () => ({
      query: { peer: human(), observer: agent(), kind: kind(), source: source(), status: status() },
    })),
    'Facts, deep page': to('listFacts', () => ({ query: { status: 'all' as const, ...deep(facts) } })),
    'Facts, deep page of the largest peer': to('listFacts', () => ({
      query: { peer: cast.OWNER.id, ...deep(ownerFacts) },
    })),
    'One fact': to('fact', one(facts.ids)),
    Sessions: to('listSessions'),
    'Sessions, by text': to('listSessions', () => ({ query: { q: word() } })),
    'Sessions, by peer': to('listSessions', () => ({ query: { peer: peer() } })),
    'Sessions, by platform': to('listSessions', () => ({ query: { platform: random.pick(cast.PLATFORMS) } })),
    'Sessions, deep page': to('listSessions', () => ({ query: deep(sessions) })),
    'One session': to('session', () => ({ params: { id: session() } })),
    Messages: to('listMessages', () => ({ query: { order: order() } })),
    'Messages, by session': to('listMessages', () => ({ query: { session: session(), order: order() } })),
    'Messages, by peer': to('listMessages', () => ({ query: { peer: peer(), order: order() } })),
    'Messages, by session and peer': to('listMessages', () => ({ query: { session: session(), peer: peer() } })),
    'Messages, deep in the longest session': to('listMessages', () => ({
      query: { session: cast.LONG_SESSION, from_id: messageId(), order: order() },
    })),
    'One message': to('message', () => ({ params: { id: String(messageId()) } })),
    Summaries: to('listSummaries'),
    'Summaries, by text': to('listSummaries', () => ({ query: { q: word() } })),
    'Summaries, by session': to('listSummaries', () => ({ query: { session: session() } })),
    'Summaries, deep page': to('listSummaries', () => ({ query: deep(summaries) })),
    Questions: to('listQuestions'),
    'One question': to('question', one(questions.ids)),
    'Two peers compared': to('compare', () => ({
      params: { id: random.pick(cast.GUESTS.filter(({ verified }) => !verified)).id },
      query: { with: cast.OWNER.id },
    })),
    'Proposals, waiting': to('listProposals'),
    'Proposals, decided': to('listProposals', () => ({ query: { status: 'decided' as const } })),
    'One proposal': to('proposal', one(proposals.ids)),
    History: to('listHistory'),
    'History, by peer and text': to('listHistory', () => ({ query: { peer: human(), q: random.zipf(NAMES) } })),
    'History, deep page': to('listHistory', () => ({ query: deep(history) })),
    'History, activity': to('activity'),
    'One history entry': to('historyEntry', one(history.ids)),
  };
}

export function searchRequests(server: Server, landmarks: Landmarks, random: Random, words: RealWords): Requests {
  const { human, agent, session } = drawsFrom(landmarks, random);
  const search = (filter: Omit<RouteInput<'search'>['query'], 'q'>): Promise<unknown> =>
    server.api('search', { query: { q: words.question(), ...filter } });
  const pair = (): { peer: string; observer: string } => ({ peer: human(), observer: agent() });
  return {
    Facts: () => search({}),
    'Facts of a pair': () => search(pair()),
    Messages: () => search({ in: 'messages' }),
    'Messages of a session': () => search({ in: 'messages', session: session() }),
    Context: () => server.api('context', { query: pair() }),
    'Context for a query': () => server.api('context', { query: { ...pair(), query: words.question() } }),
  };
}
