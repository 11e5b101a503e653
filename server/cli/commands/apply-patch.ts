import { peersOf } from '../../../shared/changes/table.ts';
import type { PatchType } from '../../../shared/patch-types.ts';
import type { Names } from '../../../shared/schemas/rows.ts';
import { authorOf, compilePatchAs } from '../../patches/compile.ts';
import { type PatchResult, runPatch } from '../../patches/patch-results.ts';
import { OPERATOR } from '../../review/draft.ts';
import type { Mode } from '../../review/submit.ts';
import type { Store } from '../../store/store.ts';
import { namesOf } from '../../store/tables/peers.ts';
import type { Invocation } from '../command.ts';
import { changeLines } from '../diff-lines.ts';
import { type EncodingFlag, readJsonFile } from '../files.ts';
import { deliveryLines, inMode, type ModeFlags, modeOf } from '../modes.ts';
import { note, plain, print } from '../output.ts';
import { reading } from '../stores.ts';

export async function applyPatch(type: PatchType, invocation: Invocation<ModeFlags & EncodingFlag>): Promise<void> {
  const mode = modeOf(invocation);
  const patch = await readJsonFile(invocation.args[0] ?? '', invocation);
  const run = (store: Store, how: Mode): PatchResult =>
    runPatch(
      store,
      type,
      patch,
      () => compilePatchAs(store, patch, type),
      how,
      (draft) => (how === 'apply' ? OPERATOR : authorOf(draft, 'cli')),
    );

  // Rehearsed read-only first, so that a bad patch is not what migrates a store.
  const { rehearsal, names } = reading(invocation.db, (store) => {
    const dry = run(store, 'dry-run');
    return { rehearsal: dry, names: namesOf(store, dry.changes.flatMap(peersOf)) };
  });
  const isOnlyStale =
    mode === 'propose' && rehearsal.validation.errors.every((error) => error.startsWith('conflict: '));
  const goesOn = mode !== 'dry-run' && (rehearsal.validation.valid || isOnlyStale);
  const result = goesOn ? await inMode(invocation.db, mode, run) : { ...rehearsal, mode };

  print(invocation, result, () => resultLines(result, names));
  if (result.validation.valid) return;
  process.exitCode = 1;
  note('The patch is not valid, so nothing was written. Fix this and run it again:');
  for (const error of result.validation.errors) note(`  ${error}`);
}

function resultLines(result: PatchResult, names: Names): string[] {
  if (!result.validation.valid) return [];
  return [
    'The patch is valid.',
    ...result.validation.warnings.map(plain),
    ...result.changes.flatMap((change) => changeLines(change, names)),
    ...(result.human_prompts ?? []).map(({ question }) => plain(`Question for the person: ${question}`)),
    '',
    ...deliveryLines(result),
  ];
}
