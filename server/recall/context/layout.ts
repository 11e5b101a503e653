import type { ContextLine } from '../../../shared/schemas/context.ts';

export type Section = NonNullable<ContextLine['section']>;

export const TITLE = '# Local Memory';
export const OVER_BUDGET = '(over budget)';

export const HEADINGS: Record<Section, string> = {
  identity: '## Identity',
  pinned: '## Pinned facts',
  card: '## Compact peer card',
  retrieved: '## Relevant retrieved memories',
  summary: '## Current session summary',
  recent: '## Recent sessions',
  durable: '## Durable facts',
  repository: '## From the repository',
  claim: '## Claimed by other agents',
  outdated: '## No longer true, though your own memory files say so. Remove these there.',
};

const ORDERS = {
  prompt: [
    'identity',
    'pinned',
    'card',
    'retrieved',
    'repository',
    'summary',
    'recent',
    'durable',
    'claim',
    'outdated',
  ],
  /** As hermes-local-memory prints it. */
  labelled: ['identity', 'pinned', 'card', 'durable', 'summary', 'retrieved', 'repository', 'claim'],
} satisfies Record<string, Section[]>;

export type Style = keyof typeof ORDERS;

/** The lines under their headings. A section with none is left out, unless `whenEmpty` has words for it. */
export function layOut(
  lines: readonly ContextLine[],
  style: Style,
  whenEmpty: Partial<Record<Section, string | false>> = {},
): ContextLine[] {
  const blocks = ORDERS[style].flatMap((section) => {
    const [own, standIn] = [lines.filter((line) => line.section === section), whenEmpty[section]];
    const shown = own.length === 0 && standIn ? [{ text: standIn }] : own;
    return shown.length > 0 ? [{ text: '' }, { text: HEADINGS[section] }, ...shown] : [];
  });
  return [{ text: TITLE }, ...blocks];
}
