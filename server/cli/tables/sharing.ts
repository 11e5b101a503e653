import type { CommandSpec } from '../command.ts';

const PROJECT = { usage: '--project <id>', help: 'this project of the team, rather than the team' };
const load = (): Promise<typeof import('../commands/sharing.ts')> => import('../commands/sharing.ts');

export const SHARING_COMMANDS: CommandSpec[] = [
  {
    name: 'teams',
    summary: 'List teams, projects, their members and recall profiles',
    example: 'teams',
    load: async () => (await load()).list,
  },
  {
    name: 'teams create',
    args: '<team> [agents...]',
    summary: 'Create a team, or a project in it',
    example: 'teams create home hermes claude',
    flags: [PROJECT],
    load: async () => (await load()).create,
  },
  {
    name: 'teams add',
    args: '<team> <agents...>',
    summary: 'Add agents to a team or project',
    example: 'teams add home claude --project garden',
    flags: [PROJECT],
    load: async () => (await load()).add,
  },
  {
    name: 'teams remove',
    args: '<team> <agents...>',
    summary: 'Take agents out of a team or project',
    example: 'teams remove home claude',
    flags: [PROJECT],
    load: async () => (await load()).remove,
  },
  {
    name: 'teams delete',
    args: '<team>',
    summary: 'Delete a team or project, and stop sharing with it',
    example: 'teams delete home --project garden',
    flags: [PROJECT],
    load: async () => (await load()).deleteTeam,
  },
  {
    name: 'teams profile',
    args: '<agent> <weights...>',
    summary: "Weigh kinds of fact in an agent's searches, from 0.25 to 2",
    example: 'teams profile claude decision=2 personal=0.5',
    load: async () => (await load()).profile,
  },
  {
    name: 'fact share',
    args: '<fact-id> <share>',
    summary: 'Share a fact: private, agent:ID, team:ID, project:ID, repo:NAME, global or groups',
    example: 'fact share fact_1a2b3c team:home',
    flags: [{ usage: '--revoke', help: 'take this share back' }],
    load: async () => (await load()).share,
  },
  {
    name: 'claims',
    summary: 'List what agents have claimed to be working on',
    example: 'claims',
    load: async () => (await load()).claims,
  },
];
