import { type ReactElement, useId } from 'react';
import { UserText } from './user-text.tsx';
import './radio-rows.css';

interface RadioRowsProps<Id extends string> {
  label: string;
  options: { id: Id; name: string; detail?: string }[];
  selectedId: Id | undefined;
  onSelect: (id: Id) => void;
}

/** A choice among the rows of a panel, each with a line that explains it. */
export function RadioRows<Id extends string>({
  label,
  options,
  selectedId,
  onSelect,
}: RadioRowsProps<Id>): ReactElement {
  const group = useId();
  return (
    <div className="radio-rows panel-row" role="radiogroup" aria-label={label}>
      {options.map(({ id, name, detail }) => (
        <label key={id}>
          <input type="radio" name={group} checked={id === selectedId} onChange={() => onSelect(id)} />
          <strong>
            <UserText text={name} />
          </strong>
          {detail && (
            <span className="muted">
              <UserText text={detail} />
            </span>
          )}
        </label>
      ))}
    </div>
  );
}
