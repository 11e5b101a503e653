import { type ReactElement, useEffect, useRef } from 'react';
import { MemdeskError } from '../../../shared/errors.ts';
import type { RouteInput } from '../../../shared/routes/table.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { ScrollRegion } from '../../ui/layout/scroll-region.tsx';

interface UndoFailureProps {
  error: unknown;
  verb: string;
  onRetry: (way: RouteInput<'undo'>['body']) => void;
}

/** Why an undo was refused, and the ways past its conflicts. */
export function UndoFailure({ error, verb, onRetry }: UndoFailureProps): ReactElement {
  const { has_rest, conflicts = [], seen } = (error instanceof MemdeskError && error.details) || {};
  const element = useRef<HTMLDivElement>(null);
  // `autoFocus` comes too early: the closing dialog still keeps the page inert.
  useEffect(() => element.current?.querySelector('button')?.focus(), []);

  const cards = conflicts.filter(({ by_line }) => by_line);
  return (
    <div ref={element} className="entry-failure">
      <ScrollRegion label="Why nothing was undone" className="entry-conflicts">
        <Failure error={error} />
      </ScrollRegion>
      <div className="row">
        {cards.length > 0 && (
          <Button small onClick={() => onRetry({ by_line: true, skip_conflicts: true, seen })}>
            {verb} line by line
          </Button>
        )}
        {has_rest && (
          <Button small onClick={() => onRetry({ skip_conflicts: true, seen })}>
            {verb} the rest
          </Button>
        )}
        {cards.length > 0 && cards.length < conflicts.length && (
          <span className="panel-note">Either way, the other conflicts are left as they are.</span>
        )}
      </div>
    </div>
  );
}
