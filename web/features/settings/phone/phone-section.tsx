import { type ReactElement, useState } from 'react';
import type { Access } from '../../../../shared/routes/remote.ts';
import { useCanWrite } from '../../../api/status.ts';
import { Panel } from '../../../ui/layout/panel.tsx';
import { AddressForm } from './address-form.tsx';
import { SignInCode } from './sign-in-code.tsx';
import { TokenRow } from './token-row.tsx';
import './phone-section.css';

export function PhoneSection({ access }: { access: Access }): ReactElement {
  const { public_url: address, from_flag, token_fixed } = access;
  const canWrite = useCanWrite();
  // A code that is on screen holds the old token, so each change hides it.
  const [changes, setChanges] = useState(0);
  return (
    <Panel title="Review from anywhere">
      <p className="panel-row muted">
        Memdesk listens only on its own machine. Put an HTTPS proxy of yours in front of it, such as Tailscale Serve,
        Caddy or nginx, and name the proxy's address. The token is still needed. <code>docs/phone.md</code> has the
        steps.
      </p>
      {canWrite && !from_flag ? (
        <AddressForm address={address ?? ''} />
      ) : (
        <p className="panel-row public-address">
          {address ? `It also answers at ${address}` : 'It has no public address'}
          {from_flag && (
            <>
              , as <code>--public-url</code> says for this run
            </>
          )}
          .
        </p>
      )}
      {address && <SignInCode key={changes} address={address} />}
      {canWrite && <TokenRow isFixed={token_fixed} onChanged={() => setChanges(changes + 1)} />}
    </Panel>
  );
}
