import { z } from 'zod';

export const PROPOSAL_TABS = ['changes', 'effect', 'patch'] as const;
export type ProposalTab = (typeof PROPOSAL_TABS)[number];

/** The Review screen's part of the address. A value that makes no sense is dropped. */
export const reviewSearchSchema = z.object({
  status: z.literal('decided').optional().catch(undefined),
  tab: z.enum(PROPOSAL_TABS).optional().catch(undefined),
});
