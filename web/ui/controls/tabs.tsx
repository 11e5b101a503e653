import type { ReactElement, ReactNode } from 'react';
import { Tabs as AriaTabs, Tab, TabList, TabPanel } from 'react-aria-components';
import './tabs.css';

interface TabsProps<Id extends string> {
  label: string;
  tabs: { id: Id; label: ReactNode; panel: ReactNode /** Keeps its state while hidden. */; keep?: boolean }[];
  selected: Id;
  onSelect: (id: Id) => void;
  /** Controls at the end of the tab bar. */
  actions?: ReactNode;
}

/** Fills its flex parent. Each panel scrolls by itself. */
export function Tabs<Id extends string>({ label, tabs, selected, onSelect, actions }: TabsProps<Id>): ReactElement {
  return (
    <AriaTabs
      className="tabs"
      selectedKey={selected}
      onSelectionChange={(key) => onSelect(tabs.find((tab) => tab.id === key)?.id ?? selected)}
    >
      <div className="tab-bar">
        <TabList className="tab-list" aria-label={label}>
          {tabs.map((tab) => (
            <Tab key={tab.id} id={tab.id} className="tab">
              {tab.label}
            </Tab>
          ))}
        </TabList>
        {actions}
      </div>
      <div className="tab-panels">
        {tabs.map((tab) => (
          <TabPanel key={tab.id} id={tab.id} className="tab-panel" shouldForceMount={tab.keep}>
            {tab.panel}
          </TabPanel>
        ))}
      </div>
    </AriaTabs>
  );
}
