import type { z } from 'zod';
import type { Parameters } from './parameters.ts';

export interface ToolCall {
  id: string;
  name: string;
  /** JSON, unless the model got it wrong. */
  args: string;
}

export interface ChatMessage {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string;
  calls?: ToolCall[];
  /** The call whose result this is. */
  answers?: ToolCall;
}

export interface ModelRequest {
  messages: ChatMessage[];
  parameters: Parameters;
  /** Each with its name, its description and a JSON schema of its parameters. */
  tools?: object[] | undefined;
  /** A JSON schema for the reply. */
  format?: object | undefined;
}

/** What one line of a stream adds to the reply. */
export interface Piece {
  text?: string | null | undefined;
  /** Parts with the same index are one call. A part with no index is a whole call. */
  calls?: (Partial<ToolCall> & { index?: number | undefined })[] | undefined;
  end?: 'done' | 'length' | undefined;
}

export interface ListedModel {
  name: string;
  /** The server passes its requests on to another. */
  isRelayed: boolean;
}

/** All that differs between the servers that a chat can talk to. */
export interface Api {
  chatPath: string;
  modelsPath: string;
  models: z.ZodType<ListedModel[]>;
  body(model: string, request: ModelRequest): object;
  /** The JSON in a line of the stream, if it has any. */
  payloadOf(line: string): string | undefined;
  piece: z.ZodType<Piece>;
}

export function asFunctions(tools: ModelRequest['tools']): object[] | undefined {
  return tools?.map((schema) => ({ type: 'function', function: schema }));
}

export function endOf(reason: string | null | undefined): Piece['end'] {
  return reason === 'length' ? 'length' : 'done';
}
