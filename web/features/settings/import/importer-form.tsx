import { useMutation } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { MemdeskError } from '../../../../shared/errors.ts';
import { LIMITS } from '../../../../shared/limits.ts';
import type { FormChoice, ImportForm } from '../../../../shared/routes/imports.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { TextField } from '../../../ui/controls/field.tsx';
import { DialogActions } from '../../../ui/layout/dialog.tsx';
import { Failure } from '../../../ui/layout/notice.tsx';

interface ImporterFormProps {
  form: ImportForm;
  /** Keeps the file and what was typed while the preview shows, for a person who comes back to correct them. */
  hidden: boolean;
  onSubmit: (source: FormChoice) => void;
}

async function upload(file: File, kind: string): Promise<FormChoice['file']> {
  if (file.size > LIMITS.uploadBytes) {
    throw new MemdeskError(
      'too_large',
      `${file.name} is larger than the dashboard's limit of ${LIMITS.uploadBytes / 2 ** 20} MB. Import it with "memdesk import ${kind}".`,
    );
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  return { name: file.name, base64: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')) };
}

/** A field that is left empty is left out, and so takes its default. */
async function choiceOf({ kind, fields }: ImportForm, filled: FormData): Promise<FormChoice> {
  const values = fields.flatMap(({ key, is_number }): [string, string | number][] => {
    const value = filled.get(key);
    return typeof value === 'string' && value.trim() ? [[key, is_number ? Number(value) : value.trim()]] : [];
  });
  const file = filled.get('file');
  return { ...Object.fromEntries(values), kind, ...(file instanceof File && { file: await upload(file, kind) }) };
}

/** Asks for what a row of the server's table of importers takes. */
export function ImporterForm({ form, hidden, onSubmit }: ImporterFormProps): ReactElement {
  const reading = useMutation({
    mutationFn: async (filled: FormData) => onSubmit(await choiceOf(form, filled)),
    gcTime: 0,
  });
  return (
    <div hidden={hidden}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          reading.mutate(new FormData(event.currentTarget));
        }}
      >
        {form.takes_file && <TextField label="File" name="file" type="file" required autoFocus />}
        {form.fields.map((field) => (
          <div key={field.key}>
            <TextField
              label={field.label}
              name={field.key}
              type={field.is_number ? 'number' : 'text'}
              required={field.required}
              defaultValue={field.default ?? ''}
            />
            <p className="panel-note import-help">{field.help}</p>
          </div>
        ))}
        {reading.error && <Failure error={reading.error} />}
        <DialogActions>
          <Button type="submit" variant="primary" disabled={reading.isPending}>
            Preview
          </Button>
        </DialogActions>
      </form>
    </div>
  );
}
