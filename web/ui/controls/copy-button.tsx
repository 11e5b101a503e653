import { Copy } from 'lucide-react';
import type { ReactElement } from 'react';
import { showToast } from '../layout/toast.tsx';
import { Button } from './button.tsx';

/** `what` names the text, as in "the context". */
export function CopyButton({ text, what }: { text: string; what: string }): ReactElement {
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => showToast({ message: `Copied ${what}` }),
      () => showToast({ message: 'The browser refused the clipboard. Select the text and copy it.' }),
    );
  return (
    <Button small icon={Copy} onClick={() => void copy()}>
      Copy
    </Button>
  );
}
