import { z } from 'zod';
import * as browse from '../schemas/browse.ts';
import { contextQuerySchema, contextSchema } from '../schemas/context.ts';
import { carriedSchema, injectionFilterSchema, injectionSchema } from '../schemas/injections.ts';
import { pageQueryShape, pageSchema } from '../schemas/paging.ts';
import { comparisonSchema, questionSchema } from '../schemas/questions.ts';
import { aliasSchema } from '../schemas/rows.ts';
import { byId, type Route } from './route.ts';

/** A list takes the flags of the command with the same name, and their defaults. */
function list<Shape extends z.ZodRawShape, Item extends z.ZodType>(
  noun: string,
  filter: z.ZodObject<Shape>,
  limit: number,
  item: Item,
) {
  const query = filter.extend(pageQueryShape(limit));
  return { method: 'GET', path: `/api/${noun}`, summary: `List ${noun}`, query, reply: pageSchema(item) } as const;
}

function one<Reply extends z.ZodType>(noun: string, summary: string, reply: Reply) {
  return { method: 'GET', path: `/api/${noun}/:id`, summary, params: byId, reply } as const;
}

const questionFilter = z.object({ status: z.enum(['open', 'answered', 'all']).default('open') });

export const browseRoutes = {
  listPeers: list('peers', browse.peerFilterSchema, -1, browse.listedPeerSchema),
  listAliases: list('aliases', browse.aliasFilterSchema, -1, aliasSchema),
  listCards: list('cards', browse.cardFilterSchema, 100, browse.listedCardSchema),
  listFacts: list('facts', browse.factFilterSchema.extend(browse.factOrderSchema.shape), 100, browse.listedFactSchema),
  listSessions: list('sessions', browse.sessionFilterSchema, 100, browse.listedSessionSchema),
  listMessages: list('messages', browse.messageFilterSchema, 50, browse.listedMessageSchema),
  listSummaries: list('summaries', browse.summaryFilterSchema, 100, browse.listedSummarySchema),
  listQuestions: list('questions', questionFilter, 100, questionSchema),
  listInjections: list('injections', injectionFilterSchema, 50, injectionSchema),
  carried: {
    method: 'GET',
    path: '/api/injections/:id/carried',
    summary: 'What the agent still had from earlier turns',
    params: byId,
    reply: carriedSchema,
  },
  peer: one('peers', 'A peer, by id or alias, with its aliases and cards', browse.peerDetailSchema),
  fact: one('facts', 'A fact with its evidence and its history', browse.factDetailSchema),
  session: one('sessions', 'A session with its summaries and how far reflection has come', browse.sessionDetailSchema),
  message: one('messages', 'A whole message', browse.listedMessageSchema),
  question: one('questions', 'An identity question', questionSchema),
  compare: {
    method: 'GET',
    path: '/api/peers/:id/comparison',
    summary: 'A peer beside another, and what joining them would do',
    params: byId,
    query: z.object({ with: z.string().optional() }),
    reply: comparisonSchema,
  },
  facets: {
    method: 'GET',
    path: '/api/facets',
    summary: 'The kinds, sources and platforms in use',
    reply: browse.facetsSchema,
  },
  search: {
    method: 'GET',
    path: '/api/search',
    summary: 'Search facts or messages, best first',
    query: browse.searchQuerySchema.extend(pageQueryShape(10)),
    reply: browse.searchReplySchema,
  },
  context: {
    method: 'GET',
    path: '/api/context',
    summary: 'The text injected for a pair, and why other facts are not in it',
    query: contextQuerySchema,
    reply: contextSchema,
  },
} as const satisfies Record<string, Route>;
