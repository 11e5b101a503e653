import type { Coverage, ProposalSummary } from '../../../shared/schemas/proposals.ts';
import { formatNumber, plural } from '../../../shared/text/text.ts';

/** What was and was not checked in some proposals, since having no flag means no more than that. */
export function describeCoverage(proposals: ProposalSummary[]): string[] {
  const total = (key: keyof Coverage): number => proposals.reduce((sum, { coverage }) => sum + coverage[key], 0);
  const some = (key: keyof Coverage): string =>
    `${total(key) === 0 ? 'None' : formatNumber(total(key))} of ${plural(total('facts'), 'fact')}`;
  const others = proposals.reduce((sum, { accepted_count }) => sum + accepted_count, 0) - total('facts');
  const ofFacts = [
    `${some('evidence')} read against the evidence by rules, which catch about half of wrong facts`,
    `${some('meaning')} compared with memory by meaning`,
    `${some('second_look')} had a second look`,
  ];
  const ofOthers = `${plural(others, 'change')} of another kind, such as a card, not read against any evidence`;
  return [...(total('facts') > 0 ? ofFacts : []), ...(others > 0 ? [ofOthers] : [])];
}
