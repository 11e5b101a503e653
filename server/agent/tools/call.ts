import type { z } from 'zod';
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
import { MORE, otherSchemas } from './more.ts';
import { RECORD_TURN, schemaOf, TOOLS, UNLISTED_TOOLS } from './table.ts';
import { peerIdFor, type Tool } from './tool.ts';
import { withheldFrom } from './withhold.ts';

type Described = Pick<Tool, 'name' | 'description' | 'input'>;

export type ToolResult = { success: boolean; error?: string } & Record<string, unknown>;

/** Models send "false" for false, JSON in a string for an object, and null, 0 or "" for an argument that they mean to leave out. */
function asMeant(tool: Described, args: Record<string, unknown>): Record<string, unknown> {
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

function inputOf<Input extends z.ZodObject>(tool: Described & { input: Input }, args: unknown): z.output<Input> {
  const schema: Input = tool.input;
  const parsed = schema.safeParse(isObject(args) ? asMeant(tool, args) : (args ?? {}), { error: plainWords });
  if (parsed.success) return parsed.data;
  const issues = describeIssues(parsed.error, '').map((issue) => issue.replace(/^\./, ''));
  throw new MemdeskError('invalid', issues.join('; '));
}

/** The model may not have seen the tool's parameters, so a failure comes with them. */
async function callThroughMore(
  store: Store,
  conversation: Conversation,
  given: unknown,
  lockWaitMs?: number,
): Promise<ToolResult> {
  const caller = callerOf(store, conversation);
  // Models also put the tool's arguments beside its name.
  const { tool, args, ...beside } = inputOf(MORE, given);
  if (caller.audience.kind !== 'owner') throw refusal(caller);
  if (tool === undefined || tool === MORE.name) return { success: true, tools: otherSchemas() };
  const result = await callTool(store, conversation, tool, { ...beside, ...args }, lockWaitMs);
  if (result.success) return result;
  return { ...result, parameters: otherSchemas().find(({ name }) => name === tool)?.parameters };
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
    if (name === MORE.name) return await callThroughMore(store, conversation, args, lockWaitMs);
    const tool = [...TOOLS, RECORD_TURN, ...UNLISTED_TOOLS].find((candidate) => candidate.name === name);
    if (!tool) throw new MemdeskError('not_found', `unknown tool: ${quoted(name)}`);
    const caller = callerOf(store, conversation);
    if (!tool.everyday && caller.audience.kind !== 'owner') throw refusal(caller);
    const input = inputOf(tool, args);

    const query = typeof input.query === 'string' ? input.query : '';
    const { peer = tool.searchesAcrossPeers ? undefined : 'user' } = input;
    const subjectId = query && typeof peer === 'string' ? peerIdFor(store, caller, peer) : undefined;
    const meaning = await meaningOf(store, storable(store, query), subjectId);
    const run = (): object => {
      const scope = scopeOf(store, caller);
      const result = withheldFrom(store, scope, tool.run(store, caller, input, { scope, meaning }));
      const withheld = scope.withheld?.notices(query) ?? [];
      return { ...result, ...(withheld.length > 0 && { withheld }) };
    };
    const writes = tool.writes?.(input) ?? false;
    const isNew = !isEnrolled(store, caller);
    const embeddings =
      writes && !store.readOnly && (await embedStatementsInTime(store, tool.statements?.(input) ?? []));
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
