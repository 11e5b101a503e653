import { Pencil } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ListedFact } from '../../../shared/schemas/browse.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { call } from '../../api/client.ts';
import { useCanWrite } from '../../api/status.ts';
import { useCommands } from '../../ui/commands.ts';
import { Button } from '../../ui/controls/button.tsx';
import { LongText } from '../../ui/controls/long-text.tsx';
import { TextEditor } from '../../ui/controls/text-editor.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { useEdit } from '../../ui/memory/use-edit.ts';
import { type Editor, useEditor, useOpenedOn } from '../../ui/typed.ts';
import { useSeenWording } from '../../ui/use-seen.ts';
import { StandingBadges } from '../../ui/validity/period-badges.tsx';
import { useEnding } from '../../ui/validity/use-ending.ts';

/** A fact's text, which can be reworded, ended or retracted where it was found to be wrong. */
export function CorrectableFact({ fact }: { fact: ListedFact }): ReactElement {
  const canCorrect = useCanWrite() && fact.status === 'active';
  const editor = useEditor(`wording ${fact.id}`);
  const seenWording = useSeenWording([fact]);
  const retraction = useEdit(
    ({ id, status }: Fact) => {
      const base = { [id]: { status, content: seenWording(fact) } };
      return call('setFactStatus', { body: { ids: [id], status: 'retracted', base } });
    },
    () => 'Retracted 1 fact',
  );
  const retract = (): void => retraction.mutate(fact);
  const { end, error: endError } = useEnding([fact]);
  const isIdle = canCorrect && !editor.isOpen && !retraction.isPending;
  useCommands({ edit: (isIdle || editor.isOpen) && editor.open, end: isIdle && end, retract: isIdle && retract });

  if (editor.isOpen) return <Rewording fact={fact} editor={editor} />;
  return (
    <>
      <div className="context-fact">
        <LongText text={fact.content} /> <StandingBadges fact={fact} />
      </div>
      {retraction.error && <Failure error={retraction.error} />}
      {endError && <Failure error={endError} />}
      {canCorrect && (
        <div className="row">
          <Button small icon={Pencil} hint="edit" disabled={!isIdle} onClick={editor.open}>
            Edit
          </Button>
          {end && (
            <Button small hint="end" title="It was true, and no longer is" disabled={!isIdle} onClick={end}>
              End
            </Button>
          )}
          <Button small variant="danger" hint="retract" disabled={!isIdle} onClick={retract}>
            Retract
          </Button>
        </div>
      )}
    </>
  );
}

function Rewording({ fact, editor }: { fact: Fact; editor: Editor }): ReactElement {
  const base = useOpenedOn(editor.name, fact.content);
  const rewording = useEdit(
    (content: string) => editor.closeAfter(call('editFact', { params: { id: fact.id }, body: { content, base } })),
    () => 'Reworded the fact',
  );
  function save(content: string): void {
    if (content === base) editor.close();
    else if (!rewording.isPending) rewording.mutate(content);
  }
  return (
    <TextEditor editor={editor} label="Fact" initial={base} onSave={save}>
      {rewording.error && <Failure error={rewording.error} />}
    </TextEditor>
  );
}
