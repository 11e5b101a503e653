import { Link } from '@tanstack/react-router';
import { Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import type { PeerDetail } from '../../../shared/schemas/browse.ts';
import { formatNumber, revealHidden } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { useCanWrite } from '../../api/status.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { Select } from '../../ui/controls/field.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { useEdit } from '../../ui/memory/use-edit.ts';
import { type Editor, useEditor, useTyped } from '../../ui/typed.ts';
import { useValidityEdit, ValidityFields } from '../../ui/validity/validity-fields.tsx';
import { AddForm } from './add-form.tsx';
import { PeerTimeline } from './peer-timeline.tsx';

export function PeerFacts({ peer }: { peer: PeerDetail }): ReactElement {
  const canAdd = useCanWrite() && peer.observers.length > 0;
  const adding = useEditor(`new fact ${peer.id}`);
  return (
    <Panel
      title="Facts"
      aside={<Badge>{formatNumber(peer.fact_count)}</Badge>}
      actions={
        <>
          <Link to="/facts/{-$id}" params={{ id: undefined }} search={{ peer: peer.id }}>
            All facts
          </Link>
          {canAdd && (
            <Button small variant="quiet" icon={Plus} onClick={adding.open}>
              Add fact
            </Button>
          )}
        </>
      }
    >
      {adding.isOpen && <NewFact peer={peer} editor={adding} />}
      <PeerTimeline peer={peer} />
    </Panel>
  );
}

function NewFact({ peer, editor }: { peer: PeerDetail; editor: Editor }): ReactElement {
  const [observer, setObserver] = useTyped(editor.name, 'observer', peer.observers[0]?.id ?? '');
  const [dates, setDates] = useValidityEdit(editor.name);
  const add = useEdit(
    (content: string) =>
      editor.closeAfter(call('addFact', { body: { peer: peer.id, exact: true, observer, content, ...dates } })),
    () => 'Added the fact',
  );
  return (
    <>
      <AddForm
        label="New fact"
        placeholder="One claim, in a sentence"
        busy={add.isPending}
        onAdd={add.mutate}
        editor={editor}
      >
        <Select label="Observer" value={observer} onChange={(event) => setObserver(event.target.value)}>
          {peer.observers.map(({ id, name }) => (
            <option key={id} value={id}>
              {revealHidden(name)}
            </option>
          ))}
        </Select>
        <ValidityFields edit={dates} onChange={setDates} />
      </AddForm>
      {add.error && (
        <div className="panel-row">
          <Failure error={add.error} />
        </div>
      )}
    </>
  );
}
