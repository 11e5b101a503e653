import { z } from 'zod';
import * as edits from '../schemas/edits.ts';
import { answerSchema, questionSchema } from '../schemas/questions.ts';
import { byId, type Route } from './route.ts';

const reply = edits.editReplySchema;

export const editRoutes = {
  addFact: {
    method: 'POST',
    path: '/api/facts',
    summary: 'Add an active fact',
    body: edits.newFactEditSchema,
    reply: reply.extend({ fact_id: z.string().describe('The new fact, or the one that already says this') }),
  },
  editFact: {
    method: 'PATCH',
    path: '/api/facts/:id',
    summary: 'Reword a fact, or change its kind, its dates or its pin',
    params: byId,
    body: edits.factEditSchema,
    reply,
  },
  setFactStatus: {
    method: 'POST',
    path: '/api/facts/status',
    summary: 'Promote or retract facts',
    body: edits.statusEditSchema,
    reply: reply.extend({ write_count: z.number().describe('How many did not have the status yet') }),
  },
  endFacts: {
    method: 'POST',
    path: '/api/facts/end',
    summary: 'End facts that have stopped being true',
    body: edits.endEditSchema,
    reply: reply.extend({ write_count: z.number().describe('How many had not ended by then') }),
  },
  setCard: { method: 'PUT', path: '/api/cards', summary: "Replace a pair's card", body: edits.cardEditSchema, reply },
  setAlias: {
    method: 'PUT',
    path: '/api/aliases',
    summary: 'Add, move or verify an alias',
    body: edits.aliasEditSchema,
    reply,
  },
  removeAlias: {
    method: 'POST',
    path: '/api/aliases/remove',
    summary: 'Remove an alias',
    body: edits.aliasRemovalSchema,
    reply,
  },
  editPeer: {
    method: 'PATCH',
    path: '/api/peers/:id',
    summary: 'Rename a peer or mark an owner',
    params: byId,
    body: edits.peerEditSchema,
    reply,
  },
  mergePeer: {
    method: 'POST',
    path: '/api/peers/:id/merge',
    summary: 'Merge a peer into another',
    params: byId,
    body: edits.mergeEditSchema,
    reply,
  },
  answer: {
    method: 'POST',
    path: '/api/questions/:id/answer',
    summary: 'Answer an identity question',
    params: byId,
    body: answerSchema,
    reply: questionSchema,
  },
} as const satisfies Record<string, Route>;
