import { useMutation } from '@tanstack/react-query';
import { EyeOff, QrCode as QrIcon } from 'lucide-react';
import type { ReactElement } from 'react';
import { signInLink } from '../../../api/token.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { CopyButton } from '../../../ui/controls/copy-button.tsx';
import { Failure } from '../../../ui/layout/notice.tsx';

/** The code holds the token, so it is drawn only when asked for. */
export function SignInCode({ address }: { address: string }): ReactElement {
  const drawing = useMutation({ mutationFn: () => import('./qr-code.tsx') });
  const link = signInLink(address);
  if (!drawing.data) {
    return (
      <div className="panel-row stack">
        <div className="item-row">
          <p>Sign a phone in with its camera.</p>
          <Button icon={QrIcon} onClick={() => drawing.mutate()}>
            Show code
          </Button>
        </div>
        {drawing.error && <Failure error="The code could not be drawn. Reload the page, then try again." />}
      </div>
    );
  }
  return (
    <div className="panel-row stack">
      <div className="item-row">
        <p>Anyone who sees this code can read and change your agent's memory.</p>
        <Button icon={EyeOff} onClick={drawing.reset}>
          Hide code
        </Button>
      </div>
      <div className="sign-in-code">
        <drawing.data.QrCode text={link} label="Sign-in code" />
        <div className="stack">
          <p className="muted">Point the phone's camera at it, and open the link. That browser stays signed in.</p>
          <div className="row">
            <span className="muted">Or take the link itself:</span>
            <CopyButton text={link} what="the sign-in link" />
          </div>
        </div>
      </div>
    </div>
  );
}
