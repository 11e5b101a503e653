import { KeyRound } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { isOnThisMachine } from '../../shared/whereabouts.ts';
import { hasCode } from '../api/client.ts';
import { queryClient, refreshAll, routeQuery } from '../api/queries.ts';
import { currentToken, keepToken, tokenIn } from '../api/token.ts';
import { Button } from '../ui/controls/button.tsx';
import { TextField } from '../ui/controls/field.tsx';
import { Failure } from '../ui/layout/notice.tsx';
import { EmptyState } from '../ui/layout/states.tsx';
import './sign-in-page.css';

export function SignInPage(): ReactElement {
  const [typed, setTyped] = useState('');
  const [wasRefused, setWasRefused] = useState(false);
  async function signIn(): Promise<void> {
    setWasRefused(false);
    keepToken(tokenIn(typed) ?? typed.trim());
    // A poll that is on its way has the old token, and a refresh would only join it.
    await queryClient.cancelQueries();
    await refreshAll();
    setWasRefused(hasCode(queryClient.getQueryState(routeQuery('status', {}).queryKey)?.error, 'unauthorized'));
  }
  return (
    <EmptyState icon={KeyRound} title="This page needs its access token" wholePage>
      {currentToken() && <p>The token that this browser had is wrong, or has been changed.</p>}
      {isOnThisMachine(location.origin) ? (
        <p>
          Open the full address that Memdesk printed in your terminal when it started. It ends in <code>#token=…</code>,
          and this browser remembers it from then on.
        </p>
      ) : (
        <>
          <p>On a computer that is signed in, open Settings, then Phone, and scan the code with this phone's camera.</p>
          {!currentToken() && (
            <p>Signed in before? A chat app has a browser of its own, so open this page in your usual one.</p>
          )}
        </>
      )}
      <form
        className="sign-in stack"
        onSubmit={(event) => {
          event.preventDefault();
          void signIn();
        }}
      >
        <TextField
          label="Or paste the sign-in link or the token"
          type="password"
          autoComplete="current-password"
          required
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" variant="primary">
          Sign in
        </Button>
        {wasRefused && <Failure error="That is not the present token. Copy the whole link again." />}
      </form>
    </EmptyState>
  );
}
