import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { routeQuery } from '../../api/queries.ts';
import { ScrollRegion } from '../../ui/scroll-region.tsx';
import { Awaited } from '../../ui/states.tsx';
import { AgentsSection } from './agents-section.tsx';
import { BackupsSection } from './backups-section.tsx';
import { BudgetSection } from './budget-section.tsx';
import { CaptureSection } from './capture-section.tsx';
import { CommandLineSection } from './command-line-section.tsx';
import { ConnectSection } from './connect-section.tsx';
import { ImportSection } from './import/import-section.tsx';
import { PolicySection } from './policy-section.tsx';
import { RetentionSection } from './retention-section.tsx';
import { ShadowSection } from './shadow-section.tsx';
import { StoreSection } from './store-section.tsx';
import './settings-screen.css';

export function SettingsScreen(): ReactElement {
  const query = useQuery(routeQuery('settings', {}));
  return (
    <ScrollRegion label="Settings" className="settings stack">
      <title>Settings · Memdesk</title>
      <h1>Settings</h1>
      <Awaited label="the settings" query={query}>
        {({ settings, agents, backups }) => (
          <>
            <PolicySection policy={settings['review.policy']} />
            <CommandLineSection mode={settings['review.cli']} />
            <BudgetSection budget={settings['context.budget']} />
            <AgentsSection agents={agents} />
            <ConnectSection />
            <CaptureSection settings={settings} />
            <ShadowSection isOn={settings['recall.shadow']} />
            <RetentionSection days={settings['injections.keep_days']} />
            <ImportSection />
            <StoreSection />
            <BackupsSection backups={backups} keep={settings['backups.keep']} />
          </>
        )}
      </Awaited>
    </ScrollRegion>
  );
}
