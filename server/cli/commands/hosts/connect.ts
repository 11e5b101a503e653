import { CODING_HOST_IDS, HOSTS, isCodingHost } from '../../../../shared/coding-hosts.ts';
import { MemdeskError } from '../../../../shared/errors.ts';
import type { HostChange } from '../../../../shared/schemas/connections.ts';
import { quoted } from '../../../../shared/text/text.ts';
import { HOST_SETTINGS } from '../../../hosts/coding/connect/host-settings.ts';
import { planConnection, serverFlags } from '../../../hosts/coding/connect/plan.ts';
import { applyPlan, describePlan, enrolAgent, launchOf } from '../../../hosts/connection.ts';
import type { Plan } from '../../../hosts/plan.ts';
import { storePath } from '../../../store/connection/location.ts';
import { storeExists } from '../../../store/connection/open.ts';
import type { Store } from '../../../store/store.ts';
import type { Invocation } from '../../command.ts';
import { diffLines } from '../../diff-lines.ts';
import { namesStore } from '../../flag-prefixes.ts';
import { advice, adviseAbout, paint, plain, print } from '../../output.ts';
import { openOrCreate, reading } from '../../stores.ts';

type ConnectInvocation = Invocation<Partial<Record<'dryRun' | 'apply' | 'remove', boolean>>>;

function outcomeLines({ host, action, agent, applied, files, next_step }: HostChange, db: string): string[] {
  const name = HOSTS[host];
  if (files.length === 0)
    return [action === 'connect' ? `${name} is connected already, to ${db}` : `${name} is not connected.`];
  if (!applied)
    return [`This was a dry run. Use ${action === 'connect' ? '--apply' : '--remove alone'} to make these changes.`];
  if (action === 'remove') return [`${name} is disconnected. ${next_step}`];
  return [
    `${name} is connected to ${db}, as the agent ${agent}.`,
    next_step,
    advice('Run "memdesk serve" to review what it learns.'),
  ];
}

function changeLines(change: HostChange, db: string): string[] {
  return [
    ...change.files.flatMap(({ path, backup_path, hunks }) => [
      paint('bold', plain(path)),
      ...hunks.flatMap(({ before, after }) => diffLines(before, after)),
      ...(backup_path ? [plain(`Backed up to ${backup_path}`)] : []),
      '',
    ]),
    ...change.warnings.map((warning) => paint('yellow', plain(warning))),
    ...outcomeLines(change, db).map(plain),
  ];
}

export async function connect(invocation: ConnectInvocation): Promise<void> {
  const { args, dryRun, apply, remove = false } = invocation;
  const [host = ''] = args;
  if (!isCodingHost(host))
    throw new MemdeskError(
      'invalid',
      `Memdesk cannot connect ${quoted(host)}. Name one of: ${CODING_HOST_IDS.join(', ')}. For Hermes, run "memdesk install-shim".`,
    );
  if (!dryRun && !apply && !remove)
    throw new MemdeskError(
      'invalid',
      'Say what to do: add --dry-run to see the changes, --apply to make them, or --remove to take them out.',
    );

  // A host that is connected stays with its store, unless another is named.
  const earlier = namesStore() || process.env.MEMDESK_DB ? undefined : serverFlags(HOST_SETTINGS[host]())?.db;
  const db = earlier ? storePath(earlier) : invocation.db;
  adviseAbout(db);
  const planOn = (store: Store | null): Plan => planConnection(host, store, launchOf(db), remove);
  // Disconnecting must work whatever has become of the store.
  const plan = (): Plan => (!remove && storeExists(db) ? reading(db, planOn) : planOn(null));
  let planned = plan();
  if (apply && !remove) {
    // A hook neither creates a store nor waits for a migration. That may take a while, in which a host rewrites its files.
    const store = await openOrCreate(db);
    enrolAgent(store, planned);
    store.close();
    planned = plan();
  }
  const change = describePlan(planned, remove ? 'remove' : 'connect', dryRun ? undefined : applyPlan(planned));
  print(invocation, change, () => changeLines(change, db));
}
