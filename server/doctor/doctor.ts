import { MemdeskError, messageOf } from '../../shared/errors.ts';
import { namingStore } from '../store/connection/advice.ts';
import { explainFailure } from '../store/connection/failures.ts';
import { openForReading, openForWriting } from '../store/connection/open.ts';
import { integrityFaults } from '../store/safekeeping/health.ts';
import { waysBack } from '../store/safekeeping/ways-back.ts';
import type { Store } from '../store/store.ts';
import { checkAddon } from './addon-check.ts';
import { checkPermissions, checkPlugin, checkSnapshots } from './file-checks.ts';
import { checkPendingInHermes, checkSenders } from './hermes-checks.ts';
import { checkHooks, checkHosts } from './hook-checks.ts';
import { checkOwnIndex, checkRawIndexes } from './index-checks.ts';
import { checkBuiltInModel } from './model-check.ts';
import type { Problem } from './problem.ts';
import { checkDates, checkEvidence, checkForget, checkImports, checkJson, checkReferences } from './row-checks.ts';

export interface DoctorOptions {
  db: string;
  /** Without it, no agent's installation is checked. */
  hermesHome?: string;
  fix?: boolean | undefined;
  onBackup?: (path: string) => void;
}

export interface CheckResult {
  name: string;
  status: 'ok' | 'fixed' | 'warning' | 'fault' | 'skipped';
  /** How many there are. Only the first few are listed. */
  count: number;
  findings: Pick<Problem, 'problem' | 'fix'>[];
}

export interface DoctorReport {
  ok: boolean;
  db_path: string;
  checks: CheckResult[];
}

/** By the check's name. `null` if it could not be made. */
type Problems = Record<string, Problem[] | null>;

const MOST_LISTED = 10;

/** In the order of repair: a row cannot be changed under a broken index, and the file is rewritten last. */
const STORE_CHECKS: Record<string, (store: Store, malformedIndexes: string[]) => Problem[]> = {
  word_index: checkRawIndexes,
  search_index: checkOwnIndex,
  references: checkReferences,
  json: checkJson,
  evidence: checkEvidence,
  dates: checkDates,
  import: checkImports,
  forget: checkForget,
  model: checkBuiltInModel,
  senders: checkSenders,
  hermes_pending: checkPendingInHermes,
};

function unreadable(failure: unknown, db: string): Problem[] {
  const error = explainFailure(failure, db);
  if (error instanceof MemdeskError && error.code !== 'bad_store') {
    // There will be no report, and the hooks have met the same fault in silence.
    const unheard = checkHooks(db).map(({ problem }) => problem.replace(error.message, 'it met the same.'));
    throw new MemdeskError(error.code, [error.message, ...unheard].join(' '), error.details);
  }
  const cause = failure instanceof MemdeskError ? failure.message.replace(waysBack(db), '').trim() : messageOf(failure);
  return [{ problem: cause, fix: waysBack(db) }];
}

function eachStoreCheck(result: (check: (typeof STORE_CHECKS)[string]) => Problem[] | null): Problems {
  return Object.fromEntries(Object.entries(STORE_CHECKS).map(([name, check]) => [name, result(check)]));
}

function examineStore(db: string): Problems {
  // Nothing else that a damaged file says can be trusted, and writing to it could make it worse.
  const damaged = (integrity: Problem[]): Problems => ({ integrity, ...eachStoreCheck(() => null) });
  let store: Store | undefined;
  try {
    const reader = (store = openForReading(db, { scratchOnDisk: true }));
    const { file, indexes } = reader.read(() => integrityFaults(reader));
    if (file.length > 0) return damaged(file.map((problem) => ({ problem, fix: waysBack(db) })));
    const problemsOf = (check: (typeof STORE_CHECKS)[string]): Problem[] => {
      try {
        return reader.read(() => check(reader, indexes));
      } catch (error) {
        return unreadable(error, db);
      }
    };
    return { integrity: [], ...eachStoreCheck(problemsOf) };
  } catch (error) {
    return damaged(unreadable(error, db));
  } finally {
    store?.close();
  }
}

function examine({ db, hermesHome }: DoctorOptions): Problems {
  const ofStore = examineStore(db);
  return {
    ...ofStore,
    snapshots: checkSnapshots(db),
    permissions: checkPermissions(db),
    sqlite_addon: checkAddon(),
    hooks: [...checkHooks(db), ...(hermesHome ? checkHosts() : [])],
    hermes_plugin: hermesHome ? checkPlugin(hermesHome) : null,
  };
}

/** Returns why a check's repair failed, by its name. One that fails does not hold up the others. */
async function repair(found: Problems, { db, onBackup }: DoctorOptions): Promise<Map<string, string>> {
  const failures = new Map<string, string>();
  let store: Store | undefined;
  const writer = async (): Promise<Store> => (store ??= await openForWriting(db, onBackup));
  for (const [name, problems] of Object.entries(found)) {
    try {
      for (const run of new Set(problems?.map((problem) => problem.repair))) await run?.(writer);
    } catch (error) {
      failures.set(name, messageOf(explainFailure(error, db)));
    }
  }
  store?.close();
  return failures;
}

function statusOf(problems: Problem[] | null, wasFound: boolean): CheckResult['status'] {
  if (!problems) return 'skipped';
  if (problems.length === 0) return wasFound ? 'fixed' : 'ok';
  return problems.every(({ warning }) => warning) ? 'warning' : 'fault';
}

/** Checks a store, and changes no byte of it unless `fix` is set. What was repaired is checked again. */
export async function runDoctor(options: DoctorOptions): Promise<DoctorReport> {
  const before = examine(options);
  const repairs = options.fix && Object.values(before).some((problems) => problems?.some((one) => one.repair));
  const failures = repairs ? await repair(before, options) : null;
  const checks = Object.entries(repairs ? examine(options) : before).map(([name, remaining]): CheckResult => {
    const status = statusOf(remaining, Boolean(before[name]?.length));
    const problems = (status === 'fixed' ? before[name] : remaining) ?? [];
    const failure = failures?.get(name);
    const listed = problems.slice(0, MOST_LISTED).map(({ problem, fix }) => ({
      problem,
      fix: failure ? `The repair failed. ${failure}` : namingStore(fix, options.db),
    }));
    return { name, status, count: problems.length, findings: listed };
  });
  return { ok: checks.every(({ status }) => status !== 'fault'), db_path: options.db, checks };
}
