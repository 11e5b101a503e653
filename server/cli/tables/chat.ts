import type { CommandSpec } from '../command.ts';
import { ENCODING } from './flags.ts';

export const CHAT_COMMAND: CommandSpec = {
  name: 'chat',
  summary: 'Talk to a model that remembers you, on Ollama or an OpenAI-compatible server',
  example: 'chat --model llama3.2',
  flags: [
    {
      usage: '--base-url <url>',
      help: "OpenAI-compatible if it ends in /v1, else Ollama's own API (default: Ollama on this machine)",
    },
    { usage: '--model <name>', help: 'the model (default: the first that the server lists)' },
    {
      usage: '--template <file>',
      help: 'YAML with the model, system prompt and parameters (default: TEMPLATE_CONFIG)',
    },
    { usage: '--agent <peer>', help: 'the agent whose memory it is; created if new', default: 'assistant' },
    { usage: '--user <peer>', help: "who talks to it (default: this machine's local user)" },
    ENCODING,
  ],
  load: async () => (await import('../commands/servers/chat.ts')).chat,
};
