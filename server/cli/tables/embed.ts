import type { CommandSpec } from '../command.ts';

export const EMBED_COMMAND: CommandSpec = {
  name: 'embed',
  summary: 'Embed facts and messages for search by meaning, with the built-in model or an endpoint',
  example: 'embed --local',
  flags: [
    { usage: '--local', help: 'first download the built-in model (24 MB, English) and switch to it' },
    { usage: '--facts-only', help: 'leave messages to keyword search' },
    { usage: '--reset', help: "first drop this model's vectors" },
  ],
  load: async () => (await import('../commands/embed.ts')).embed,
};
