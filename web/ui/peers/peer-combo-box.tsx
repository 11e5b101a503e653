import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { ComboBox, Input, Label, ListBox, ListBoxItem, Popover } from 'react-aria-components';
import { routeQuery } from '../../api/queries.ts';
import { UserText } from '../controls/user-text.tsx';
import '../controls/field.css';
import './peer-combo-box.css';

const SHOWN = 30;

interface PeerComboBoxProps {
  label: string;
  /** The peer who may not be picked. */
  exceptId: string;
  autoFocus?: boolean;
  onPick: (id: string) => void;
}

/** Finds a peer by name, id or alias. It empties after each pick, so the caller shows who was picked. */
export function PeerComboBox({ label, exceptId, autoFocus, onPick }: PeerComboBoxProps): ReactElement {
  const [text, setText] = useState('');
  const [picks, setPicks] = useState(0);
  const found = useQuery({
    ...routeQuery('listPeers', { query: { q: text.trim(), limit: SHOWN } }),
    placeholderData: keepPreviousData,
  });
  return (
    <ComboBox
      // A new one after each pick closes the list and hands the keyboard back to the screen.
      key={picks}
      className="field"
      items={found.data?.items.filter(({ id }) => id !== exceptId) ?? []}
      menuTrigger="focus"
      allowsEmptyCollection
      autoFocus={autoFocus && picks === 0}
      inputValue={text}
      onInputChange={setText}
      value={null}
      onChange={(id) => {
        if (id === null) return;
        setText('');
        setPicks(picks + 1);
        onPick(String(id));
      }}
    >
      <Label>{label}</Label>
      <Input placeholder="Name, id or alias" dir="auto" />
      <Popover className="peer-options" offset={4}>
        <ListBox<{ id: string; display_name: string }>
          renderEmptyState={() => found.error?.message ?? (found.data ? 'No other peer matches.' : 'Searching…')}
        >
          {({ id, display_name }) => (
            <ListBoxItem className="row" textValue={display_name}>
              <UserText text={display_name} />
              <span className="muted push">
                <UserText text={id} />
              </span>
            </ListBoxItem>
          )}
        </ListBox>
      </Popover>
    </ComboBox>
  );
}
