import type { CommandSpec } from '../command.ts';

export const EMBED_COMMAND: CommandSpec = {
  name: 'embed',
  summary: 'Send facts and messages to the embeddings endpoint, for search by meaning',
  example: 'embed --facts-only',
  flags: [
    { usage: '--facts-only', help: 'leave messages to keyword search' },
    { usage: '--reset', help: "first drop this model's vectors" },
  ],
  load: async () => (await import('../commands/embed.ts')).embed,
};
