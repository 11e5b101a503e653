import type { Change } from '../../../shared/changes/changes.ts';
import { teamEditSchema } from '../../../shared/schemas/sharing.ts';
import { peerChange } from '../../review/edits-in-place.ts';
import { profileChange, shareChanges, teamChange } from '../../review/sharing/edits.ts';
import type { Agent, Edit } from './story.ts';

function sharing(grant: string[], ...facts: string[]): Edit['changes'] {
  return (store, { fact }): Change[] => shareChanges(store, { ids: facts.map(fact), grant, revoke: [] });
}

export const SHARING: Edit[] = [
  {
    daysAgo: 110,
    hour: 9,
    reason: 'This is my account.',
    changes: (store) => [peerChange(store, 'maren', { owner: true })],
  },
  {
    daysAgo: 42,
    hour: 20,
    reason: 'I keep telling Juniper and Rivet the same things.',
    changes: (store) => [
      teamChange(store, teamEditSchema.parse({ team: 'assistants', create: true, add: ['juniper', 'rivet'] })),
    ],
  },
  {
    daysAgo: 42,
    hour: 21,
    reason: 'Both of them book things for me.',
    changes: sharing(['team:assistants'], 'has no car', 'keeps mornings free', 'Maren leads Shelfmark'),
  },
  {
    daysAgo: 33,
    hour: 12,
    reason: 'The family chat plans the walks.',
    changes: sharing(['groups'], 'have a greyhound'),
  },
  {
    daysAgo: 20,
    hour: 8,
    reason: 'At home, health comes first.',
    changes: (store) => [profileChange(store, { agent: 'juniper', weights: { health: 1.5, interest: 0.75 } })],
  },
  {
    daysAgo: 2,
    hour: 11,
    proposed: { by: 'juniper', as: 'sharing' },
    reason: 'Rivet is ordering lunch for the Northfield opening, and does not know about the allergy.',
    changes: sharing(['team:assistants'], 'allergic to walnuts and carries'),
  },
];

/** Made as the demo starts, since a claim lasts only half an hour. */
export const LIVE_CLAIM: { agent: Agent; topic: string } = { agent: 'rivet', topic: 'Eastgate pilot' };
