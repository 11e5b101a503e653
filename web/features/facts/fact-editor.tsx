import { type ReactElement, useState } from 'react';
import type { RouteInput } from '../../../shared/routes/table.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { call, conflictOf } from '../../api/client.ts';
import { Button } from '../../ui/controls/button.tsx';
import { TextEditor } from '../../ui/controls/text-editor.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { useEdit } from '../../ui/memory/use-edit.ts';
import { type Editor, useOpenedOn, useTyped } from '../../ui/typed.ts';
import { KindField } from './kind-field.tsx';

export function FactEditor({ fact, editor }: { fact: Fact; editor: Editor }): ReactElement {
  const opened = useOpenedOn(editor.name, fact);
  const [kind, setKind] = useTyped(editor.name, 'kind', opened.kind);
  const edit = useEdit(
    (body: RouteInput<'editFact'>['body']) => editor.closeAfter(call('editFact', { params: { id: fact.id }, body })),
    ({ content }) => (content === undefined ? 'Changed the kind' : 'Reworded the fact'),
  );
  const [base, setBase] = useState({ content: opened.content, kind: opened.kind });

  function save(content: string): void {
    if (edit.isPending) return;
    if (content === opened.content && kind === opened.kind) return editor.close();
    edit.mutate({
      ...(content !== opened.content && { content }),
      ...(kind !== opened.kind && { kind, base_kind: base.kind }),
      base: base.content,
    });
  }

  // It overrules only what the refusal shows. Anything later is refused in its turn.
  const { was: [was] = [], now: [now] = [] } = conflictOf(edit.error) ?? {};
  const overrule = now !== undefined && (
    <Button small type="submit" onClick={() => setBase({ ...base, [was === base.content ? 'content' : 'kind']: now })}>
      Save mine anyway
    </Button>
  );
  return (
    <TextEditor editor={editor} label="Fact" initial={opened.content} onSave={save}>
      <div className="fact-kind">
        <KindField value={kind} onChange={setKind} />
      </div>
      {edit.error && <Failure error={edit.error} action={overrule} />}
    </TextEditor>
  );
}
