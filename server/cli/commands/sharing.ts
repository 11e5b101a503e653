import type { Change } from '../../../shared/changes/changes.ts';
import { MemdeskError } from '../../../shared/errors.ts';
import { type Sharing, type TeamEdit, weightSchema } from '../../../shared/schemas/sharing.ts';
import { quoted } from '../../../shared/text/text.ts';
import { listClaims, viewSharing } from '../../browse/sharing.ts';
import { OPERATOR } from '../../review/draft.ts';
import { profileChange, shareChanges, teamChange } from '../../review/sharing/edits.ts';
import { submit } from '../../review/submit.ts';
import { notesOf } from '../../store/ledger/history.ts';
import type { Store } from '../../store/store.ts';
import type { Invocation } from '../command.ts';
import { deliveryLines, inMode } from '../modes.ts';
import { advice, plain, print, printPage, table } from '../output.ts';
import { reading } from '../stores.ts';

type TeamInvocation = Invocation<{ project?: string }>;

function sharingLines({ teams, agents }: Sharing): string[] {
  const rows = teams.flatMap((team) =>
    [team, ...team.projects].map(({ id, members, fact_count }, index) => [
      index === 0 ? `team:${id}` : `  project:${id}`,
      String(fact_count),
      members.join(', '),
    ]),
  );
  const profiles = agents.flatMap(({ id, weights }) => {
    const pairs = Object.entries(weights).map((weight) => weight.join('='));
    return pairs.length > 0 ? plain(`Recall profile of ${id}: ${pairs.join(' ')}`) : [];
  });
  return [
    ...(rows.length > 0
      ? table(['SHARE', 'FACTS', 'MEMBERS'], rows)
      : [advice('There are no teams. "memdesk teams create" makes one.')]),
    ...profiles,
  ];
}

export function list(invocation: Invocation): void {
  print(invocation, reading(invocation.db, viewSharing), sharingLines);
}

async function edit(invocation: Invocation, compile: (store: Store) => Change[]): Promise<void> {
  const result = await inMode(invocation.db, 'apply', (store, mode) => {
    const delivery = store.write(() => submit(store, { type: 'sharing', changes: compile(store) }, OPERATOR, mode));
    return { ...delivery, notes: notesOf(store, delivery.history_id) };
  });
  print(invocation, result, ({ notes, ...delivery }) => [...notes.map(plain), ...deliveryLines(delivery)]);
}

function teamCommand(fields: (agents: string[]) => Partial<TeamEdit>): (invocation: TeamInvocation) => Promise<void> {
  return (invocation) => {
    const [team = '', ...agents] = invocation.args;
    const unchanged = { create: false, delete: false, add: [], remove: [] };
    return edit(invocation, (store) => [
      teamChange(store, { team, project: invocation.project, ...unchanged, ...fields(agents) }),
    ]);
  };
}

export const create = teamCommand((agents) => ({ create: true, add: agents }));
export const add = teamCommand((agents) => ({ add: agents }));
export const remove = teamCommand((agents) => ({ remove: agents }));
export const deleteTeam = teamCommand(() => ({ delete: true }));

function weightIn(argument: string): [kind: string, weight: number] {
  const [, kind, number] = /^(.+)=([^=]+)$/.exec(argument) ?? [];
  const weight = weightSchema.safeParse(Number(number)).data;
  if (kind !== undefined && weight !== undefined) return [kind, weight];
  throw new MemdeskError(
    'invalid',
    `${quoted(argument)} is not a weight. Write a kind and a number from 0.25 to 2, as in decision=1.5.`,
  );
}

export function profile(invocation: Invocation): Promise<void> {
  const [agent = '', ...pairs] = invocation.args;
  const weights = Object.fromEntries(pairs.map(weightIn));
  return edit(invocation, (store) => [profileChange(store, { agent, weights })]);
}

export function share(invocation: Invocation<{ revoke?: boolean }>): Promise<void> {
  const [id = '', ...shares] = invocation.args;
  const [grant, revoke] = invocation.revoke ? [[], shares] : [shares, []];
  return edit(invocation, (store) => shareChanges(store, { ids: [id], grant, revoke }));
}

export function claims(invocation: Invocation): void {
  const items = reading(invocation.db, listClaims);
  printPage(
    invocation,
    { items, total: items.length, next: null },
    {
      AGENT: (claim) => claim.agent_name,
      'LAPSES (UTC)': (claim) => claim.lapses_at,
      REPOSITORY: (claim) => claim.repo,
      TOPIC: (claim) => claim.topic,
    },
    'Nothing is claimed.',
  );
}
