import type { SecondLook } from './story.ts';

/** Neither answers its whole packet, so the queue has facts with and without a second look. */
export const SECOND_LOOKS: SecondLook[] = [
  {
    daysAgo: 1,
    hour: 15,
    agent: 'juniper',
    verdicts: [
      {
        on: 'teaching Teresa',
        verdict: 'unsupported',
        reason: 'It is the other way round: Teresa is the one who teaches.',
        suggestion: 'Teresa is teaching Tomás to bake.',
      },
    ],
  },
  {
    daysAgo: 1,
    hour: 16,
    agent: 'rivet',
    verdicts: [
      { on: 'second library', verdict: 'ok' },
      { on: 'its own database', verdict: 'ok' },
      { on: 'translated into Polish', verdict: 'ok' },
    ],
  },
];
