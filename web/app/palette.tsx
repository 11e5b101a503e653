import { Search } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { Autocomplete, Header, Input, Menu, MenuItem, MenuSection, TextField } from 'react-aria-components';
import { shorten } from '../../shared/text/text.ts';
import { KeyHint } from '../ui/controls/key-hint.tsx';
import { UserText } from '../ui/controls/user-text.tsx';
import { Dialog } from '../ui/layout/dialog.tsx';
import { ScrollRegion } from '../ui/layout/scroll-region.tsx';
import { type Choice, useChoices } from './palette-choices.ts';
import './palette.css';

const LABEL_LENGTH = 200;

export function Palette({ onClose }: { onClose: () => void }): ReactElement {
  const [text, setText] = useState('');
  const sections = Object.entries(useChoices(text.trim())).filter(([, choices]) => choices.length > 0);
  const [firstTitle, firstChoices] = sections[0] ?? [];

  function choose({ run }: Choice): void {
    onClose();
    // After the dialog has let go of the focus, which the choice may want to move.
    setTimeout(run);
  }

  return (
    <Dialog title="Search and commands" onClose={onClose} bare>
      <Autocomplete inputValue={text} onInputChange={setText}>
        <TextField className="palette-field" aria-label="Search or run a command" autoFocus>
          <Search aria-hidden />
          <Input placeholder="Search or run a command" />
        </TextField>
        <ScrollRegion className="palette-menu" label="Choices">
          {/* Sections arrive one by one. A new top result restarts the menu, or Enter would open whichever came first. */}
          <Menu
            key={`${firstTitle} ${firstChoices?.[0]?.id}`}
            autoFocus={text !== '' && 'first'}
            aria-label="Results"
            renderEmptyState={() => 'Nothing matches.'}
          >
            {sections.map(([title, choices]) => (
              <MenuSection key={title} id={title}>
                <Header>{title}</Header>
                {choices.map((choice) => (
                  <MenuItem
                    key={choice.id}
                    id={`${title} ${choice.id}`}
                    textValue={choice.label}
                    onAction={() => choose(choice)}
                  >
                    <UserText text={shorten(choice.label, LABEL_LENGTH)} />
                    {choice.detail && (
                      <span className="palette-detail">
                        <UserText text={choice.detail} />
                      </span>
                    )}
                    {choice.hint && <KeyHint command={choice.hint} />}
                  </MenuItem>
                ))}
              </MenuSection>
            ))}
          </Menu>
        </ScrollRegion>
      </Autocomplete>
    </Dialog>
  );
}
