/** The most harmful first. Stores hold a kind by its place, so a new order needs a migration. */
export const FINDING_KINDS = [
  'secret',
  'conflict',
  'card',
  'unsupported',
  'dated',
  'duplicate',
  'candidates',
  'unused',
] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];

export const FINDING_NAMES: Record<FindingKind, [one: string, many: string]> = {
  secret: ['secret', 'secrets'],
  conflict: ['conflict', 'conflicts'],
  card: ['outdated card line', 'outdated card lines'],
  unsupported: ['flagged fact', 'flagged facts'],
  dated: ['stale date', 'stale dates'],
  duplicate: ['duplicate', 'duplicates'],
  candidates: ['candidate', 'candidates'],
  unused: ['set of unused facts', 'sets of unused facts'],
};
