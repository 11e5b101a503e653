import { useQuery } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import { isNewFact, type NewFactChange } from '../../../../shared/changes/changes.ts';
import { kindOf } from '../../../../shared/changes/table.ts';
import type { ChangeEdit, ReviewedChange } from '../../../../shared/schemas/proposals.ts';
import { capitalised, revealHidden } from '../../../../shared/text/text.ts';
import { usePeerName } from '../../../api/peer-names.ts';
import { routeQuery } from '../../../api/queries.ts';
import { Checkbox, Select, TextField } from '../../../ui/controls/field.tsx';
import { EditorForm, TextEditor } from '../../../ui/controls/text-editor.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { useOpenedOn, useTyped } from '../../../ui/typed.ts';
import { isTouched, useValidityEdit, ValidityFields } from '../../../ui/validity/validity-fields.tsx';
import { type CardChange, itemsEdit } from './stops.ts';
import { useResultingValidity } from './stored-dates.tsx';
import type { OpenEditor } from './use-change-cursor.ts';
import { isDatable } from './wordings.ts';

interface EditorProps<Change> {
  change: Change;
  editor: OpenEditor;
  /** An edit that the server refused, to start from. */
  refused: ChangeEdit | undefined;
  /** Gets null when nothing is to be saved. */
  onSave: (edit: ChangeEdit | null) => void;
}

export function ChangeEditor({ change, ...props }: EditorProps<ReviewedChange>): ReactNode {
  if (isNewFact(change)) return <FactEditor change={change} {...props} />;
  if (change.op === 'replace_card') return <CardEditor change={change} {...props} />;
  if (isDatable(change) && 'content' in change) return <StoredFactEditor change={change} {...props} />;
  const [, noun] = kindOf(change).action(change);
  return (
    'content' in change && (
      <TextEditor
        editor={props.editor}
        label={capitalised(noun)}
        multiline={change.op === 'add_summary'}
        initial={props.refused?.content ?? change.content}
        onSave={(content) => props.onSave(content === change.content ? null : { content })}
      />
    )
  );
}

function CardEditor({ change, editor, refused, onSave }: EditorProps<CardChange>): ReactElement {
  // Additions follow the stored card, but the text in the editor does not.
  const opened = useOpenedOn(editor.name, { base: refused?.base ?? change.base, items: change.items });
  const linesIn = (text: string): string[] => text.split('\n').filter((line) => line.trim() !== '');
  return (
    <TextEditor
      editor={editor}
      label="Card, one line per row"
      multiline
      initial={(refused?.items ?? opened.items).join('\n')}
      onSave={(text) => onSave(itemsEdit(opened, linesIn(text)))}
    />
  );
}

/** A promotion may reword its fact as well. A change of dates may not. */
function StoredFactEditor(props: EditorProps<ReviewedChange & { content: string }>): ReactElement {
  const { change, editor, refused, onSave } = props;
  const validity = useResultingValidity(change);
  const [dates, setDates] = useValidityEdit(editor.name, refused);
  const fields = <ValidityFields base={validity} edit={dates} onChange={setDates} withPin />;
  function save(content: string): void {
    if (content !== change.content) onSave({ content, ...dates });
    else onSave(isTouched(dates) ? dates : null);
  }
  return kindOf(change).editable(change).includes('content') ? (
    <TextEditor editor={editor} label="Fact" initial={refused?.content ?? change.content} onSave={save}>
      {fields}
    </TextEditor>
  ) : (
    <EditorForm editor={editor} onSave={() => save(change.content)}>
      <p>
        <UserText text={change.content} />
      </p>
      {fields}
    </EditorForm>
  );
}

function FactEditor({ change, editor, refused, onSave }: EditorProps<ReviewedChange & NewFactChange>): ReactElement {
  const validity = useResultingValidity(change);
  const [dates, setDates] = useValidityEdit(editor.name, refused);
  const peers = useQuery(routeQuery('listPeers', { query: {} })).data?.items;
  const peerName = usePeerName();
  const [kind, setKind] = useTyped(editor.name, 'kind', refused?.kind ?? change.kind);
  const [subject, setSubject] = useTyped(editor.name, 'subject', refused?.subject_peer_id ?? change.subject_peer_id);
  const [status, setStatus] = useTyped(
    editor.name,
    'status',
    refused?.status ?? (change.status === 'candidate' ? 'candidate' : 'active'),
  );

  function save(content: string): void {
    const edit: ChangeEdit = {
      ...(content !== change.content && { content }),
      ...(kind !== change.kind && { kind }),
      ...(subject !== change.subject_peer_id && { subject_peer_id: subject }),
      ...(status !== change.status && { status }),
      ...dates,
    };
    onSave(Object.keys(edit).length > 0 ? edit : null);
  }

  return (
    <TextEditor editor={editor} label="Fact" initial={refused?.content ?? change.content} onSave={save}>
      <div className="editor-fields">
        <Select label="Subject" value={subject} onChange={(event) => setSubject(event.target.value)}>
          {(peers ?? [{ id: subject, display_name: subject }]).map(({ id, display_name }) => (
            <option key={id} value={id}>
              {revealHidden(peerName(id, display_name))}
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
      <ValidityFields base={validity} edit={dates} onChange={setDates} withPin />
    </TextEditor>
  );
}
