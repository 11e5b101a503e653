import { z } from 'zod';
import { bundleEventSchema } from '../../../shared/changes/changes.ts';
import { endOf, isDay, readDate, startOf } from '../../../shared/dates.ts';
import { peerKindSchema } from '../../../shared/schemas/rows.ts';
import { dateSchema, type Validity, type ValidityEdit, validityEditShape } from '../../../shared/schemas/validity.ts';
import { anyText, confidence } from '../../review/validation.ts';

export const BUNDLE_SCHEMA = 'memdesk.bundle.v1';
/** The same lines. Readers of v1 may drop dates unread, so this is for a bundle that would mislead without them. */
export const DATED_SCHEMA = 'memdesk.bundle.v2';

const id = anyText.refine((text) => text !== '', 'must not be empty');

export const headerSchema = z
  .object({
    schema: z.enum([BUNDLE_SCHEMA, DATED_SCHEMA]),
    share: anyText.regex(
      /^(?:global|(?:team|project):[\p{L}\p{M}\p{N}_.-]{1,64})$/u,
      'must be a team, project or global',
    ),
    team_id: anyText.regex(/^[\p{L}\p{M}\p{N}_.-]{1,64}$/u, 'must name a team').nullable(),
    origin: id.describe('Stands for the store that wrote it'),
    exported_at: z.iso
      .datetime({ offset: true, error: 'must be a time such as 2026-03-10T09:00:00.000Z' })
      .transform((time) => new Date(time).toISOString()),
    lines: z.int().min(0).describe('How many follow. A count, unlike a checksum, survives another encoding.'),
  })
  .refine(({ share, team_id }) => share.startsWith('project:') === (team_id !== null), {
    path: ['team_id'],
    error: 'must be given for a project, and only then',
  });

const relayed = z.boolean().optional().describe('The sender only passes on what another store said');

const [FURTHEST_WEST, FURTHEST_EAST] = ['Etc/GMT+12', 'Etc/GMT-14'];

/** Whether they are in order in some zone. The sender's is not known, and decides between a day and a time. */
function areInOrder({ valid_from: start, valid_until: end }: ValidityEdit): boolean {
  if (!start || !end || !readDate(start) || !readDate(end)) return true;
  return isDay(start) === isDay(end) ? start <= end : startOf(FURTHEST_EAST, start) <= endOf(FURTHEST_WEST, end);
}

const taken = z
  .array(
    z.object({
      origin: id,
      round: z.int32().min(1),
      valid_from: dateSchema.nullable(),
      valid_until: dateSchema.nullable(),
      pinned: z.boolean(),
    }),
  )
  .describe('The dates and pin that the sender last took from each other store');

const peerLine = z.object({ type: z.literal('peer'), id, display_name: anyText, kind: peerKindSchema });
const factLine = z
  .object({
    type: z.literal('fact'),
    id,
    subject_peer_id: id,
    observer_peer_id: id,
    kind: anyText,
    content: anyText,
    confidence,
    ...validityEditShape,
    learned_at: dateSchema.optional().describe('Its start, unless one is stated'),
    taken: taken.optional(),
    base: z.string().optional().describe('A digest of the wording that the sender last took from a bundle'),
    relayed,
  })
  .refine(areInOrder, { path: ['valid_until'], error: 'is before valid_from' });
const withdrawalLine = z.object({
  type: bundleEventSchema.exclude(['shared']),
  id,
  valid_until: dateSchema.optional().describe('When a superseded fact ended'),
  relayed,
});

export const lineSchema = z.discriminatedUnion('type', [peerLine, factLine, withdrawalLine], {
  error: 'must be peer, fact, revoked, retracted or superseded',
});

export type Header = z.infer<typeof headerSchema>;
export type Line = z.infer<typeof lineSchema>;
export type PeerLine = z.infer<typeof peerLine>;
export type FactLine = z.infer<typeof factLine>;
export type WithdrawalLine = z.infer<typeof withdrawalLine>;

export interface Bundle {
  header: Header;
  peers: Map<string, PeerLine>;
  facts: Map<string, FactLine | WithdrawalLine>;
}

/** `undefined` for a line from a release that knew no dates, which must not take any away. */
export function validityOn({ valid_from, valid_until, pinned }: FactLine): Validity | undefined {
  if (valid_from === undefined && valid_until === undefined && pinned === undefined) return undefined;
  return { valid_from: valid_from ?? null, valid_until: valid_until ?? null, pinned: pinned ?? false };
}
