import type { ReactElement } from 'react';
import { dayOf, isDay } from '../../../shared/dates.ts';
import { SIDES, type Validity, type ValidityEdit, validityIn } from '../../../shared/schemas/validity.ts';
import { Checkbox, TextField } from '../controls/field.tsx';
import { useTyped } from '../typed.ts';
import { dateLabel, useZone } from './dates.ts';
import { DAY_INPUT } from './day-filter.tsx';
import './validity-fields.css';

export const UNDATED: Validity = { valid_from: null, valid_until: null, pinned: false };

const UNTOUCHED: ValidityEdit = {};
const LABELS = { valid_from: 'First day', valid_until: 'Last day' };

export function isTouched(edit: ValidityEdit): boolean {
  return Object.keys(validityIn(edit)).length > 0;
}

/** What an editor has changed of a fact's dates and pin, and nothing else. */
export function useValidityEdit(editor: string, refused?: ValidityEdit): [ValidityEdit, (edit: ValidityEdit) => void] {
  const initial = refused && isTouched(refused) ? validityIn(refused) : UNTOUCHED;
  const [edit, setEdit] = useTyped(editor, 'validity', initial);
  return [edit, (next) => setEdit(isTouched(next) ? validityIn(next) : UNTOUCHED)];
}

interface ValidityFieldsProps {
  /** What the fact has without the edit. */
  base?: Validity;
  edit: ValidityEdit;
  onChange: (edit: ValidityEdit) => void;
  withPin?: boolean;
}

/** A fact's start, end and pin. An exact time stays exact for as long as its day is left alone. */
export function ValidityFields({ base = UNDATED, edit, onChange, withPin }: ValidityFieldsProps): ReactElement {
  const zone = useZone();
  const shown = { ...base, ...edit };
  const dayIn = (date: string | null | undefined): string => (date && dayOf(zone, date)) || '';
  return (
    <div className="validity-fields">
      {SIDES.map((side) => {
        const date = shown[side];
        return (
          <div key={side}>
            <TextField
              {...DAY_INPUT}
              label={LABELS[side]}
              value={dayIn(date)}
              onChange={({ target: { value } }) =>
                onChange({ ...edit, [side]: value === dayIn(base[side]) ? undefined : value || null })
              }
            />
            {date && !isDay(date) && <p className="muted">Exactly {dateLabel(date, zone)}</p>}
          </div>
        );
      })}
      {withPin && (
        <Checkbox
          label="Pinned"
          checked={shown.pinned}
          onChange={({ target: { checked } }) =>
            onChange({ ...edit, pinned: checked === base.pinned ? undefined : checked })
          }
        />
      )}
    </div>
  );
}
