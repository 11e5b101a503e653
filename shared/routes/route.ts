import { z } from 'zod';
import { ENCODING_EXAMPLES, encodingNamed } from '../text/decode-text.ts';

export interface Route {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH';
  path: string;
  summary: string;
  params?: z.ZodType;
  query?: z.ZodType;
  body?: z.ZodType;
  reply: z.ZodType;
}

export const byId = z.object({ id: z.string() });

export const UNKNOWN_ENCODING = `is not the name of an encoding. ${ENCODING_EXAMPLES}`;

/** For a route whose body may be the bytes of a file. */
export const bodyEncodingSchema = z.object({
  encoding: z.string().refine(encodingNamed, UNKNOWN_ENCODING).optional().describe('Of a body that is not UTF-8'),
});
