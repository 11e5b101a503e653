import { type ReactElement, useState } from 'react';
import { z } from 'zod';
import { TextField } from '../controls/field.tsx';

/** A day in an address. One that makes no sense is dropped. */
export const daySearchSchema = z.iso.date().optional().catch(undefined);

/** A year of four digits, so that neither a half-typed one nor "26" is taken for a date. */
export const DAY_INPUT = { type: 'date', dir: 'ltr', min: '1000-01-01', max: '9999-12-31' } as const;

interface DayFilterProps {
  label: string;
  value: string | undefined;
  onChange: (day: string | undefined) => void;
}

/** A day that lives in the address. */
export function DayFilter({ label, value, onChange }: DayFilterProps): ReactElement {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <TextField
      {...DAY_INPUT}
      label={label}
      value={typed ?? value ?? ''}
      onChange={({ target }) => {
        // A phone's picker sets a day without giving the field the focus, so no blur would follow.
        setTyped(target === document.activeElement ? target.value : null);
        if (!target.validity.rangeUnderflow) onChange(target.value || undefined);
      }}
      onBlur={() => setTyped(null)}
      onKeyDown={(event) => event.key === 'Escape' && event.currentTarget.blur()}
    />
  );
}
