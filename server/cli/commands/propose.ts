import { MemdeskError } from '../../../shared/errors.ts';
import type { PatchType } from '../../../shared/patch-types.ts';
import type { Arrival } from '../../../shared/schemas/proposals.ts';
import { plural } from '../../../shared/text/text.ts';
import { authorOf, compilePatch } from '../../patches/compile.ts';
import { viewArrival } from '../../review/proposals/views.ts';
import { submit } from '../../review/submit.ts';
import type { Invocation } from '../command.ts';
import { type EncodingFlag, readJsonFile, withFoldersOpened } from '../files.ts';
import { note, paint, plain, print } from '../output.ts';
import { reading, writing } from '../stores.ts';

type ProposeInvocation = Invocation<{ type?: PatchType } & EncodingFlag>;

interface Result {
  file: string;
  proposal?: Arrival;
  errors?: string[];
}

export async function propose(invocation: ProposeInvocation): Promise<void> {
  const results: Result[] = [];
  for (const file of withFoldersOpened(invocation.args))
    results.push({ file, ...(await proposeFile(invocation, file)) });
  print(invocation, results, () =>
    results.flatMap(({ file, proposal }) => (proposal ? arrivalLines(proposal, `${file}: `) : [])),
  );

  for (const { file, errors } of results) {
    if (!errors) continue;
    process.exitCode = 1;
    note(`${file}: not queued. Fix this and propose it again:`);
    for (const error of errors) note(`  ${error}`);
  }
}

async function proposeFile({ db, type, encoding }: ProposeInvocation, file: string): Promise<Omit<Result, 'file'>> {
  try {
    const patch = await readJsonFile(file, { encoding });
    // Checked read-only first, so that a bad patch is not what migrates a store.
    reading(db, (store) => compilePatch(store, patch, type));
    const proposal = await writing(db, (store) => {
      const draft = compilePatch(store, patch, type);
      return viewArrival(store, submit(store, draft, authorOf(draft, 'cli'), 'propose'));
    });
    return { proposal };
  } catch (error) {
    if (!(error instanceof MemdeskError) || (error.code !== 'invalid' && error.code !== 'too_large')) throw error;
    return { errors: error.details?.errors ?? [error.message] };
  }
}

export function arrivalLines(arrival: Arrival, prefix = ''): string[] {
  const { id, title, queued, status, change_count, flag_count, dropped, warnings, question_ids } = arrival;
  const counts = [plural(change_count, 'change'), ...(flag_count > 0 ? [plural(flag_count, 'flag')] : [])].join(', ');
  const otherwise = status === 'pending' ? `already waiting as ${id}` : 'nothing new to review';
  const remarks = [
    ...dropped.map(({ message }) => message),
    ...warnings,
    ...(question_ids.length > 0 ? [`${plural(question_ids.length, 'question')} stored for the person.`] : []),
  ];
  return [
    plain(prefix + (queued ? `queued as ${id}, "${title}" (${counts})` : otherwise)),
    ...remarks.map((remark) => paint('dim', `  ${plain(remark)}`)),
  ];
}
