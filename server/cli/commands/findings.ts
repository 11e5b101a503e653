import { describeFindings, describeScan, type FindingFilter, type Health } from '../../../shared/findings/schemas.ts';
import type { PageQuery } from '../../../shared/schemas/paging.ts';
import { listFindings } from '../../browse/findings.ts';
import { runToTheEnd } from '../../jobs/job.ts';
import { atOnce } from '../../jobs/turns.ts';
import { OPERATOR } from '../../review/draft.ts';
import { proposeFixes } from '../../review/findings/decide.ts';
import { healthOf } from '../../review/findings/health.ts';
import { SCANNING, scanning } from '../../review/findings/scan.ts';
import type { Store } from '../../store/store.ts';
import type { Invocation } from '../command.ts';
import { deliveryLines } from '../modes.ts';
import { advice, note, print, printPage } from '../output.ts';
import { progressNotes, withProgress } from '../progress.ts';
import { openAndReportBackup, reading } from '../stores.ts';

type FindingsInvocation = Invocation<FindingFilter & PageQuery & { propose?: boolean }>;

const BETWEEN_NOTES_MS = 1_000;

/** What `status` and an import say of the findings. */
export function healthLines(health: Health): string[] {
  const found =
    health.total > 0 ? `Health found ${describeFindings(health)}. "memdesk findings" lists them.` : 'No findings';
  const rest = `${describeScan(health)} for findings. "memdesk index" or the dashboard examines the rest.`;
  return [...(health.scanning && health.total === 0 ? [] : [found]), ...(health.scanning ? [rest] : [])].map(advice);
}

export function scanWithProgress(store: Store): Promise<void> {
  return withProgress(runToTheEnd(store, SCANNING), () => describeScan(healthOf(store)));
}

function list(invocation: FindingsInvocation): void {
  const noteProgress = progressNotes();
  const page = reading(invocation.db, (store) => {
    for (atOnce(scanning(store, BETWEEN_NOTES_MS)); healthOf(store).scanning; atOnce(scanning(store, BETWEEN_NOTES_MS)))
      noteProgress(`${describeScan(healthOf(store))}. "memdesk index" would keep the result.`);
    return listFindings(store, invocation, invocation);
  });
  printPage(
    invocation,
    page,
    {
      ID: ({ id }) => id,
      KIND: ({ kind }) => kind,
      ABOUT: ({ subject_name }) => subject_name,
      FINDING: ({ message }) => message,
    },
    'There are no such findings.',
    // These messages quote nothing.
    ({ message, excerpt }) => (message.includes(excerpt.slice(0, 20)) ? [] : [`  ${excerpt}`]),
  );
}

async function propose(invocation: FindingsInvocation): Promise<void> {
  const store = await openAndReportBackup(invocation.db);
  try {
    await scanWithProgress(store);
    const { items, total, next } = listFindings(store, invocation, invocation);
    const ids = items.flatMap(({ id, kind }) => (kind === 'unused' ? [] : id));
    print(
      invocation,
      ids.length > 0 ? proposeFixes(store, ids, OPERATOR) : { status: 'nothing_new' as const },
      deliveryLines,
    );
    if (next) note(`Those were the first ${items.length} of ${total}. Add --limit -1 for all.`);
  } finally {
    store.close();
  }
}

export async function findings(invocation: FindingsInvocation): Promise<void> {
  return invocation.propose ? propose(invocation) : list(invocation);
}
