import { Plus } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { isDialogOpen, isField, useCommands } from '../../ui/commands.ts';
import { Button } from '../../ui/controls/button.tsx';
import { NOTHING, type Offer, PatchDialog } from './patch-dialog.tsx';

/** The button that adds a patch. Pasting or dropping one anywhere on the screen opens the same dialog. */
export function AddPatch(): ReactElement {
  const [offer, setOffer] = useState<Offer | null>(null);
  const open = (): void => setOffer(NOTHING);
  useCommands({ addPatch: open });

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    function take(event: Event, data: DataTransfer | null): void {
      const files = [...(data?.files ?? [])];
      const text = event.type === 'paste' && !isField(event.target) && !isDialogOpen() && data?.getData('text');
      if (files.length === 0 && !text) return;
      event.preventDefault();
      setOffer({ text: (files.length === 0 && text) || '', files });
    }
    addEventListener('paste', (event) => take(event, event.clipboardData), { signal });
    addEventListener('drop', (event) => take(event, event.dataTransfer), { signal });
    addEventListener('dragover', (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(), {
      signal,
    });
    return () => listening.abort();
  }, []);

  return (
    <>
      <Button small icon={Plus} onClick={open}>
        Add patch
      </Button>
      {offer && <PatchDialog offer={offer} onChange={setOffer} />}
    </>
  );
}
