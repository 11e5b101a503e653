import type { ReactElement, ReactNode } from 'react';
import type { RouteInput } from '../../../shared/routes/table.ts';
import type { ListedFact } from '../../../shared/schemas/browse.ts';
import type { FactStatus } from '../../../shared/schemas/rows.ts';
import { plural } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { useCommands } from '../../ui/commands.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { useEdit } from '../../ui/memory/use-edit.ts';
import { useSeenWording } from '../../ui/use-seen.ts';
import { useEnding } from '../../ui/validity/use-ending.ts';

interface StatusActionsProps {
  facts: ListedFact[];
  /** The promote, end and retract keys act on these facts. */
  hasKeys: boolean;
  onDone?: () => void;
  /** Other buttons for the same row. */
  children?: ReactNode;
}

/** Promote, End and Retract, for one fact or many. Each leaves out the facts that it would not change. */
export function StatusActions({ facts, hasKeys, onDone, children }: StatusActionsProps): ReactElement {
  const seenWording = useSeenWording(facts);
  const edit = useEdit(
    async (body: RouteInput<'setFactStatus'>['body']) => {
      const reply = await call('setFactStatus', { body });
      onDone?.();
      return reply;
    },
    ({ status }, { write_count }) => `${status === 'active' ? 'Promoted' : 'Retracted'} ${plural(write_count, 'fact')}`,
  );

  function setter(status: FactStatus): (() => void) | undefined {
    const others = facts.filter((fact) => fact.status !== status);
    if (others.length === 0) return undefined;
    return () => {
      const base = Object.fromEntries(
        others.map((fact) => [
          fact.id,
          { status: fact.status, content: fact.shortened ? undefined : seenWording(fact) },
        ]),
      );
      if (!edit.isPending) edit.mutate({ ids: others.map(({ id }) => id), status, base, with_card: true });
    };
  }
  const [promote, retract] = [setter('active'), setter('retracted')];
  const { end, error: endError } = useEnding(facts, onDone);
  useCommands(hasKeys ? { promote, end, retract } : {});

  return (
    <>
      {edit.error && <Failure error={edit.error} />}
      {endError && <Failure error={endError} />}
      <div className="row push">
        {children}
        {end && (
          <Button hint={hasKeys ? 'end' : undefined} title="It was true, and no longer is" onClick={end}>
            End
          </Button>
        )}
        {retract && (
          <Button variant="danger" hint={hasKeys ? 'retract' : undefined} onClick={retract}>
            Retract
          </Button>
        )}
        {promote && (
          <Button variant="primary" hint={hasKeys ? 'promote' : undefined} onClick={promote}>
            Promote
          </Button>
        )}
      </div>
    </>
  );
}
