import { MemdeskError } from '../../shared/errors.ts';
import { encodingList, type FormChoice, type ImportForm } from '../../shared/routes/imports.ts';
import { capitalised } from '../../shared/text/text.ts';
import { decodeFile } from './encodings.ts';
import { type GivenFile, type Importer, type ImportOption, spelt } from './importer.ts';
import type { ImportSource } from './source.ts';
import { IMPORTERS } from './table.ts';

/** A request cannot have a file of its choosing read, so it uploads one, and no option of it names a place. */
function askable({ options }: Importer): [key: string, option: ImportOption][] {
  return Object.entries(options).filter(([, { value }]) => value !== 'file' && value !== 'folder');
}

/** What the API and the dashboard ask for, for each importer with a label. */
export function importForms(): ImportForm[] {
  return IMPORTERS.flatMap((row) => {
    if (row.label === null) return [];
    const fields = askable(row).map(([key, option]) => ({
      key: spelt(key, '_'),
      label: capitalised(spelt(key, ' ')),
      help: option.help,
      is_number: option.value === 'n',
      required: option.required ?? false,
      default: option.default ?? null,
    }));
    return { kind: row.name, label: row.label, summary: row.summary, takes_file: row.argument !== null, fields };
  });
}

function uploaded({ file, encoding }: FormChoice): GivenFile | undefined {
  return (
    file && {
      name: file.name,
      path: null,
      text: async () => decodeFile(Buffer.from(file.base64, 'base64'), file.name, encodingList(encoding)),
    }
  );
}

/** The source that a filled form asks for. */
export async function sourceFromForm(choice: FormChoice): Promise<ImportSource> {
  const row = IMPORTERS.find(({ name, label }) => name === choice.kind && label !== null);
  if (!row) throw new MemdeskError('not_found', `There is no importer ${choice.kind}. Reload the page.`);
  const values = askable(row).map(([key]): [string, unknown] => [key, choice[spelt(key, '_')]]);
  const open = await row.load();
  return open({ ...Object.fromEntries(values), file: uploaded(choice), encoding: encodingList(choice.encoding) });
}
