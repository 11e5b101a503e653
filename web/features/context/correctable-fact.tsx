import { Pencil } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Fact } from '../../../shared/rows.ts';
import { call } from '../../api/client.ts';
import { useCanWrite } from '../../api/status.ts';
import { Button } from '../../ui/button.tsx';
import { useCommands } from '../../ui/commands.ts';
import { LongText } from '../../ui/long-text.tsx';
import { Failure } from '../../ui/notice.tsx';
import { FactStatusBadge } from '../../ui/row-badges.tsx';
import { TextEditor } from '../../ui/text-editor.tsx';
import { useEdit } from '../../ui/use-edit.ts';

/** A fact's text, which can be reworded or retracted where it was found to be wrong. */
export function CorrectableFact({ fact }: { fact: Fact }): ReactElement {
  const canCorrect = useCanWrite() && fact.status === 'active';
  // The wording that the editor opened on, so that a later write is a conflict and is not overwritten.
  const [base, setBase] = useState<string>();
  const retraction = useEdit(
    (id: string) => call('setFactStatus', { body: { ids: [id], status: 'retracted' } }),
    () => 'Retracted 1 fact',
  );
  const edit = (): void => setBase(fact.content);
  const retract = (): void => retraction.mutate(fact.id);
  const isIdle = canCorrect && base === undefined && !retraction.isPending;
  useCommands({ edit: isIdle && edit, retract: isIdle && retract });

  if (base !== undefined) return <Rewording id={fact.id} base={base} onClose={() => setBase(undefined)} />;
  return (
    <>
      <div className="context-fact">
        <LongText text={fact.content} /> {fact.status !== 'active' && <FactStatusBadge status={fact.status} />}
      </div>
      {retraction.error && <Failure error={retraction.error} />}
      {canCorrect && (
        <div className="row">
          <Button small icon={Pencil} hint="edit" disabled={!isIdle} onClick={edit}>
            Edit
          </Button>
          <Button small variant="danger" hint="retract" disabled={!isIdle} onClick={retract}>
            Retract
          </Button>
        </div>
      )}
    </>
  );
}

function Rewording({ id, base, onClose }: { id: string; base: string; onClose: () => void }): ReactElement {
  const rewording = useEdit(
    (content: string) => call('editFact', { params: { id }, body: { content, base } }),
    () => 'Reworded the fact',
  );
  function save(content: string): void {
    if (content === base) onClose();
    else if (!rewording.isPending) rewording.mutate(content, { onSuccess: onClose });
  }
  return (
    <TextEditor label="Fact" initial={base} onSave={save} onCancel={onClose}>
      {rewording.error && <Failure error={rewording.error} />}
    </TextEditor>
  );
}
