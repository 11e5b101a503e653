import { type Environment, type ModelSettings, serverAt } from '../models/chat-server.ts';
import type { Parameters } from '../models/parameters.ts';
import type { Template } from './template.ts';

export interface ChatSettings extends ModelSettings {
  system: string;
  tools: boolean;
  parameters: Parameters;
}

const DEFAULT_WINDOW = 4_096;
const DEFAULT_SYSTEM =
  'You are a helpful assistant with a long-term memory of the user. Use what you remember when it is relevant, and never invent a memory.';

/** A flag wins over the template, and the template over the environment. */
export function settingsFrom(
  flags: { baseUrl?: string | undefined; model?: string | undefined },
  template: Template,
  env: Environment,
): ChatSettings {
  const address = flags.baseUrl ?? (template.base_url || env.MEMDESK_CHAT_URL || env.OLLAMA_HOST || '127.0.0.1');
  return {
    ...serverAt(address.trim(), env),
    model: flags.model || template.model || env.MEMDESK_CHAT_MODEL || env.OLLAMA_MODEL || undefined,
    system: template.system ?? DEFAULT_SYSTEM,
    tools: template.tools ?? true,
    window: template.parameters.num_ctx ?? DEFAULT_WINDOW,
    parameters: template.parameters,
  };
}
