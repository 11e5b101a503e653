import { Users } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ListedFact } from '../../../shared/schemas/browse.ts';
import { Button } from '../../ui/controls/button.tsx';
import { ShareDialog } from './share-dialog.tsx';

export function ShareButton({ facts, small }: { facts: ListedFact[]; small?: boolean }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button small={small} icon={Users} onClick={() => setOpen(true)}>
        Share…
      </Button>
      {isOpen && <ShareDialog facts={facts} onClose={() => setOpen(false)} />}
    </>
  );
}
