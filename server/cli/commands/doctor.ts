import { formatNumber } from '../../../shared/text/text.ts';
import { type CheckResult, runDoctor } from '../../doctor/doctor.ts';
import { expandPath, hermesHome } from '../../store/connection/location.ts';
import type { Invocation } from '../command.ts';
import { paint, plain, print } from '../output.ts';
import { noteBackup } from '../stores.ts';

const COLOURS = { ok: 'green', fixed: 'green', warning: 'yellow', fault: 'red', skipped: 'dim' } as const;

function checkLines({ name, status, count, findings }: CheckResult): string[] {
  const fixes = status === 'fixed' ? [] : new Set(findings.map(({ fix }) => fix));
  const beneath = [
    ...findings.map(({ problem }) => problem),
    ...(count > findings.length ? [`And ${formatNumber(count - findings.length)} more.`] : []),
    ...fixes,
  ];
  return [
    `${paint(COLOURS[status], status.padEnd(8))} ${name.replace('_', ' ')}`,
    ...beneath.map((line) => `           ${plain(line)}`),
  ];
}

export async function doctor(invocation: Invocation<{ fix?: boolean; hermesHome?: string }>): Promise<void> {
  const { db, fix } = invocation;
  const home = invocation.hermesHome ? expandPath(invocation.hermesHome) : hermesHome();
  const report = await runDoctor({ db, fix, hermesHome: home, onBackup: noteBackup });
  print(invocation, report, ({ ok, checks }) => [
    ...checks.flatMap(checkLines),
    plain(ok ? `No fault in ${db}` : `A fault remains in ${db}`),
  ]);
  if (!report.ok) process.exitCode = 1;
}
