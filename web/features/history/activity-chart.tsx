import type { ReactElement } from 'react';
import { ListBox, ListBoxItem } from 'react-aria-components';
import type { Activity } from '../../../shared/schemas/history.ts';
import { plural } from '../../../shared/text/text.ts';
import { dayLabel } from './local-day.ts';

interface ActivityChartProps {
  days: Activity['days'];
  selected: string | undefined;
  onSelect: (day: string | undefined) => void;
}

/** Entries by day. It is one tab stop; arrow keys move between days, and choosing one filters the list. */
export function ActivityChart({ days, selected, onSelect }: ActivityChartProps): ReactElement | null {
  if (!selected && days.every(({ entries }) => entries === 0)) return null;
  const most = Math.max(1, ...days.map(({ entries }) => entries));
  return (
    <div className="activity">
      <ListBox
        className="activity-days"
        aria-label="Activity by day"
        orientation="horizontal"
        selectionMode="single"
        selectedKeys={selected ? [selected] : []}
        onSelectionChange={(keys) => onSelect(days.find(({ day }) => keys !== 'all' && keys.has(day))?.day)}
      >
        {days.map(({ day, entries }) => {
          const label = `${dayLabel(day)}: ${plural(entries, 'entry', 'entries')}`;
          return (
            <ListBoxItem key={day} id={day} className="activity-day" textValue={label} aria-label={label}>
              <span title={label} data-empty={entries === 0}>
                <span style={{ height: `${(100 * entries) / most}%` }} />
              </span>
            </ListBoxItem>
          );
        })}
      </ListBox>
      <div className="activity-axis" aria-hidden>
        <span>{days[0] && dayLabel(days[0].day)}</span>
        <span>Today</span>
      </div>
    </div>
  );
}
