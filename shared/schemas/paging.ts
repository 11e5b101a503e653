import { z } from 'zod';

export interface Page<Item> {
  items: Item[];
  total: number;
  next: string | null;
}

export interface PageQuery {
  limit: number;
  cursor?: string | undefined;
}

export function pageSchema<Item extends z.ZodType>(item: Item) {
  return z.object({
    items: z.array(item),
    total: z.number(),
    next: z.string().nullable().describe('The cursor of the next page'),
  });
}

export function pageQueryShape(defaultLimit: number) {
  return {
    limit: z.coerce.number<number>().int().default(defaultLimit).describe('Negative for no limit'),
    cursor: z.string().optional(),
  };
}
