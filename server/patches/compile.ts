import { MemdeskError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { PatchType } from '../../shared/patch-types.ts';
import { isObject } from '../../shared/text/read-json.ts';
import { formatNumber } from '../../shared/text/text.ts';
import { withoutSecretAsides } from '../review/asides.ts';
import { type Actor, OPERATOR, type OwnDraft } from '../review/draft.ts';
import { invalid } from '../review/validation.ts';
import type { Store } from '../store/store.ts';
import { getSetting } from '../store/tables/settings.ts';
import { compileConsolidation } from './compilers/consolidation.ts';
import { compileCandidateReview, compileCardReview, compileHonchoMigrationReview } from './compilers/curation.ts';
import { type Compiled, optionalText } from './compilers/parts.ts';
import { compilePeerReview } from './compilers/peer-review.ts';
import { compileReflection } from './compilers/reflection.ts';
import { isSecondLook, NOT_A_PROPOSAL, typeOf } from './keys.ts';
import { PatchReader, type Problems } from './reader.ts';

const COMPILERS: Record<PatchType, (reader: PatchReader) => Compiled> = {
  consolidation: compileConsolidation,
  reflection: compileReflection,
  'candidate-review': compileCandidateReview,
  'card-review': compileCardReview,
  'peer-review': compilePeerReview,
  'honcho-migration-review': compileHonchoMigrationReview,
};

export type PatchDraft = OwnDraft & Compiled & { type: PatchType; agentId: string | undefined };

const REFUSAL = 'The patch is not valid, so nothing was stored';

/** Checks a patch against the store and turns it into changes, or throws with every error. It only reads. */
export function compilePatch(store: Store, patch: unknown, fallbackType?: PatchType): PatchDraft {
  const found = isObject(patch) ? typeOf(patch, fallbackType) : { type: fallbackType ?? 'consolidation' };
  if ('error' in found) throw invalid(REFUSAL, [found.error]);
  return compilePatchAs(store, patch, found.type);
}

/** The same, for a caller that takes only one type. An agent's patch can name only what `agentId` may read. */
export function compilePatchAs(store: Store, patch: unknown, type: PatchType, agentId?: string): PatchDraft {
  if (!isObject(patch)) throw invalid(REFUSAL, ['a patch must be one JSON object, with keys such as "schema"']);
  if (isSecondLook(patch)) throw invalid(REFUSAL, [NOT_A_PROPOSAL]);
  requireFewEnoughChanges(patch);
  return store.read(() => {
    const problems: Problems = { errors: [], warnings: [] };
    const reader = new PatchReader(store, patch, type, problems, agentId);
    const reason = reader.field('reason', optionalText);
    const compiled = COMPILERS[type](reader);
    if (problems.errors.length > 0) throw invalid(REFUSAL, [...new Set(problems.errors)]);
    const draft = { ...compiled, type, agentId, reason, warnings: problems.warnings, patch };
    return getSetting(store, 'capture.redact') ? withoutSecretAsides(draft) : draft;
  });
}

function countEntries(value: unknown): number {
  if (Array.isArray(value)) return value.length;
  return isObject(value) ? Object.values(value).reduce<number>((total, inner) => total + countEntries(inner), 0) : 0;
}

function requireFewEnoughChanges(patch: Record<string, unknown>): void {
  const count = countEntries(patch);
  if (count <= LIMITS.changes) return;
  const message = `The patch has ${formatNumber(count)} changes, and the limit is ${formatNumber(LIMITS.changes)}. Split it into several.`;
  throw new MemdeskError('too_large', message, { errors: [message] });
}

/** A patch that no agent hands in is credited to its observer. */
export function authorOf(draft: PatchDraft, via: string): Actor {
  return { actor: draft.observer ?? OPERATOR.actor, via };
}
