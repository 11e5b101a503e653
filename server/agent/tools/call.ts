import { MemdeskError } from '../../../shared/errors.ts';
import { describeIssues, plainWords } from '../../../shared/text/issues.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import { excessIn, isObject } from '../../../shared/text/read-json.ts';
import { quoted } from '../../../shared/text/text.ts';
import { meaningOf } from '../../recall/meaning/meaning.ts';
import { embedStatementsInTime, keepEmbeddings } from '../../recall/meaning/statements.ts';
import { refusal } from '../../recall/visibility.ts';
import { explainFailure } from '../../store/connection/failures.ts';
import type { Store } from '../../store/store.ts';
import { type Conversation, callerOf, enrol, isEnrolled, isMcp } from '../caller.ts';
import { scopeOf } from '../claims.ts';
import { storable } from '../storable.ts';
import { hasUnsavedUses, saveUses } from '../uses.ts';
import { RECORD_TURN, schemaOf, TOOLS, UNLISTED_TOOLS } from './table.ts';
import { peerIdFor, type Tool } from './tool.ts';
import { withheldFrom } from './withhold.ts';

export type ToolResult = { success: boolean; error?: string } & Record<string, unknown>;

/** Models send "false" for false, JSON in a string for an object, and null, 0 or "" for an argument that they mean to leave out. */
function asMeant(tool: Tool, args: Record<string, unknown>): Record<string, unknown> {
  const { properties, required } = schemaOf(tool).parameters;
  const entries = Object.entries(args).map(([key, value]) => {
    const isEncoded = typeof value === 'string' && properties[key] !== undefined && properties[key].type !== 'string';
    const excess = isEncoded && excessIn(value);
    if (excess) throw excess;
    return [
      key,
      isEncoded ? (parseStored(value.replace(/^(True|False)$/, (word) => word.toLowerCase())) ?? value) : value,
    ] as const;
  });
  return Object.fromEntries(
    entries.filter(([key, value]) => value !== null && (required.includes(key) || (value !== 0 && value !== ''))),
  );
}

/** Runs a tool for a conversation. A failure that the model can act on is a result, with `success` false. */
export async function callTool(
  store: Store,
  conversation: Conversation,
  name: string,
  args: unknown,
  lockWaitMs?: number,
): Promise<ToolResult> {
  try {
    const tool = [...TOOLS, RECORD_TURN, ...UNLISTED_TOOLS].find((candidate) => candidate.name === name);
    if (!tool) throw new MemdeskError('not_found', `unknown tool: ${quoted(name)}`);
    const caller = callerOf(store, conversation);
    if (!tool.everyday && caller.audience.kind !== 'owner') throw refusal(caller);
    const parsed = tool.input.safeParse(isObject(args) ? asMeant(tool, args) : (args ?? {}), { error: plainWords });
    if (!parsed.success)
      throw new MemdeskError(
        'invalid',
        describeIssues(parsed.error, '')
          .map((issue) => issue.replace(/^\./, ''))
          .join('; '),
      );

    const query = typeof parsed.data.query === 'string' ? parsed.data.query : '';
    const { peer = tool.searchesAcrossPeers ? undefined : 'user' } = parsed.data;
    const subjectId = query && typeof peer === 'string' ? peerIdFor(store, caller, peer) : undefined;
    const meaning = await meaningOf(store, storable(store, query), subjectId);
    const run = (): object => {
      const scope = scopeOf(store, caller);
      const result = withheldFrom(store, scope, tool.run(store, caller, parsed.data, { scope, meaning }));
      const withheld = scope.withheld?.notices(query) ?? [];
      return { ...result, ...(withheld.length > 0 && { withheld }) };
    };
    const writes = tool.writes?.(parsed.data) ?? false;
    const isNew = !isEnrolled(store, caller);
    const embeddings =
      writes && !store.readOnly && (await embedStatementsInTime(store, tool.statements?.(parsed.data) ?? []));
    if (writes) await store.whenUnlocked(lockWaitMs);
    if (embeddings) store.writeIfFree(() => keepEmbeddings(store, embeddings));
    // A read never waits for the lock, so it enrols a new caller only if that is free.
    if (isNew && writes) enrol(store, caller);
    else if (isNew) store.writeIfFree(() => enrol(store, caller));
    // Upkeep may check thousands of changes, so it takes the lock itself, for its writes alone.
    const write = (): object => (tool.everyday ? store.write(run) : run());
    const result = writes ? write() : store.read(run);
    tool.afterwards?.(store, result);
    // An MCP client may never record a turn, with which its uses would be saved.
    if (isMcp(caller.via) && hasUnsavedUses(store)) store.writeIfFree(() => saveUses(store));
    return { success: true, ...result };
  } catch (failure) {
    const error = explainFailure(failure, store.path);
    if (error instanceof MemdeskError) return { success: false, error: error.message };
    throw error;
  }
}
