import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { Search } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { Autocomplete, Header, Input, Menu, MenuItem, MenuSection, TextField } from 'react-aria-components';
import { lightForm } from '../../shared/text.ts';
import { routeQuery } from '../api/queries.ts';
import { useCanWrite } from '../api/status.ts';
import { handlerOf } from '../ui/commands.ts';
import { Dialog } from '../ui/dialog.tsx';
import { KeyHint } from '../ui/key-hint.tsx';
import { COMMANDS, type Command, SHORTCUTS } from '../ui/keys.ts';
import { ScrollRegion } from '../ui/scroll-region.tsx';
import { UserText } from '../ui/user-text.tsx';
import { SCREENS } from './navigation.ts';
import './palette.css';

interface Choice {
  id: string;
  label: string;
  hint?: Command;
  run: () => unknown;
}

const FOUND_LIMIT = 8;

/** What the palette offers for the typed text, by section. A screen with something to search adds a section here. */
function useChoices(text: string): Record<string, Choice[]> {
  const navigate = useNavigate();
  const canWrite = useCanWrite();
  const words = lightForm(text).split(' ');
  const matches = ({ id, label }: Choice): boolean =>
    id === text || words.every((word) => lightForm(label).includes(word));

  const waiting = useQuery(routeQuery('listProposals', { query: { status: 'pending', limit: -1 } }));
  const history = useQuery({
    ...routeQuery('listHistory', { query: { q: text, limit: FOUND_LIMIT } }),
    enabled: text !== '',
    placeholderData: keepPreviousData,
  });

  return {
    'Go to': SCREENS.map(({ label, link }) => ({
      id: `screen ${label}`,
      label,
      run: () => navigate(link),
    })).filter(matches),
    Commands: COMMANDS.filter((id) => id !== 'palette' && id !== 'search' && handlerOf(id, canWrite))
      .map((id) => ({ id, label: SHORTCUTS[id].label, hint: id, run: () => handlerOf(id, canWrite)?.() }))
      .filter(matches),
    'Waiting proposals': (waiting.data?.items ?? [])
      .map(({ id, title }) => ({ id, label: title, run: () => navigate({ to: '/review/{-$id}', params: { id } }) }))
      .filter(matches)
      .slice(0, FOUND_LIMIT),
    History: ((text && history.data?.items) || []).map(({ id, title }) => ({
      id,
      label: title,
      run: () => navigate({ to: '/history/{-$id}', params: { id } }),
    })),
  };
}

export function Palette({ onClose }: { onClose: () => void }): ReactElement {
  const [text, setText] = useState('');
  const sections = Object.entries(useChoices(text.trim())).filter(([, choices]) => choices.length > 0);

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
          <Menu aria-label="Results" renderEmptyState={() => 'Nothing matches.'}>
            {sections.map(([title, choices]) => (
              <MenuSection key={title} id={title}>
                <Header>{title}</Header>
                {choices.map((choice) => (
                  <MenuItem key={choice.id} id={choice.id} textValue={choice.label} onAction={() => choose(choice)}>
                    <UserText text={choice.label} />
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
