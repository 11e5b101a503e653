import { describeChange } from '../../../../shared/changes/describe.ts';
import { LIMITS } from '../../../../shared/limits.ts';
import { describeValidity } from '../../../../shared/schemas/validity.ts';
import { plural } from '../../../../shared/text/text.ts';
import { planBundle, proposeBundle } from '../../../importers/bundle/propose.ts';
import { readBundle } from '../../../importers/bundle/read.ts';
import { OPERATOR } from '../../../review/draft.ts';
import type { Invocation } from '../../command.ts';
import { type EncodingFlag, readText } from '../../files.ts';
import { deliveryLines, type ModeFlags } from '../../modes.ts';
import { paint, plain, print } from '../../output.ts';
import { reading, writing } from '../../stores.ts';

export async function importBundle(invocation: Invocation<ModeFlags & EncodingFlag>): Promise<void> {
  const { args, db, dryRun } = invocation;
  const bundle = readBundle(await readText(args[0] ?? '-', invocation, LIMITS.importBytes));
  const { drafts, waiting_in, warnings, ...queued } = dryRun
    ? reading(db, (store) => ({ ...planBundle(store, bundle), proposal_ids: [] }))
    : await writing(db, (store) => proposeBundle(store, bundle, OPERATOR));
  const changes = drafts.flatMap((draft) => draft.changes);
  const proposal_ids = [...queued.proposal_ids, ...waiting_in];
  const outcome = proposal_ids.length > 0 ? 'pending_review' : 'nothing_new';
  const status = dryRun ? 'dry_run' : outcome;
  const result = {
    status,
    share: bundle.header.share,
    proposal_id: proposal_ids[0] ?? null,
    proposal_ids,
    changes,
    warnings,
  };

  print(invocation, result, () => {
    const listed = (dryRun ? changes : []).map((change) => {
      const { title, before, after } = describeChange(change, {});
      const dates = change.op === 'receive_fact' && describeValidity(change);
      return plain(`${title}: ${after[0] ?? before[0]}${dates ? ` (${dates})` : ''}`);
    });
    return [
      ...listed,
      ...warnings.map((warning) => paint('dim', plain(warning))),
      `The bundle brings ${plural(changes.length, 'new change')}.`,
      ...(dryRun
        ? ['This was a dry run. Leave out --dry-run to queue it for review.']
        : deliveryLines({ status, proposal_id: proposal_ids.join(', ') })),
    ];
  });
}
