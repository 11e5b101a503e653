import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { refreshAll, routeQuery } from '../../api/queries.ts';
import { useUndoKey } from '../../ui/last-act.ts';
import { ScreenTitle } from '../../ui/layout/screen-title.tsx';
import { ScrollRegion } from '../../ui/layout/scroll-region.tsx';
import { Awaited } from '../../ui/layout/states.tsx';
import { AgentsPanel } from '../../ui/memory/agents-panel.tsx';
import { BackupsSection } from './backups-section.tsx';
import { BudgetSection } from './budget-section.tsx';
import { CaptureSection } from './capture-section.tsx';
import { CommandLineSection } from './command-line-section.tsx';
import { ConnectSection } from './connect-section.tsx';
import { ImportSection } from './import/import-section.tsx';
import { MeaningSection } from './meaning/meaning-section.tsx';
import { PhoneSection } from './phone/phone-section.tsx';
import { ReminderSection } from './phone/reminder-section.tsx';
import { PlatformsSection } from './platforms-section.tsx';
import { PolicySection } from './policy-section.tsx';
import { RetentionSection } from './retention-section.tsx';
import { SecondLookSection } from './second-look-section.tsx';
import { Group, GroupLinks } from './settings-groups.tsx';
import { ShadowSection } from './shadow-section.tsx';
import { ClaimsSection } from './sharing/claims-section.tsx';
import { DefaultShareSection } from './sharing/default-share-section.tsx';
import { ProfilesSection } from './sharing/profiles-section.tsx';
import { TeamsSection } from './sharing/teams-section.tsx';
import { StoreSection } from './store-section.tsx';
import { ZoneSection } from './zone-section.tsx';
import './settings-screen.css';

export function SettingsScreen(): ReactElement {
  const stored = useQuery(routeQuery('settings', {}));
  const shared = useQuery(routeQuery('sharing', {}));
  const access = useQuery(routeQuery('access', {}));
  const reminder = useQuery(routeQuery('reminder', {}));
  const connections = useQuery(routeQuery('connections', {}));
  // All at once, so that a link lands on a group that then stays where it is.
  const data =
    stored.data && shared.data && access.data && reminder.data && !connections.isPending
      ? { ...stored.data, sharing: shared.data, access: access.data, reminder: reminder.data }
      : undefined;
  const error = stored.error ?? shared.error ?? access.error ?? reminder.error;
  useUndoKey();
  return (
    <>
      <ScreenTitle title="Settings">
        <GroupLinks />
      </ScreenTitle>
      <ScrollRegion label="Settings" className="settings stack">
        <Awaited label="the settings" query={{ data, error, refetch: refreshAll }}>
          {({ settings, agents, embedded, sharing, access, reminder }) => (
            <>
              <Group id="approval">
                <PolicySection policy={settings['review.policy']} />
                <CommandLineSection mode={settings['review.cli']} />
                <SecondLookSection settings={settings} />
              </Group>
              <Group id="recall">
                <BudgetSection budget={settings['context.budget']} />
                <ZoneSection zone={settings['time.zone']} />
                <MeaningSection settings={settings} embedded={embedded} />
                <ProfilesSection agents={sharing.agents} />
                <ShadowSection isOn={settings['recall.shadow']} />
              </Group>
              <Group id="sharing">
                <ClaimsSection />
                <TeamsSection teams={sharing.teams} agents={sharing.agents} />
                <DefaultShareSection value={settings.share_default} shares={sharing.shares} />
              </Group>
              <Group id="agents">
                <AgentsPanel agents={agents} />
                <PlatformsSection />
                <ConnectSection />
                <CaptureSection settings={settings} />
              </Group>
              <Group id="phone">
                <PhoneSection access={access} />
                <ReminderSection
                  isOn={settings['reminder.enabled']}
                  reminder={reminder}
                  hasLink={access.public_url !== null}
                />
              </Group>
              <Group id="data">
                <ImportSection />
                <RetentionSection days={settings['injections.keep_days']} />
                <StoreSection />
                <BackupsSection keep={settings['backups.keep']} />
              </Group>
            </>
          )}
        </Awaited>
      </ScrollRegion>
    </>
  );
}
