import { type ReactElement, useState } from 'react';
import { publicAddressSchema } from '../../../../shared/public-address.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { TextField } from '../../../ui/controls/field.tsx';
import { Failure, Notice } from '../../../ui/layout/notice.tsx';
import { useSetting } from '../use-setting.ts';

export function AddressForm({ address }: { address: string }): ReactElement {
  const [typed, setTyped] = useState<string | null>(null);
  const [wasSent, setWasSent] = useState(false);
  const save = useSetting('dashboard.url', (saved) =>
    saved ? `Memdesk now also answers at ${saved}` : 'Memdesk now answers only on its own machine',
  );
  const { data: parsed, error } = publicAddressSchema.safeParse(typed ?? address);
  const refusal = wasSent && error && `The address ${error.issues[0]?.message}.`;
  const failure = refusal || save.error;
  return (
    <form
      className="panel-row stack"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        setWasSent(parsed === undefined);
        if (parsed !== undefined) save.mutate(parsed, { onSuccess: () => setTyped(null) });
      }}
    >
      <div className="address-field row">
        <TextField
          label="Your proxy's address"
          type="url"
          placeholder="https://memdesk.example.org"
          spellCheck={false}
          aria-invalid={Boolean(refusal)}
          value={typed ?? address}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" disabled={typed === null || save.isPending}>
          Save
        </Button>
      </div>
      {location.origin === address && parsed !== address && (
        <Notice tone="warning">You came by the present address, so this page stops working once you save.</Notice>
      )}
      {failure && <Failure error={failure} />}
    </form>
  );
}
