import { z } from 'zod';
import { bundleEventSchema } from '../../../shared/changes/changes.ts';
import { peerKindSchema } from '../../../shared/schemas/rows.ts';
import { anyText, confidence } from '../../review/validation.ts';

export const BUNDLE_SCHEMA = 'memdesk.bundle.v1';

const id = anyText.refine((text) => text !== '', 'must not be empty');

export const headerSchema = z
  .object({
    schema: z.literal(BUNDLE_SCHEMA),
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

const peerLine = z.object({ type: z.literal('peer'), id, display_name: anyText, kind: peerKindSchema });
const factLine = z.object({
  type: z.literal('fact'),
  id,
  subject_peer_id: id,
  observer_peer_id: id,
  kind: anyText,
  content: anyText,
  confidence,
  base: z.string().optional().describe('A digest of the wording that the sender last took from a bundle'),
  relayed,
});
const withdrawalLine = z.object({ type: bundleEventSchema.exclude(['shared']), id, relayed });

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
