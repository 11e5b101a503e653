import { plural } from '../../../shared/text/text.ts';
import type { MaintenanceOptions } from '../../patches/maintenance.ts';
import { consolidate as consolidatePair, maintain, type PairResult } from '../../patches/maintenance-results.ts';
import { OPERATOR } from '../../review/draft.ts';
import { optionalPeerId, requirePair } from '../../store/tables/unknown-names.ts';
import type { Invocation } from '../command.ts';
import { deliveryLines, inMode, type ModeFlags, modeOf } from '../modes.ts';
import { paint, plain, print } from '../output.ts';
import { reading } from '../stores.ts';

type MaintenanceFlags = ModeFlags & { promoteCandidates?: boolean; limit: number };

function optionsOf({ promoteCandidates = false, limit }: MaintenanceFlags): MaintenanceOptions {
  return { promote_candidates: promoteCandidates, limit };
}

function planLines(plan: PairResult): string[] {
  const lines = [
    ...plan.candidate_promotions.map(({ content }) => paint('green', plain(`  promote    ${content}`))),
    ...plan.candidate_supersedes.map(({ content }) => paint('red', plain(`  duplicate  ${content}`))),
    ...plan.ended_facts.map(({ content }) => paint('red', plain(`  ended      ${content}`))),
    ...plan.card_additions.map((line) => paint('green', plain(`  card       ${line}`))),
    ...plan.held_for_review.map(({ content, reason }) =>
      paint('yellow', plain(`  held       ${content} (${reason.replaceAll('_', ' ')})`)),
    ),
    ...plan.retracted_card_lines.map((line) => paint('yellow', plain(`  retracted, but still on the card: ${line}`))),
    ...(plan.counts.deferred > 0
      ? [`  ${plural(plan.counts.deferred, 'more candidate')} left for the next run, or a higher --limit`]
      : []),
  ];
  return lines.length > 0
    ? [paint('bold', plain(`${plan.subject_peer_id}, as remembered by ${plan.observer_peer_id}`)), ...lines, '']
    : [];
}

function report(plans: PairResult[], outcome: string[]): string[] {
  const changes = plans.reduce(
    (total, { counts }) =>
      total +
      counts.candidate_promotions +
      counts.candidate_supersedes +
      counts.ended_facts +
      Math.sign(counts.card_additions),
    0,
  );
  return [
    ...plans.flatMap(planLines),
    `${plural(plans.length, 'pair')} examined, ${plural(changes, 'change')}.`,
    ...(changes > 0 ? outcome : []),
  ];
}

export async function consolidate(
  invocation: Invocation<MaintenanceFlags & { peer: string; observer: string }>,
): Promise<void> {
  const mode = modeOf(invocation);
  const pair = reading(invocation.db, (store) => requirePair(store, invocation));
  const plan = await inMode(invocation.db, mode, (store, how) =>
    consolidatePair(store, pair, optionsOf(invocation), how, OPERATOR),
  );
  print(invocation, plan, () => report([plan], deliveryLines(plan)));
}

export async function maintenance(invocation: Invocation<MaintenanceFlags & { observer?: string }>): Promise<void> {
  const result = await inMode(invocation.db, modeOf(invocation), (store, how) => {
    const only = optionalPeerId(store, invocation.observer);
    return maintain(store, optionsOf(invocation), how, OPERATOR, (pair) => !only || pair.observer_peer_id === only);
  });
  print(invocation, result, () =>
    report(result.pairs, deliveryLines({ ...result, proposal_id: result.proposal_ids.join(', ') })),
  );
}
