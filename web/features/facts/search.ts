import { z } from 'zod';
import { factOrderSchema } from '../../../shared/schemas/browse.ts';
import { factStatusSchema } from '../../../shared/schemas/rows.ts';
import { phaseSchema } from '../../../shared/schemas/validity.ts';
import { daySearchSchema } from '../../ui/validity/day-filter.tsx';

const yesOrNo = z.enum(['true', 'false']).optional().catch(undefined);

/** The Facts screen's part of the address. A value that makes no sense is dropped. */
export const factsSearchSchema = z.object({
  q: z.string().optional(),
  peer: z.string().optional(),
  observer: z.string().optional(),
  status: factStatusSchema.optional().catch(undefined),
  kind: z.string().optional(),
  source: z.string().optional(),
  as_of: daySearchSchema,
  phase: phaseSchema.optional().catch(undefined),
  since: daySearchSchema,
  until: daySearchSchema,
  pinned: yesOrNo,
  used: yesOrNo,
  sort: factOrderSchema.shape.sort.unwrap().optional().catch(undefined),
  order: factOrderSchema.shape.order.unwrap().optional().catch(undefined),
});
export type FactsSearch = z.infer<typeof factsSearchSchema>;
