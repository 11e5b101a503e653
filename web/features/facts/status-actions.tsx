import type { ReactElement, ReactNode } from 'react';
import type { Fact, FactStatus } from '../../../shared/rows.ts';
import { plural } from '../../../shared/text.ts';
import { call } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { useCommands } from '../../ui/commands.ts';
import { Failure } from '../../ui/notice.tsx';
import { useEdit } from '../../ui/use-edit.ts';

interface StatusActionsProps {
  facts: Pick<Fact, 'id' | 'status'>[];
  /** The promote and retract keys act on these facts. */
  hasKeys: boolean;
  onDone?: () => void;
  /** Other buttons for the same row. */
  children?: ReactNode;
}

/** Promote and Retract, for one fact or many. Each leaves out the facts that already have its status. */
export function StatusActions({ facts, hasKeys, onDone, children }: StatusActionsProps): ReactElement {
  const edit = useEdit(
    async (body: { ids: string[]; status: FactStatus }) => {
      const reply = await call('setFactStatus', { body });
      onDone?.();
      return reply;
    },
    ({ ids, status }) => `${status === 'active' ? 'Promoted' : 'Retracted'} ${plural(ids.length, 'fact')}`,
  );

  function setter(status: FactStatus): (() => void) | undefined {
    const ids = facts.filter((fact) => fact.status !== status).map(({ id }) => id);
    if (ids.length === 0) return undefined;
    return () => {
      if (!edit.isPending) edit.mutate({ ids, status });
    };
  }
  const [promote, retract] = [setter('active'), setter('retracted')];
  useCommands(hasKeys ? { promote, retract } : {});

  return (
    <>
      {edit.error && <Failure error={edit.error} />}
      <div className="row push">
        {children}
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
