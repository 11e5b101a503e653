import { Eraser } from 'lucide-react';
import type { ReactElement } from 'react';
import { useCanWrite } from '../../api/status.ts';
import { useCommands } from '../commands.ts';
import { Button } from '../controls/button.tsx';
import { type Asked, forgetting } from './state.ts';

/** For the one thing that a screen has open. It takes the forget key too. */
export function ForgetButton(asked: Asked): ReactElement | false {
  const ask = (): void => forgetting.set(asked);
  useCommands({ forget: ask });
  return (
    useCanWrite() && (
      <Button variant="danger" icon={Eraser} hint="forget" onClick={ask}>
        Forget…
      </Button>
    )
  );
}
