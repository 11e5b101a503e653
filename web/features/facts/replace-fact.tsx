import type { ReactElement } from 'react';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { shorten } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { TextEditor } from '../../ui/controls/text-editor.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Dialog } from '../../ui/layout/dialog.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { useEdit } from '../../ui/memory/use-edit.ts';
import { type Editor, useOpenedOn } from '../../ui/typed.ts';
import { useValidityEdit, ValidityFields } from '../../ui/validity/validity-fields.tsx';

const QUOTED_LENGTH = 300;

export function ReplaceFact({ fact, editor }: { fact: Fact; editor: Editor }): ReactElement {
  const { id, subject_peer_id: peer, observer_peer_id: observer, kind } = fact;
  const initial = useOpenedOn(editor.name, fact.content);
  const [dates, setDates] = useValidityEdit(editor.name);
  const replace = useEdit(
    (content: string) =>
      editor.closeAfter(
        call('addFact', {
          body: { peer, observer, kind, content, replaces: id, with_card: !dates.valid_from, ...dates },
        }),
      ),
    () => 'Replaced the fact',
  );
  return (
    <Dialog title="Replace the fact" onClose={editor.close}>
      <div className="add-fact stack">
        <p className="muted">
          “<UserText text={shorten(fact.content, QUOTED_LENGTH)} />” ends where the new fact starts: now, unless you
          give a first day. The new one keeps its kind, readers and pin.
        </p>
        <TextEditor
          editor={editor}
          label="New fact"
          initial={initial}
          onSave={(text) => replace.isPending || replace.mutate(text)}
        >
          <ValidityFields edit={dates} onChange={setDates} />
          {replace.error && <Failure error={replace.error} />}
        </TextEditor>
      </div>
    </Dialog>
  );
}
