import { plural } from '../../../../shared/text/text.ts';
import { locateCheckout } from '../../../importers/repo/git.ts';
import { importedRepo, refreshRepo, removeRepo } from '../../../importers/repo/refresh.ts';
import { commitsUpTo, surveyOf } from '../../../importers/repo/sources.ts';
import { countPassages } from '../../../store/indexes/passages.ts';
import { getRepo } from '../../../store/tables/repos.ts';
import type { Invocation } from '../../command.ts';
import { advice, plain, print } from '../../output.ts';
import { openAndReportBackup, openOrCreate, reading } from '../../stores.ts';
import { warningLines } from './run.ts';

type RepoInvocation = Invocation<{ dryRun?: boolean; remove?: boolean }>;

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

export async function importRepo(invocation: RepoInvocation): Promise<void> {
  const [named = ''] = invocation.args;
  if (invocation.remove) return remove(invocation, named);
  const checkout = locateCheckout(named);
  const survey = await surveyOf(checkout);
  const files = survey.documents.map(({ path }) => path);
  const commits = (await commitsUpTo(checkout, survey.head)).length;
  const read = { ...checkout, files, commits, warnings: survey.warnings };
  const what = `${plural(files.length, 'file')} and ${plural(commits, 'commit')}`;
  if (invocation.dryRun)
    return print(invocation, { ...read, dry_run: true }, () => [
      plain(`This would read ${what} from ${checkout.root}.`),
      ...files.map((path) => `  ${plain(path)}`),
      ...warningLines(survey.warnings),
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
        ...warningLines(survey.warnings),
        advice(
          'Search it with "memdesk search QUERY --repo DIR", or give it to an agent with "memdesk mcp --repo DIR".',
        ),
      ],
    );
  } finally {
    store.close();
  }
}
