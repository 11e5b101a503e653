import type { ReactElement } from 'react';
import { useCanWrite } from '../api/status.ts';
import { keyCapsOf } from '../ui/controls/key-hint.tsx';
import { COMMANDS, SHORTCUTS } from '../ui/keys.ts';
import { Dialog } from '../ui/layout/dialog.tsx';
import './help-dialog.css';

export function HelpDialog({ onClose }: { onClose: () => void }): ReactElement {
  const canWrite = useCanWrite();
  const commands = COMMANDS.filter((command) => canWrite || !SHORTCUTS[command].writes);
  const sections = new Set(commands.map((command) => SHORTCUTS[command].section));
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <div className="help">
        {[...sections].map((section) => (
          <section key={section}>
            <h3 className="muted">{section}</h3>
            <dl>
              {commands
                .filter((command) => SHORTCUTS[command].section === section)
                .map((command) => (
                  <div key={command}>
                    <dt>{SHORTCUTS[command].label}</dt>
                    <dd>
                      <kbd>{keyCapsOf(command)}</kbd>
                    </dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
