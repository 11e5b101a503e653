import { type ReactElement, useState } from 'react';
import { settingsSchema } from '../../../shared/schemas/settings.ts';
import { formatNumber } from '../../../shared/text/text.ts';
import { useCanWrite } from '../../api/status.ts';
import { Button } from '../../ui/controls/button.tsx';
import { TextField } from '../../ui/controls/field.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { useSetting } from './use-setting.ts';

interface NumberSettingProps {
  setting: 'backups.keep' | 'context.budget' | 'injections.keep_days';
  value: number;
  /** As in "Tokens". */
  unit: string;
  /** Begins a refusal, as in "The budget". */
  subject: string;
  /** The toast for a value that has been saved. */
  describe: (value: number) => string;
  /** What a read-only page shows, if not the toast's words. */
  readOnlyText?: string;
}

/** A setting that is a whole number, within the bounds of its schema. */
export function NumberSetting({ readOnlyText, ...props }: NumberSettingProps): ReactElement {
  const canWrite = useCanWrite();
  if (canWrite) return <NumberForm {...props} />;
  return <p className="panel-row">{readOnlyText ?? props.describe(props.value)}</p>;
}

function NumberForm({ setting, value, unit, subject, describe }: NumberSettingProps): ReactElement {
  const [typed, setTyped] = useState<string | null>(null);
  const [refused, setRefused] = useState(false);
  const save = useSetting(setting, describe);
  const schema = settingsSchema.shape[setting].unwrap();
  const range = [schema.minValue, schema.maxValue].map((bound) => formatNumber(bound ?? 0)).join(' to ');
  const error = refused ? `${subject} must be a whole number from ${range}.` : save.error;
  return (
    <form
      className="panel-row stack"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        // An empty field must not be read as 0.
        const { data: number } = schema.safeParse(Number.parseFloat(typed ?? String(value)));
        setRefused(number === undefined);
        if (number !== undefined) save.mutate(number, { onSuccess: () => setTyped(null) });
      }}
    >
      <div className="number-field row">
        <TextField
          label={`${unit}, ${range}`}
          type="number"
          aria-invalid={refused}
          value={typed ?? value}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" disabled={typed === null || save.isPending}>
          Save
        </Button>
      </div>
      {error && <Failure error={error} />}
    </form>
  );
}
