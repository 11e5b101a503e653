import { z } from 'zod';
import {
  activitySchema,
  historyEntrySchema,
  historyFilterSchema,
  listedEntrySchema,
  undoRequestSchema,
} from '../schemas/history.ts';
import { packetQuerySchema, patchTypeSchema } from '../schemas/packets.ts';
import { pageQueryShape, pageSchema } from '../schemas/paging.ts';
import {
  approvalResultSchema,
  arrivalSchema,
  changeEditSchema,
  decisionSchema,
  proposalSchema,
  proposalStatusSchema,
  proposalSummarySchema,
  seenSchema,
} from '../schemas/proposals.ts';
import { secondLookPacketSchema, secondLookResultSchema } from '../schemas/second-look.ts';
import { bodyEncodingSchema, byId, type Route } from './route.ts';

const revision = z.int().optional().describe('Refuse if the proposal has moved past this');

export const reviewRoutes = {
  packet: {
    method: 'GET',
    path: '/api/packets/:type',
    summary: 'Build a packet for an agent',
    params: z.object({ type: patchTypeSchema }),
    query: packetQuerySchema,
    reply: z.looseObject({ schema: z.string() }),
  },
  secondLookPacket: {
    method: 'GET',
    path: '/api/packets/second-look',
    summary: 'Build a packet of the facts that have had no second look',
    query: packetQuerySchema.pick({ observer: true, limit: true, max_chars: true }),
    reply: secondLookPacketSchema,
  },
  secondLook: {
    method: 'POST',
    path: '/api/second-look',
    summary: "Keep a second look's verdicts, and report those that are dropped",
    query: bodyEncodingSchema,
    body: z.unknown().describe('A second-look patch, as JSON or as the bytes of a patch file'),
    reply: secondLookResultSchema,
  },
  listProposals: {
    method: 'GET',
    path: '/api/proposals',
    summary: 'List proposals: waiting ones riskiest first, others newest first',
    query: z.object({
      status: z.enum([...proposalStatusSchema.options, 'decided', 'all']).default('pending'),
      ...pageQueryShape(100),
    }),
    reply: pageSchema(proposalSummarySchema),
  },
  propose: {
    method: 'POST',
    path: '/api/proposals',
    summary: 'Queue a patch for review',
    query: bodyEncodingSchema.extend({ type: patchTypeSchema.optional() }),
    body: z.unknown().describe('A patch, as JSON or as the bytes of a patch file'),
    reply: arrivalSchema,
  },
  proposal: {
    method: 'GET',
    path: '/api/proposals/:id',
    summary: 'A proposal with its flags, evidence and effect on the context',
    params: byId,
    reply: proposalSchema,
  },
  proposalPatch: {
    method: 'GET',
    path: '/api/proposals/:id/patch',
    summary: 'The patch as it arrived',
    params: byId,
    reply: z.object({ patch: z.unknown() }),
  },
  editChange: {
    method: 'PATCH',
    path: '/api/proposals/:id/changes/:change',
    summary: 'Save a decision or an edit on one change',
    params: byId.extend({ change: z.string() }),
    body: changeEditSchema,
    reply: proposalSchema,
  },
  decideChanges: {
    method: 'PATCH',
    path: '/api/proposals/:id/changes',
    summary: 'Save decisions on several changes, as one revision',
    params: byId,
    body: z.object({ decisions: z.record(z.string(), decisionSchema), revision }),
    reply: proposalSchema,
  },
  approve: {
    method: 'POST',
    path: '/api/proposals/:id/approve',
    summary: 'Apply every change that is not rejected',
    params: byId,
    body: seenSchema,
    reply: proposalSchema,
  },
  approveMany: {
    method: 'POST',
    path: '/api/proposals/approve',
    summary: 'Approve several proposals, each with its own result, holding any that has gained a flag',
    body: z.object({ proposals: z.array(seenSchema.extend({ id: z.string() })).max(1000) }),
    reply: z.object({ results: z.array(approvalResultSchema) }),
  },
  reject: {
    method: 'POST',
    path: '/api/proposals/:id/reject',
    summary: 'Reject a proposal, with a reason for its author',
    params: byId,
    body: z.object({ reason: z.string().max(4000).optional(), revision }),
    reply: proposalSchema,
  },
  rebase: {
    method: 'POST',
    path: '/api/proposals/:id/rebase',
    summary: 'Rewrite a stale proposal against the store as it is now',
    params: byId,
    body: z.object({ revision }),
    reply: proposalSchema,
  },
  reopen: {
    method: 'POST',
    path: '/api/proposals/:id/reopen',
    summary: 'Put a rejected or undone proposal back in the queue',
    params: byId,
    reply: proposalSchema,
  },
  proposeMaintenance: {
    method: 'POST',
    path: '/api/maintenance',
    summary: 'Queue the maintenance plan, as one proposal for each pair that it would change',
    body: z.object({ promote_candidates: z.boolean().default(false) }),
    reply: z.object({ proposal_ids: z.array(z.string()), pairs: z.number().describe('How many were examined') }),
  },
  listHistory: {
    method: 'GET',
    path: '/api/history',
    summary: 'List history entries, newest first',
    query: historyFilterSchema.extend(pageQueryShape(50)),
    reply: pageSchema(listedEntrySchema),
  },
  activity: {
    method: 'GET',
    path: '/api/history/activity',
    summary: 'History entries by day, and who made them',
    query: z.object({
      days: z.coerce.number<number>().int().min(1).max(366).default(60),
      utc_offset: z.coerce.number<number>().int().min(-840).max(840).default(0).describe('Minutes east of UTC'),
    }),
    reply: activitySchema,
  },
  historyEntry: {
    method: 'GET',
    path: '/api/history/:id',
    summary: 'A history entry with its diff',
    params: byId,
    reply: historyEntrySchema,
  },
  undo: {
    method: 'POST',
    path: '/api/history/:id/undo',
    summary: 'Undo a history entry',
    params: byId,
    body: undoRequestSchema,
    reply: historyEntrySchema,
  },
} as const satisfies Record<string, Route>;
