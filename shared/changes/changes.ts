import { z } from 'zod';
import { factStatusSchema, pairSchema, peerKindSchema } from '../schemas/rows.ts';
import { validitySchema } from '../schemas/validity.ts';

// A change is data. Its `base` is the state that it was written against.

const reason = z.string().optional();

export const factStateSchema = z.object({ content: z.string(), status: factStatusSchema });
export type FactState = z.infer<typeof factStateSchema>;

const basis = z
  .enum(['turn', 'mirror', 'episode'])
  .optional()
  .describe("What it rests on in place of cited messages: the current turn, Hermes' own files, or a subagent's result");

const from_subject = z.boolean().optional().describe('An agent made it in a private conversation with its subject');

/** What is left out stays as it is. */
const validity = validitySchema.partial().shape;

const newFact = {
  basis,
  from_subject,
  ...validity,
  ...pairSchema.shape,
  content: z.string(),
  kind: z.string(),
  confidence: z.number(),
  confidence_stated: z.boolean().optional().describe('False if the author gave none, so that 1 is only a default'),
  status: factStatusSchema,
  source: z.string(),
  evidence_message_ids: z.array(z.number()),
  quote: z.string().optional(),
  session_id: z.string().optional().describe("Where a subagent's note was written, since it cites no message"),
  shares: z.array(z.string()).optional().describe('Who may read it besides its observer'),
  shares_by_default: z
    .boolean()
    .optional()
    .describe('The person has chosen these in advance, by a setting or a repository'),
  reason,
};

const addFactSchema = z.object({ op: z.literal('add_fact'), fact_id: z.string(), ...newFact });

const replaceFactSchema = z.object({
  op: z.literal('replace_fact'),
  fact_id: z.string().describe('The fact that is superseded'),
  base: factStateSchema,
  new_fact_id: z.string(),
  ...newFact,
});

const setFactStatusSchema = z.object({
  op: z.literal('set_fact_status'),
  fact_id: z.string(),
  ...pairSchema.shape,
  base: factStateSchema,
  status: factStatusSchema,
  content: z.string().describe('Differs from the base when a promotion was reworded'),
  basis,
  replaces: factStateSchema.extend({ id: z.string() }).optional(),
  successor_id: z
    .string()
    .optional()
    .describe('The newer fact for which it is ended. Without that, nothing is written.'),
  if_ended: z.boolean().optional().describe('Nothing is written unless its end has passed'),
  ...validity,
  reason,
});

const setFactValiditySchema = z.object({
  op: z.literal('set_fact_validity'),
  fact_id: z.string(),
  ...pairSchema.shape,
  base: factStateSchema,
  base_validity: validitySchema,
  content: z.string(),
  ...validity,
  from_subject,
  reason,
});

const mergeFactsSchema = z.object({
  op: z.literal('merge_facts'),
  fact_id: z.string().describe('The fact that stays, and gains the evidence of the others'),
  ...pairSchema.shape,
  base: factStateSchema,
  content: z.string(),
  duplicates: z.array(factStateSchema.extend({ id: z.string() })).describe('The facts that are superseded'),
  reason,
});

const replaceCardSchema = z.object({
  op: z.literal('replace_card'),
  ...pairSchema.shape,
  base: z.array(z.string()),
  items: z.array(z.string()),
  appends: z.boolean().describe('It only adds lines at the end, so it follows the card as that changes'),
  reason,
});

const addSummarySchema = z.object({
  op: z.literal('add_summary'),
  summary_id: z.string(),
  session_id: z.string(),
  observer_peer_id: z.string(),
  content: z.string(),
  covered_from_message_id: z.number(),
  covered_to_message_id: z.number(),
  model: z.string().nullable(),
  reason,
});

const moveAliasSchema = z.object({
  op: z.literal('move_alias'),
  alias: z.string(),
  from_peer_id: z.string().nullable().describe('Null for a new alias'),
  to_peer_id: z.string(),
  source: z.string().nullable(),
  confidence: z.number(),
  verified: z.boolean(),
  reason,
});

const removeAliasSchema = z.object({ op: z.literal('remove_alias'), alias: z.string(), peer_id: z.string(), reason });

const mergePeersSchema = z.object({
  op: z.literal('merge_peers'),
  from_peer_id: z.string(),
  to_peer_id: z.string(),
  keep_source_alias: z.boolean(),
  source: z.string(),
  reason,
});

const editFactSchema = z.object({
  op: z.literal('edit_fact'),
  fact_id: z.string(),
  ...pairSchema.shape,
  base: factStateSchema,
  content: z.string(),
  kind: z.string(),
  reason,
});

const editPeerSchema = z.object({
  op: z.literal('edit_peer'),
  peer_id: z.string(),
  display_name: z.string().optional(),
  owner: z.boolean().optional(),
  settled: z.boolean().optional().describe('A person has said who this is'),
  reason,
});

const answerQuestionSchema = z.object({
  op: z.literal('answer_question'),
  question_id: z.string(),
  peer_id: z.string(),
  answer: z.enum(['same', 'new', 'different', 'later']),
  other_peer_ids: z.array(z.string()).describe('Who the peer is, or is not'),
  reason,
});

const shareFactSchema = z.object({
  op: z.literal('share_fact'),
  fact_id: z.string(),
  ...pairSchema.shape,
  base: factStateSchema,
  grant: z.array(z.string()),
  revoke: z.array(z.string()),
  reason,
});

const editTeamSchema = z.object({
  op: z.literal('edit_team'),
  share: z.string().describe('The team or project'),
  team_id: z.string().nullable().describe("A project's team"),
  base: z.array(z.string()).describe('Its members when the change was written'),
  members: z.array(z.string()).nullable().describe('Null deletes it'),
  reason,
});

const editProfileSchema = z.object({
  op: z.literal('edit_profile'),
  peer_id: z.string(),
  weights: z.record(z.string(), z.number()),
  reason,
});

const needed_by = z.string().describe('Stands for the facts that need it, so that each proposal has its own');

const addPeerSchema = z.object({
  op: z.literal('add_peer'),
  peer_id: z.string(),
  display_name: z.string(),
  kind: peerKindSchema,
  needed_by,
  reason,
});

const addTeamSchema = editTeamSchema
  .pick({ share: true, team_id: true, reason: true })
  .extend({ op: z.literal('add_team'), needed_by });

export const bundleEventSchema = z.enum(['shared', 'revoked', 'retracted', 'superseded']);
export type BundleEvent = z.infer<typeof bundleEventSchema>;

const receiveFactSchema = z.object({
  op: z.literal('receive_fact'),
  fact_id: z.string(),
  ...pairSchema.shape,
  event: bundleEventSchema.describe('What happened to the fact in the store that sent the bundle'),
  share: z.string(),
  base: factStateSchema.nullable().describe('Null for a fact that is new here'),
  content: z.string(),
  kind: z.string(),
  confidence: z.number(),
  rewords: z.boolean().describe('False if the wording here is to stay'),
  ...validity,
  base_validity: validitySchema.optional().describe('Given if it changes the dates or pin of a fact that is here'),
  widens: z.boolean().optional().describe('Besides that change, the fact gains the share'),
  sent: validitySchema
    .extend({ round: z.number() })
    .optional()
    .describe("The dates and pin in the sender's store, by which its next change of them is known"),
  learned_at: z.string().optional().describe('When the sender learned a fact that is new here: its start by default'),
  origin: z.string().describe('Stands for the store that sent it'),
  exported_at: z.string(),
  reason,
});

export const changeSchema = z.discriminatedUnion('op', [
  addFactSchema,
  replaceFactSchema,
  setFactStatusSchema,
  replaceCardSchema,
  addSummarySchema,
  moveAliasSchema,
  mergePeersSchema,
  editFactSchema,
  editPeerSchema,
  answerQuestionSchema,
  shareFactSchema,
  editTeamSchema,
  editProfileSchema,
  addPeerSchema,
  addTeamSchema,
  receiveFactSchema,
  setFactValiditySchema,
  mergeFactsSchema,
  removeAliasSchema,
]);
export type Change = z.infer<typeof changeSchema>;
export type Op = Change['op'];
export type ChangeOf<O extends Op> = Extract<Change, { op: O }>;
export type NewFactChange = ChangeOf<'add_fact' | 'replace_fact'>;

export function isNewFact(change: Change): change is NewFactChange {
  return change.op === 'add_fact' || change.op === 'replace_fact';
}

/** The display names of the peers that these changes add. */
export function addedNames(changes: readonly Change[]): Map<string, string> {
  return new Map(
    changes.flatMap((change) => (change.op === 'add_peer' ? [[change.peer_id, change.display_name]] : [])),
  );
}

/** The messages of one session that an observer has reflected on. */
export const reviewedWindowSchema = z.object({
  session_id: z.string(),
  observer_peer_id: z.string(),
  from_message_id: z.number(),
  to_message_id: z.number(),
});
export type ReviewedWindow = z.infer<typeof reviewedWindowSchema>;
