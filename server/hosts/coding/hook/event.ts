import { basename } from 'node:path';
import type { CodingHost } from '../../../../shared/coding-hosts.ts';
import { MemdeskError } from '../../../../shared/errors.ts';
import { parseStored } from '../../../../shared/text/parse-stored.ts';
import { toTimestamp } from '../../../../shared/time.ts';

// Every prompt waits for this file to load, so it does without a schema library.

/** What the hook's command line says. */
export interface Whose {
  agent: string;
  user: string | undefined;
}

/** An event of any host, in one shape. It is plain JSON, since it may be relayed or kept. */
export interface HookEvent extends Whose {
  kind: 'start' | 'prompt' | 'reply' | 'compaction';
  host: CodingHost;
  /** The host's own name for the event, which the answer must repeat. */
  name: string;
  sessionId: string;
  at: string;
  folder?: string;
  transcript?: string;
  turnId?: string;
  /** Why a session starts, such as `resume`. */
  source?: string;
  prompt?: string;
  reply?: string;
  /** The turn had ended, and another hook made the agent go on. */
  goesOn?: boolean;
}

const KINDS = new Map<string, HookEvent['kind']>([
  ['SessionStart', 'start'],
  ['UserPromptSubmit', 'prompt'],
  ['BeforeAgent', 'prompt'],
  ['Stop', 'reply'],
  ['AfterAgent', 'reply'],
  ['PreCompact', 'compaction'],
  ['PostCompact', 'compaction'],
  ['PreCompress', 'compaction'],
]);
const GEMINI_EVENTS = ['BeforeAgent', 'AfterAgent', 'PreCompress'];
const FROM_A_PERSON = [undefined, 'user', 'sdk'];

/** `gemini -p` puts what the start's hooks printed in front of the prompt. */
const HOOK_CONTEXT = /^(?:\s*<hook_context>[^]*?<\/hook_context>)+\s*/;
const NO_REPLY = '[no response text]';

type Fields = Record<string, unknown>;

/** It never quotes the input, which may hold anything that the person typed. */
function badInput(cause: string): MemdeskError {
  return new MemdeskError('invalid', `${cause} It takes one event of Claude Code, Codex or Gemini CLI on stdin.`);
}

function textIn(fields: Fields, key: string): string | undefined {
  const value = fields[key] ?? undefined;
  if (value === undefined || typeof value === 'string') return value;
  throw badInput(`The event's ${key} is not text.`);
}

function needed(fields: Fields, key: string): string {
  const text = textIn(fields, key);
  if (text === undefined || (text === '' && key !== 'prompt')) throw badInput(`The event has no ${key}.`);
  return text;
}

function hostOf(fields: Fields, name: string, agent: string): CodingHost {
  const transcript = textIn(fields, 'transcript_path');
  if (GEMINI_EVENTS.includes(name) || 'timestamp' in fields) return 'gemini';
  if ('prompt_id' in fields) return 'claude-code';
  if ('turn_id' in fields || fields.transcript_path === null || basename(transcript ?? '').startsWith('rollout-'))
    return 'codex';
  // An event that lacks its optional fields looks the same in each host that has it.
  return agent === 'codex' || (agent === 'gemini' && name === 'SessionStart') ? agent : 'claude-code';
}

function speechOf(
  fields: Fields,
  kind: HookEvent['kind'],
  host: CodingHost,
): Pick<HookEvent, 'prompt' | 'reply' | 'goesOn'> {
  const own = (prompt: string | undefined): string | undefined =>
    host === 'gemini' ? prompt?.replace(HOOK_CONTEXT, '') : prompt;
  if (kind === 'prompt') return { prompt: own(needed(fields, 'prompt')) };
  if (kind !== 'reply') return {};
  const reply = textIn(fields, 'prompt_response' in fields ? 'prompt_response' : 'last_assistant_message');
  const goesOn = fields.stop_hook_active === true;
  // The prompt may then be that hook's words.
  return {
    goesOn,
    prompt: goesOn ? undefined : own(textIn(fields, 'prompt')),
    reply: reply === NO_REPLY ? undefined : reply,
  };
}

/** `null` for an event that memory has nothing to do with. */
export function readEvent(input: string, whose: Whose): HookEvent | null {
  const parsed = parseStored(input);
  if (typeof parsed !== 'object' || parsed === null || Array.isArray(parsed))
    throw badInput(input.trim() === '' ? 'The hook was given no input.' : "The hook's input is not a JSON object.");
  const fields = parsed as Fields;
  const name = needed(fields, 'hook_event_name');
  const kind = KINDS.get(name);
  // A subagent's words are not the person's, and it does not have the session's context.
  if (!kind || fields.agent_id) return null;
  const source = textIn(fields, 'source');
  if (kind === 'prompt' && !FROM_A_PERSON.includes(source)) return null;
  // It comes before every request to the model, whether or not anything is then compressed.
  if (name === 'PreCompress' && fields.trigger === 'auto') return null;

  const host = hostOf(fields, name, whose.agent);
  return {
    ...whose,
    kind,
    host,
    name,
    source,
    sessionId: needed(fields, 'session_id'),
    at: toTimestamp(new Date()),
    folder: textIn(fields, 'cwd') || undefined,
    transcript: textIn(fields, 'transcript_path') || undefined,
    turnId: textIn(fields, 'turn_id') || textIn(fields, 'prompt_id') || undefined,
    ...speechOf(fields, kind, host),
  };
}
