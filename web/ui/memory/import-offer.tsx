import { useNavigate } from '@tanstack/react-router';
import { Import } from 'lucide-react';
import type { ReactElement } from 'react';
import { useFoundSources } from '../../api/imports.ts';
import { useStatus } from '../../api/status.ts';
import { Button } from '../controls/button.tsx';
import { UserText } from '../controls/user-text.tsx';
import { Panel } from '../layout/panel.tsx';
import { findsIn } from './finds.ts';

/** For an empty state: while the store holds no memory, names what there is to import and leads to it. */
export function ImportOffer(): ReactElement | null {
  const applies = useStatus(
    ({ counts, read_only, demo }) => counts.facts + counts.messages === 0 && !read_only && !demo,
  );
  return applies ? <Offer /> : null;
}

function Offer(): ReactElement | null {
  const navigate = useNavigate();
  const { data: found, isPending } = useFoundSources();
  if (isPending) return null;
  const finds = [
    ...(found ? findsIn(found) : []),
    ...(found?.honcho ? [{ name: 'Honcho', amount: `workspace ${found.honcho.workspace}` }] : []),
  ];
  const open = (): void => void navigate({ to: '/settings', search: { section: 'import' } });
  if (finds.length === 0) {
    return (
      <Button icon={Import} onClick={open}>
        Import existing memory
      </Button>
    );
  }
  return (
    <Panel
      title={found?.others?.length ? 'Found on this computer' : 'Found in Hermes'}
      actions={
        <Button small variant="primary" icon={Import} onClick={open}>
          Import…
        </Button>
      }
    >
      <ul>
        {finds.map(({ name, amount }, index) => (
          <li key={index} className="panel-row row">
            <UserText text={name} />
            <span className="muted push">
              <UserText text={amount} />
            </span>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
