import { Eraser } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ForgetTarget } from '../../../shared/schemas/forget.ts';
import { useCanWrite } from '../../api/status.ts';
import { useCommands } from '../commands.ts';
import { Button } from '../controls/button.tsx';
import { forgetting } from './state.ts';

/** For the one thing that a screen has open. It takes the forget key too. */
export function ForgetButton({ target }: { target: ForgetTarget }): ReactElement | false {
  const ask = (): void => forgetting.set({ target });
  useCommands({ forget: ask });
  return (
    useCanWrite() && (
      <Button variant="danger" icon={Eraser} hint="forget" onClick={ask}>
        Forget…
      </Button>
    )
  );
}
