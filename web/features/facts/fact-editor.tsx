import { type ReactElement, useState } from 'react';
import type { Fact } from '../../../shared/rows.ts';
import { call, hasCode } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { Failure } from '../../ui/notice.tsx';
import { TextEditor } from '../../ui/text-editor.tsx';
import { useEdit } from '../../ui/use-edit.ts';
import { KindField } from './kind-field.tsx';

export function FactEditor({ fact, onClose }: { fact: Fact; onClose: () => void }): ReactElement {
  // The fact as the editor opened on it, so that a later write is a conflict and is not overwritten.
  const [opened] = useState(fact);
  const [kind, setKind] = useState(fact.kind);
  const edit = useEdit(
    async (body: { content: string | undefined; kind: string | undefined; base: string }) => {
      const reply = await call('editFact', { params: { id: fact.id }, body });
      onClose();
      return reply;
    },
    ({ content }) => (content === undefined ? 'Changed the kind' : 'Reworded the fact'),
  );
  const [overruled, setOverruled] = useState<string>();

  function save(content: string): void {
    if (edit.isPending) return;
    if (content === opened.content && kind === opened.kind) return onClose();
    edit.mutate({
      content: content === opened.content ? undefined : content,
      kind: kind === opened.kind ? undefined : kind,
      base: overruled ?? opened.content,
    });
  }

  const overrule = hasCode(edit.error, 'conflict') && fact.content !== edit.variables?.base && (
    <Button small type="submit" onClick={() => setOverruled(fact.content)}>
      Save mine anyway
    </Button>
  );
  return (
    <TextEditor label="Fact" initial={opened.content} onSave={save} onCancel={onClose}>
      <div className="fact-kind">
        <KindField value={kind} onChange={setKind} />
      </div>
      {edit.error && <Failure error={edit.error} action={overrule} />}
    </TextEditor>
  );
}
