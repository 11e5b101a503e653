import { useMutation } from '@tanstack/react-query';
import { Link, useNavigate } from '@tanstack/react-router';
import { FileUp } from 'lucide-react';
import { Fragment, type ReactElement, useRef, useState } from 'react';
import { PATCH_TYPES, type PatchType } from '../../../shared/patch-types.ts';
import { patchTypeSchema } from '../../../shared/schemas/packets.ts';
import type { Arrival } from '../../../shared/schemas/proposals.ts';
import { undecodableIn } from '../../../shared/text/decode-text.ts';
import { plural, quoted } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { refreshAll } from '../../api/queries.ts';
import { Button } from '../../ui/controls/button.tsx';
import { EncodingSelect } from '../../ui/controls/encoding-select.tsx';
import { Select, TextArea } from '../../ui/controls/field.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Dialog, DialogActions } from '../../ui/layout/dialog.tsx';
import { Bullets, Failure, Notice } from '../../ui/layout/notice.tsx';
import { showToast } from '../../ui/layout/toast.tsx';

/** What the dialog holds: pasted text, or files that are still to be queued. */
export interface Offer {
  text: string;
  files: File[];
}

interface Sent {
  file: File;
  arrival?: Arrival;
  error?: unknown;
}

export const NOTHING: Offer = { text: '', files: [] };

async function send(files: File[], type: PatchType | undefined, encodings: Map<File, string>): Promise<Sent[]> {
  const sent: Sent[] = [];
  for (const file of files) {
    const request = call('propose', { query: { type, encoding: encodings.get(file) }, body: file });
    sent.push(
      await request.then(
        (arrival) => ({ file, arrival }),
        (error: unknown) => ({ file, error }),
      ),
    );
  }
  await refreshAll();
  return sent;
}

export function PatchDialog({
  offer,
  onChange,
}: {
  offer: Offer;
  onChange: (offer: Offer | null) => void;
}): ReactElement {
  const navigate = useNavigate();
  const picker = useRef<HTMLInputElement>(null);
  const [type, setType] = useState<PatchType>();
  const [encodings, setEncodings] = useState(new Map<File, string>());
  const close = (): void => onChange(null);
  const files = offer.files.length > 0 || !offer.text.trim() ? offer.files : [new File([offer.text], 'Pasted patch')];

  const sending = useMutation({
    mutationFn: () => send(files, type, encodings),
    onSuccess(sent) {
      const refused = sent.filter(({ arrival }) => !arrival).map(({ file }) => file);
      onChange(
        refused.length === 0 ? NOTHING : { ...offer, files: offer.files.filter((file) => refused.includes(file)) },
      );
      const only = sent.length === 1 ? sent[0]?.arrival : undefined;
      if (!only?.queued || notesOn(only).length > 0) return;
      close();
      showToast({ message: `Queued ${quoted(only.title)}` });
      void navigate({ to: '/review/{-$id}', params: { id: only.id } });
    },
  });
  const ready = files.length > 0 && !sending.isPending;
  function submit(): void {
    if (ready) sending.mutate();
  }

  return (
    <Dialog title="Add a patch" onClose={close}>
      {offer.files.length > 0 ? (
        <Notice
          action={
            <Button small onClick={() => onChange(NOTHING)}>
              Clear
            </Button>
          }
        >
          <UserText text={offer.files.map((file) => file.name).join(', ')} />
        </Notice>
      ) : (
        <TextArea
          className="patch-text"
          label="Patch JSON"
          placeholder="Paste a patch here, or drop its file"
          autoFocus
          spellCheck={false}
          value={offer.text}
          onChange={(event) => onChange({ text: event.target.value, files: [] })}
          onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && submit()}
        />
      )}
      <Select
        label="Type"
        value={type ?? ''}
        onChange={(event) => setType(patchTypeSchema.safeParse(event.target.value).data)}
      >
        <option value="">Read it from the patch</option>
        {PATCH_TYPES.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
      {sending.data?.map((sent, index) => (
        <Fragment key={index}>
          <SentView sent={sent} onOpen={close} />
          {offer.files.includes(sent.file) && (undecodableIn(sent.error) || encodings.has(sent.file)) && (
            <EncodingSelect
              file={sent.file.name}
              value={encodings.get(sent.file)}
              onChange={(encoding) => setEncodings(new Map(encodings).set(sent.file, encoding))}
            />
          )}
        </Fragment>
      ))}
      <input
        ref={picker}
        type="file"
        hidden
        multiple
        onChange={(event) => {
          onChange({ text: '', files: [...(event.target.files ?? [])] });
          event.target.value = '';
        }}
      />
      <DialogActions>
        <Button icon={FileUp} onClick={() => picker.current?.click()}>
          Choose files…
        </Button>
        <Button className="push" onClick={close}>
          {sending.data ? 'Done' : 'Cancel'}
        </Button>
        <Button variant="primary" disabled={!ready} onClick={submit}>
          Queue for review
        </Button>
      </DialogActions>
    </Dialog>
  );
}

function notesOn({ dropped, warnings, question_ids }: Arrival): string[] {
  const questions = question_ids.length > 0 ? [`It asks ${plural(question_ids.length, 'identity question')}.`] : [];
  return [...dropped.map((change) => change.message), ...warnings, ...questions];
}

function SentView({ sent: { file, arrival, error }, onOpen }: { sent: Sent; onOpen: () => void }): ReactElement {
  return (
    <div>
      <h3>
        <UserText text={file.name} />
      </h3>
      {arrival ? (
        <Notice tone={arrival.queued ? 'success' : 'neutral'}>
          {arrival.queued ? 'Queued as ' : 'Nothing new to review. See '}
          <Link to="/review/{-$id}" params={{ id: arrival.id }} onClick={onOpen}>
            <UserText text={arrival.title} />
          </Link>
          {notesOn(arrival).length > 0 && <Bullets lines={notesOn(arrival)} />}
        </Notice>
      ) : (
        <Failure error={error} />
      )}
    </div>
  );
}
