import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useId } from 'react';
import { routeQuery } from '../../api/queries.ts';
import { TextField } from '../../ui/controls/field.tsx';

/** A fact's kind: any word, with those in use suggested. */
export function KindField({ value, onChange }: { value: string; onChange: (kind: string) => void }): ReactElement {
  const kinds = useQuery(routeQuery('facets', {})).data?.kinds;
  const id = useId();
  return (
    <div>
      <TextField label="Kind" required list={id} value={value} onChange={(event) => onChange(event.target.value)} />
      <datalist id={id}>
        {kinds?.map((kind) => (
          <option key={kind}>{kind}</option>
        ))}
      </datalist>
    </div>
  );
}
