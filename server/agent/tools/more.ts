import { z } from 'zod';
import { claimWork, releaseWork, shareFact } from './sharing.ts';
import { schemaOf, TOOLS, type ToolSchema } from './table.ts';
import type { Tool } from './tool.ts';

// Hermes sends every tool with every request. So a chat is sent the few that anyone may use, and one that leads to the rest.

const isOwnersOnly = (tool: Tool): boolean => !tool.everyday || [shareFact, claimWork, releaseWork].includes(tool);

export const MORE = {
  name: 'memory_more',
  description:
    "The owner's other tools: memory_share, memory_claim (before work that another agent might do), memory_release, and upkeep (memory_maintenance, memory_build_*, memory_apply_*). With no tool, lists them.",
  input: z.looseObject({ tool: z.string().trim().optional(), args: z.looseObject({}).optional() }),
};

export const CORE_NAMES: string[] = [...TOOLS.filter((tool) => !isOwnersOnly(tool)), MORE].map(({ name }) => name);

export const otherSchemas = (): ToolSchema[] => TOOLS.filter(isOwnersOnly).map(schemaOf);
