import { z } from 'zod';
import { timestampSchema } from './rows.ts';

// A share names who may read a fact besides its observer.

export const GLOBAL = 'global';
/** Not a set of agents, but leave for those who may read the fact to use it in a group chat. */
export const FOR_GROUPS = 'groups';

export type ShareKind = 'agent' | 'team' | 'project' | 'repo';

export const shareOf = (kind: ShareKind, id: string): string => `${kind}:${id}`;

/** The id in a share of this kind. */
export function idIn(share: string, kind: ShareKind): string | undefined {
  return share.startsWith(`${kind}:`) ? share.slice(kind.length + 1) : undefined;
}

export const isRepoShare = (share: string): boolean => share.startsWith('repo:');

export function describeShare(share: string, nameOf: (id: string) => string): string {
  const [kind = '', ...rest] = share.split(':');
  const id = rest.join(':');
  const words: Record<string, string> = {
    [GLOBAL]: 'every agent',
    [FOR_GROUPS]: 'group chats',
    agent: nameOf(id),
    team: `the team ${id}`,
    project: `the project ${id}`,
    repo: `agents working in ${nameOf(id)}`,
  };
  return Object.hasOwn(words, kind) ? (words[kind] ?? share) : share;
}

export const weightSchema = z.number().min(0.25).max(2);

const named = z.object({ id: z.string(), name: z.string() });
const labelledShare = z.object({ share: z.string(), label: z.string() });

export const claimSchema = z.object({
  id: z.string(),
  topic: z.string(),
  agent_id: z.string(),
  agent_name: z.string(),
  repo: z.string().nullable().describe("The repository's name, or null for the whole store"),
  claimed_at: timestampSchema,
  lapses_at: timestampSchema,
});
export type ListedClaim = z.infer<typeof claimSchema>;

const circle = {
  id: z.string(),
  members: z.array(z.string()),
  fact_count: z.number().describe('Facts shared with it'),
};

const teamSchema = z.object({ ...circle, projects: z.array(z.object(circle)) });

type Team = z.infer<typeof teamSchema>;

/** A team and each of its projects, with the share that names it. */
export function circlesOf({ projects, ...team }: Team): (Team['projects'][number] & { share: string })[] {
  return [
    { ...team, share: shareOf('team', team.id) },
    ...projects.map((project) => ({ ...project, share: shareOf('project', project.id) })),
  ];
}

export const sharingSchema = z.object({
  agents: z.array(
    named.extend({ weights: z.record(z.string(), weightSchema).describe('Its recall profile, by fact kind') }),
  ),
  teams: z.array(teamSchema),
  repos: z.array(named),
  shares: z.array(labelledShare).describe('All that a fact can be shared with'),
});
export type Sharing = z.infer<typeof sharingSchema>;

export const factSharingSchema = z.object({
  shares: z.array(labelledShare),
  readers: z.array(z.string()).describe('Who can read it, in words, its observer included'),
});

const reason = z.string().max(4000).optional();

export const shareEditSchema = z.strictObject({
  ids: z.array(z.string()).min(1).max(10_000),
  grant: z.array(z.string()).max(100).default([]),
  revoke: z.array(z.string()).max(100).default([]),
  seen: z
    .object({
      facts: z.record(z.string(), z.string()).describe('The wording of each, by id'),
      members: z.record(z.string(), z.array(z.string())).describe('Of each team or project, by share'),
    })
    .optional()
    .describe('What the person saw. A grant is refused if that has moved, or its agent has been merged.'),
  reason,
});
export type ShareEdit = z.output<typeof shareEditSchema>;
export const teamEditSchema = z.strictObject({
  team: z.string(),
  project: z.string().optional().describe('Edit this project of the team, rather than the team'),
  create: z.boolean().default(false),
  delete: z.boolean().default(false).describe("With its grants, and a team's projects"),
  add: z.array(z.string()).default([]).describe('Agents'),
  remove: z.array(z.string()).default([]),
  seen: teamSchema
    .nullable()
    .optional()
    .describe(
      'The team as it was listed, or null for a new one. Adding and deleting are refused if that has moved, or an agent has been merged.',
    ),
  reason,
});
export type TeamEdit = z.output<typeof teamEditSchema>;
export const profileEditSchema = z.strictObject({
  agent: z.string(),
  weights: z.record(z.string(), weightSchema).describe('By fact kind. 1 takes a kind off the profile.'),
  seen: z
    .record(z.string(), weightSchema)
    .optional()
    .describe('The profile that the person saw. The edit is refused if that has moved, or the agent has been merged.'),
  reason,
});
export type ProfileEdit = z.output<typeof profileEditSchema>;
