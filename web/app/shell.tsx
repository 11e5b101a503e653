import { Outlet } from '@tanstack/react-router';
import { Database, FlaskConical, Keyboard, Lock, Search } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Status } from '../../shared/schemas/status.ts';
import { hasCode } from '../api/client.ts';
import { useLiveStatus } from '../api/status.ts';
import { useCommands, useKeyboard } from '../ui/commands.ts';
import { Badge } from '../ui/controls/badge.tsx';
import { Button, IconButton } from '../ui/controls/button.tsx';
import { ForgetHost } from '../ui/forget/forget-host.tsx';
import { GestureGuard } from '../ui/gesture-guard.tsx';
import { DeliveryNotice } from '../ui/layout/delivery-notice.tsx';
import { Failure } from '../ui/layout/notice.tsx';
import { Loading } from '../ui/layout/states.tsx';
import { ToastRegion } from '../ui/layout/toast.tsx';
import { DemoBanner } from './demo-banner.tsx';
import { HelpDialog } from './help-dialog.tsx';
import { HermesNotices } from './hermes-notices.tsx';
import { Palette } from './palette.tsx';
import { ConnectionPage } from './problem-pages.tsx';
import { ProgressLine } from './progress-line.tsx';
import { ScreenLinks } from './screen-links.tsx';
import './shell.css';

export function Shell(): ReactElement {
  const { status, error } = useLiveStatus();
  useKeyboard(status?.read_only === false);

  if (error && (!status || hasCode(error, 'unauthorized'))) return <ConnectionPage error={error} />;
  if (!status) return <Loading label="Memdesk" />;
  return (
    <div className="shell">
      <Sidebar status={status} live={!error} />
      <main>
        {error ? <Failure error={error} /> : <ProgressLine status={status} />}
        <DemoBanner status={status} />
        <DeliveryNotice />
        <HermesNotices />
        <ForgetHost>
          <Outlet />
        </ForgetHost>
        <ToastRegion />
        <GestureGuard />
      </main>
    </div>
  );
}

function Sidebar({ status, live }: { status: Status; live: boolean }): ReactElement {
  const [open, setOpen] = useState<'palette' | 'help' | null>(null);
  const openPalette = (): void => setOpen('palette');
  const openHelp = (): void => setOpen('help');
  const close = (): void => setOpen(null);
  useCommands({ palette: openPalette, search: openPalette, help: openHelp });

  return (
    <header className="sidebar">
      <div className="brand row">
        <img src="/favicon.svg" alt="" width={20} height={20} />
        <strong>Memdesk</strong>
        {status.demo && (
          <Badge tone="warning" icon={FlaskConical}>
            Demo
          </Badge>
        )}
        {status.read_only && <Badge icon={Lock}>Read-only</Badge>}
      </div>
      <Button className="sidebar-search" icon={Search} hint="palette" onClick={openPalette}>
        Search
      </Button>
      <ScreenLinks status={status} onSearch={openPalette} />
      <div className="sidebar-store">
        <Database aria-hidden />
        <span className="store-name" title={status.db_path}>
          {status.demo ? 'Sample data' : status.db_path.split(/[\\/]/).at(-1)}
        </span>
        <span className="store-state" data-tone={live ? 'success' : 'danger'}>
          {live ? 'Live' : 'Not connected'}
        </span>
        <IconButton label="Keyboard shortcuts" icon={Keyboard} onClick={openHelp} />
      </div>
      {open === 'palette' && <Palette onClose={close} />}
      {open === 'help' && <HelpDialog onClose={close} />}
    </header>
  );
}
