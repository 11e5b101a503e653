import { type ReactElement, useState } from 'react';
import type { RouteInput } from '../../../shared/routes/table.ts';
import type { FactDetail } from '../../../shared/schemas/browse.ts';
import { call, conflictOf } from '../../api/client.ts';
import { Button } from '../../ui/controls/button.tsx';
import { TextEditor } from '../../ui/controls/text-editor.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { useEdit } from '../../ui/memory/use-edit.ts';
import { type Editor, useOpenedOn, useTyped } from '../../ui/typed.ts';
import { useAsShown } from '../../ui/use-as-shown.ts';
import { isTouched, useValidityEdit, ValidityFields } from '../../ui/validity/validity-fields.tsx';
import { KindField } from './kind-field.tsx';

type FactEdit = RouteInput<'editFact'>['body'];

function describeEdit({ content, kind }: FactEdit): string {
  if (content !== undefined) return 'Reworded the fact';
  return kind === undefined ? 'Changed the dates' : 'Changed the kind';
}

export function FactEditor({ fact, editor }: { fact: FactDetail; editor: Editor }): ReactElement {
  const opened = useOpenedOn(editor.name, fact);
  const [kind, setKind] = useTyped(editor.name, 'kind', opened.kind);
  const [dates, setDates] = useValidityEdit(editor.name);
  const edit = useEdit(
    (body: FactEdit) => editor.closeAfter(call('editFact', { params: { id: fact.id }, body })),
    describeEdit,
  );
  const [base, setBase] = useState({ content: opened.content, kind: opened.kind, stated: opened.stated });
  const statedAtRefusal = useAsShown(fact.stated, edit.error);

  function save(content: string): void {
    if (edit.isPending) return;
    if (content === opened.content && kind === opened.kind && !isTouched(dates)) return editor.close();
    edit.mutate({
      ...(content !== opened.content && { content }),
      ...(kind !== opened.kind && { kind, base_kind: base.kind }),
      ...(isTouched(dates) && { ...dates, base_validity: base.stated }),
      base: base.content,
    });
  }

  // It overrules only what the refusal shows. Anything later is refused in its turn.
  const conflict = conflictOf(edit.error);
  const { was: [was] = [], now: [now = ''] = [] } = conflict ?? {};
  const moved =
    was === base.content ? { content: now } : was === base.kind ? { kind: now } : { stated: statedAtRefusal };
  const overrule = Boolean(conflict?.now.length) && (
    <Button small type="submit" onClick={() => setBase({ ...base, ...moved })}>
      Save mine anyway
    </Button>
  );
  return (
    <TextEditor editor={editor} label="Fact" initial={opened.content} onSave={save}>
      <div className="fact-kind">
        <KindField value={kind} onChange={setKind} />
      </div>
      <ValidityFields base={base.stated} edit={dates} onChange={setDates} />
      {edit.error && <Failure error={edit.error} action={overrule} />}
    </TextEditor>
  );
}
