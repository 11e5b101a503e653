import { type StoreAccess, writerWithin } from '../../store/connection/access.ts';
import { readOnlyRefusal, type Store } from '../../store/store.ts';
import type { Conversation } from '../caller.ts';
import { noteWrite } from '../own-writes.ts';
import { callTool, type ToolResult } from './call.ts';

/** Like `callTool`, on a store that may not be prepared yet: a read is answered at once, and a write waits. */
export async function callToolWhenReady(
  access: StoreAccess,
  conversation: Conversation,
  { name, args }: { name: string; args?: unknown },
  waitUntil: number,
): Promise<ToolResult> {
  const callOn = async (open: Store): Promise<ToolResult> => {
    const outcome = await callTool(open, conversation, name, args, waitUntil - Date.now());
    noteWrite(open, conversation, outcome);
    return outcome;
  };
  const store = access.current();
  const result = await callOn(store);
  // Whether a call writes can depend on its arguments. One that does is refused before it has done anything.
  if (!store.readOnly || result.error !== readOnlyRefusal().message) return result;
  return callOn(await writerWithin(access, waitUntil - Date.now()));
}
