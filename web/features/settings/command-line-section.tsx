import type { ReactElement } from 'react';
import type { Settings } from '../../../shared/schemas/settings.ts';
import { ChoiceSection } from './choice-section.tsx';

export function CommandLineSection({ mode }: { mode: Settings['review.cli'] }): ReactElement {
  return (
    <ChoiceSection
      title="Command line"
      setting="review.cli"
      value={mode}
      options={[
        { id: 'apply', name: 'Apply at once', detail: 'The default. They are listed in History, and can be undone.' },
        { id: 'propose', name: 'Wait for review', detail: 'For an agent or a scheduled job that runs the commands.' },
      ]}
      describe={(value) => `Command-line changes now ${value === 'apply' ? 'apply at once' : 'wait for review'}`}
    >
      What happens to a patch, a repair or maintenance that is applied from the command line.
    </ChoiceSection>
  );
}
