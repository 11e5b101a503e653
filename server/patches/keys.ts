import { distance } from 'fastest-levenshtein';
import { PATCH_TYPES, type PatchType, patchSchemaName } from '../../shared/patch-types.ts';
import { SECOND_LOOK_PATCH } from '../../shared/schemas/second-look.ts';
import { quoted } from '../../shared/text/text.ts';

const PAIR = ['subject_peer_id', 'observer_peer_id'];
const STATUS_LISTS = ['promote_fact_ids', 'supersede_fact_ids', 'retract_fact_ids'];
const ANY_TYPE = ['schema', 'reason', 'base_card', 'reviewed_window', 'allow_empty'];

const KEYS: Record<PatchType, { required: string[]; optional: string[] }> = {
  consolidation: { required: PAIR, optional: ['card_replace', ...STATUS_LISTS, 'new_facts'] },
  reflection: { required: ['session_id', 'observer_peer_id'], optional: ['new_candidate_facts', 'session_summary'] },
  'candidate-review': { required: PAIR, optional: [...STATUS_LISTS, 'card_additions'] },
  'card-review': { required: [...PAIR, 'card_replace'], optional: [] },
  'peer-review': { required: [], optional: ['alias_moves', 'peer_merges', 'human_prompts'] },
  'honcho-migration-review': { required: [...PAIR, 'candidate_patch', 'card_patch'], optional: [] },
};

export function keysOf(type: PatchType): string[] {
  return [...KEYS[type].required, ...KEYS[type].optional, ...ANY_TYPE];
}

export function typesWith(key: string): PatchType[] {
  return PATCH_TYPES.filter((type) => keysOf(type).includes(key));
}

/** The known key that `key` is probably a slip for. */
export function misspeltKey(key: string, known: readonly string[]): string | undefined {
  const edits = (other: string): number => distance(key.slice(0, 100).toLowerCase(), other);
  return known.filter((other) => edits(other) <= 2).sort((a, b) => edits(a) - edits(b))[0];
}

function typesFitting(keys: string[]): PatchType[] {
  const everyKey = PATCH_TYPES.flatMap(keysOf);
  const meant = keys.flatMap((key) => misspeltKey(key, everyKey) ?? []).filter((key) => !ANY_TYPE.includes(key));
  const allowing =
    meant.length === 0 ? [] : PATCH_TYPES.filter((type) => meant.every((key) => keysOf(type).includes(key)));
  const complete = allowing.filter((type) => KEYS[type].required.every((key) => meant.includes(key)));
  return complete.length > 0 ? complete : allowing;
}

export const NOT_A_PROPOSAL =
  'this is a second-look patch, which flags facts and proposes nothing: send it with "memdesk apply-second-look-patch FILE --apply", POST /api/second-look or memory_apply_second_look_patch';

export function isSecondLook({ schema, verdicts }: Record<string, unknown>): boolean {
  return schema === SECOND_LOOK_PATCH || (!schema && Array.isArray(verdicts));
}

/** The type comes from `schema`, else from the caller, else from the keys if exactly one type fits them. */
export function typeOf(
  patch: Record<string, unknown>,
  fallback: PatchType | undefined,
): { type: PatchType } | { error: string } {
  const { schema } = patch;
  if (isSecondLook(patch)) return { error: NOT_A_PROPOSAL };
  if (schema !== undefined && schema !== null) {
    const type = PATCH_TYPES.find((candidate) => patchSchemaName(candidate) === schema);
    if (type) return { type };
    const found = typeof schema === 'string' ? quoted(schema) : JSON.stringify(schema).slice(0, 80);
    const hint = found.includes('-packet.') ? 'that is a packet, and a patch is the answer to one. ' : '';
    return {
      error: `schema ${found} is not a patch schema: ${hint}use hermes-local-memory.TYPE-patch.v1, where TYPE is one of ${PATCH_TYPES.join(', ')}`,
    };
  }
  const fitting = fallback ? [fallback] : typesFitting(Object.keys(patch));
  const [type] = fitting;
  if (type && fitting.length === 1) return { type };
  const fit = type ? `fit more than one type (${fitting.join(', ')})` : 'fit no patch type';
  return { error: `schema is missing, and the keys ${fit}: add "schema", or name the type with --type or ?type=` };
}
