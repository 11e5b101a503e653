import { type StoreAccess, writerWithin } from '../../store/connection/access.ts';
import { readOnlyRefusal } from '../../store/store.ts';
import type { Conversation } from '../caller.ts';
import { callTool, type ToolResult } from './call.ts';

/** Like `callTool`, on a store that may not be prepared yet: a read is answered at once, and a write waits. */
export async function callToolWhenReady(
  access: StoreAccess,
  conversation: Conversation,
  { name, args }: { name: string; args?: unknown },
  waitUntil: number,
): Promise<ToolResult> {
  const store = access.current();
  const result = await callTool(store, conversation, name, args, waitUntil - Date.now());
  // Whether a call writes can depend on its arguments. One that does is refused before it has done anything.
  if (!store.readOnly || result.error !== readOnlyRefusal().message) return result;
  const writer = await writerWithin(access, waitUntil - Date.now());
  return callTool(writer, conversation, name, args, waitUntil - Date.now());
}
