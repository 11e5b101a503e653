import { MemdeskError } from '../../../../shared/errors.ts';
import { plural } from '../../../../shared/text/text.ts';
import { locateCheckout } from '../../../importers/repo/git.ts';
import { importedRepo, refreshRepo, removeRepo } from '../../../importers/repo/refresh.ts';
import { commitsUpTo, type Survey, surveyOf } from '../../../importers/repo/sources.ts';
import { countPassages } from '../../../store/indexes/passages.ts';
import { getRepo } from '../../../store/tables/repos.ts';
import type { Invocation } from '../../command.ts';
import type { EncodingFlag } from '../../files.ts';
import { advice, plain, print } from '../../output.ts';
import { openAndReportBackup, openOrCreate, reading } from '../../stores.ts';
import { warningLines } from './run.ts';

type RepoInvocation = Invocation<{ dryRun?: boolean; remove?: boolean } & EncodingFlag>;

async function remove(invocation: RepoInvocation, named: string): Promise<void> {
  const { db, dryRun = false } = invocation;
  const found = reading(db, (store) => {
    const repo = importedRepo(store, named);
    return { ...repo, passages: countPassages(store, repo.id) };
  });
  if (!dryRun) {
    const store = await openAndReportBackup(db);
    await removeRepo(store, found).finally(() => store.close());
  }
  print(invocation, { ...found, dry_run: dryRun }, ({ name, passages }) => [
    plain(
      `${dryRun ? 'This would remove' : 'Removed'} ${name} and its ${plural(passages, 'passage')}. Its notes stay.`,
    ),
  ]);
}

/** A file that may not be text at all is only skipped, since no encoding would let the rest through. */
function skippedOrRefused({ undecoded }: Survey): string[] {
  const errors = undecoded.filter(({ has_nul }) => !has_nul).map(({ message }) => message);
  if (errors.length === 0) return undecoded.map(({ message }) => `Skipped: ${message}`);
  const why = errors.length === 1 ? errors[0] : `${plural(errors.length, 'file')} cannot be read as text.`;
  throw new MemdeskError('invalid', `Nothing was imported. ${why}`, { errors });
}

export async function importRepo(invocation: RepoInvocation): Promise<void> {
  const [named = ''] = invocation.args;
  if (invocation.remove) return remove(invocation, named);
  const checkout = locateCheckout(named);
  const survey = await surveyOf(checkout, invocation.encoding);
  const warnings = [...survey.warnings, ...skippedOrRefused(survey)];
  const files = survey.documents.map(({ path }) => path);
  const commits = (await commitsUpTo(checkout, survey.head)).length;
  const read = { ...checkout, files, commits, warnings };
  const what = `${plural(files.length, 'file')} and ${plural(commits, 'commit')}`;
  if (invocation.dryRun)
    return print(invocation, { ...read, dry_run: true }, () => [
      plain(`This would read ${what} from ${checkout.root}.`),
      ...files.map((path) => `  ${plain(path)}`),
      ...warningLines(warnings),
    ]);

  const store = await openOrCreate(invocation.db);
  try {
    await refreshRepo(store, checkout, survey);
    const { name } = getRepo(store, checkout.id) ?? checkout;
    print(
      invocation,
      { ...read, name, passages: countPassages(store, checkout.id), dry_run: false },
      ({ passages }) => [
        plain(`Read ${what}. The repository ${name} has ${plural(passages, 'passage')}.`),
        ...warningLines(warnings),
        advice(
          'Search it with "memdesk search QUERY --repo DIR", or give it to an agent with "memdesk mcp --repo DIR".',
        ),
      ],
    );
  } finally {
    store.close();
  }
}
