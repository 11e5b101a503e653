import type { ReactElement } from 'react';
import { formatNumber } from '../../../shared/text/text.ts';
import { Button } from '../../ui/controls/button.tsx';
import { ShareButton } from './share-button.tsx';
import { StatusActions } from './status-actions.tsx';
import type { Selection } from './use-selection.ts';

export function SelectionBar({ selection, loaded }: { selection: Selection; loaded: number }): ReactElement {
  const { facts, toggleAll, clear } = selection;
  return (
    <section className="detail-actions fact-actions selection-bar row" aria-label="Selected facts">
      <div className="row">
        <strong aria-live="polite">{formatNumber(facts.length)} selected</strong>
        <span className="row push">
          {facts.length < loaded && (
            <Button small variant="quiet" onClick={toggleAll}>
              Select {formatNumber(loaded)}
            </Button>
          )}
          <Button small variant="quiet" onClick={clear}>
            Select none
          </Button>
        </span>
      </div>
      <StatusActions facts={facts} hasKeys onDone={clear}>
        <ShareButton facts={facts} />
      </StatusActions>
    </section>
  );
}
