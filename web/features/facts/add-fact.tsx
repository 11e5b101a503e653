import type { ReactElement } from 'react';
import { call } from '../../api/client.ts';
import { useStatus } from '../../api/status.ts';
import { OptionSelect, usePeerOptions } from '../../ui/controls/filters.tsx';
import { TextEditor } from '../../ui/controls/text-editor.tsx';
import { Dialog } from '../../ui/layout/dialog.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { useDefaultPair } from '../../ui/memory/use-default-pair.ts';
import { useEdit } from '../../ui/memory/use-edit.ts';
import { type Editor, useTyped } from '../../ui/typed.ts';
import { useValidityEdit, ValidityFields } from '../../ui/validity/validity-fields.tsx';
import { KindField } from './kind-field.tsx';
import type { FactsSearch } from './search.ts';

interface AddFactProps {
  /** The filters in force, which the new fact starts from. */
  search: FactsSearch;
  onAdded: (id: string) => void;
  editor: Editor;
}

export function AddFact({ search, onAdded, editor }: AddFactProps): ReactElement {
  const peers = usePeerOptions();
  const hasPeers = useStatus(({ counts }) => counts.peers > 0);
  const [chosen, setChosen] = useTyped(editor.name, 'pair', { peer: search.peer, observer: search.observer });
  const { peer, observer } = useDefaultPair(chosen);
  const [kind, setKind] = useTyped(editor.name, 'kind', search.kind ?? 'note');
  const [dates, setDates] = useValidityEdit(editor.name);
  const add = useEdit(
    async (content: string) => {
      const body = { peer: peer ?? '', observer: observer ?? '', kind, content, ...dates };
      const reply = await call('addFact', { body });
      editor.close();
      onAdded(reply.fact_id);
      return reply;
    },
    () => 'Added the fact',
  );

  return (
    <Dialog title="Add a fact" onClose={editor.close}>
      {hasPeers ? (
        <div className="add-fact">
          <TextEditor editor={editor} label="Fact" initial="" onSave={(text) => add.isPending || add.mutate(text)}>
            <div className="editor-fields">
              <OptionSelect
                label="Subject"
                showLabel
                options={peers}
                value={peer}
                onChange={(id) => setChosen({ ...chosen, peer: id })}
              />
              <OptionSelect
                label="Observer"
                showLabel
                options={peers}
                value={observer}
                onChange={(id) => setChosen({ peer, observer: id })}
              />
              <KindField value={kind} onChange={setKind} />
            </div>
            <ValidityFields edit={dates} onChange={setDates} />
            {add.error && <Failure error={add.error} />}
          </TextEditor>
        </div>
      ) : (
        <p className="muted">
          A fact is about a peer, and this store has none yet. Peers appear once an agent talks to someone.
        </p>
      )}
    </Dialog>
  );
}
