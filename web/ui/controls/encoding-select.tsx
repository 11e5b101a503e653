import type { ReactElement } from 'react';
import { Select } from './field.tsx';

const ENCODINGS = {
  'windows-1252': 'Western European',
  macintosh: 'Western European, old Mac',
  'windows-1250': 'Central European',
  'iso-8859-2': 'Central European',
  'windows-1257': 'Baltic',
  'windows-1251': 'Cyrillic',
  'koi8-r': 'Cyrillic',
  'windows-1253': 'Greek',
  'windows-1254': 'Turkish',
  'windows-1255': 'Hebrew',
  'windows-1256': 'Arabic',
  'windows-874': 'Thai',
  'windows-1258': 'Vietnamese',
  gb18030: 'Simplified Chinese',
  big5: 'Traditional Chinese',
  shift_jis: 'Japanese',
  'euc-jp': 'Japanese',
  'euc-kr': 'Korean',
  'utf-16le': 'Unicode, little-endian',
  'utf-16be': 'Unicode, big-endian',
};

interface EncodingSelectProps {
  file: string;
  value: string | undefined;
  onChange: (encoding: string) => void;
}

/** For a file that was refused because of its bytes. */
export function EncodingSelect({ file, value = '', onChange }: EncodingSelectProps): ReactElement {
  return (
    <Select label={`Encoding of ${file}`} value={value} onChange={(event) => onChange(event.target.value)}>
      <option value="" disabled>
        Choose one
      </option>
      {Object.entries(ENCODINGS).map(([name, script]) => (
        <option key={name} value={name}>
          {script} ({name})
        </option>
      ))}
    </Select>
  );
}
