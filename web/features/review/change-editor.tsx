import { useQuery } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useState } from 'react';
import { isNewFact, type NewFactChange } from '../../../shared/changes.ts';
import type { ChangeEdit, ReviewedChange } from '../../../shared/proposals.ts';
import { revealHidden } from '../../../shared/text.ts';
import { routeQuery } from '../../api/queries.ts';
import { Checkbox, Select, TextField } from '../../ui/field.tsx';
import { TextEditor } from '../../ui/text-editor.tsx';
import { itemsEdit } from './stops.ts';

interface EditorProps<Change> {
  change: Change;
  /** An edit that the server refused, to start from. */
  refused: ChangeEdit | undefined;
  /** Gets null when nothing is to be saved. */
  onClose: (edit: ChangeEdit | null) => void;
}

export function ChangeEditor({ change, refused, onClose }: EditorProps<ReviewedChange>): ReactNode {
  const onCancel = (): void => onClose(null);
  if (isNewFact(change)) return <FactEditor change={change} refused={refused} onClose={onClose} />;
  if (change.op === 'replace_card') {
    return (
      <TextEditor
        label="Card, one line per row"
        multiline
        initial={(refused?.items ?? change.items).join('\n')}
        onSave={(text) =>
          onClose(
            itemsEdit(
              change,
              text.split('\n').filter((line) => line.trim() !== ''),
            ),
          )
        }
        onCancel={onCancel}
      />
    );
  }
  return (
    'content' in change && (
      <TextEditor
        label={change.op === 'add_summary' ? 'Summary' : 'Fact'}
        multiline={change.op === 'add_summary'}
        initial={refused?.content ?? change.content}
        onSave={(content) => onClose(content === change.content ? null : { content })}
        onCancel={onCancel}
      />
    )
  );
}

function FactEditor({ change, refused, onClose }: EditorProps<NewFactChange>): ReactElement {
  const peers = useQuery(routeQuery('listPeers', { query: {} })).data?.items;
  const [kind, setKind] = useState(refused?.kind ?? change.kind);
  const [subject, setSubject] = useState(refused?.subject_peer_id ?? change.subject_peer_id);
  const [status, setStatus] = useState(refused?.status ?? (change.status === 'candidate' ? 'candidate' : 'active'));

  function save(content: string): void {
    const edit: ChangeEdit = {
      ...(content !== change.content && { content }),
      ...(kind !== change.kind && { kind }),
      ...(subject !== change.subject_peer_id && { subject_peer_id: subject }),
      ...(status !== change.status && { status }),
    };
    onClose(Object.keys(edit).length > 0 ? edit : null);
  }

  return (
    <TextEditor label="Fact" initial={refused?.content ?? change.content} onSave={save} onCancel={() => onClose(null)}>
      <div className="editor-fields">
        <Select label="Subject" value={subject} onChange={(event) => setSubject(event.target.value)}>
          {(peers ?? [{ id: subject, display_name: subject }]).map(({ id, display_name }) => (
            <option key={id} value={id}>
              {revealHidden(display_name === id ? id : `${display_name} (${id})`)}
            </option>
          ))}
        </Select>
        <TextField label="Kind" required value={kind} onChange={(event) => setKind(event.target.value)} />
        <Checkbox
          label="Keep as candidate"
          checked={status === 'candidate'}
          onChange={(event) => setStatus(event.target.checked ? 'candidate' : 'active')}
        />
      </div>
    </TextEditor>
  );
}
