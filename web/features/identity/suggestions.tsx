import type { ReactElement } from 'react';
import type { Question } from '../../../shared/questions.ts';
import { useCommands } from '../../ui/commands.ts';
import { Panel } from '../../ui/panel.tsx';
import { PeerComboBox } from '../../ui/peer-combo-box.tsx';
import { RadioRows } from '../../ui/radio-rows.tsx';
import { UserText } from '../../ui/user-text.tsx';

interface SuggestionsProps {
  question: Question;
  selectedId: string | undefined;
  selectedName: string | undefined;
  onSelect: (id: string) => void;
}

/** Chooses who the account is compared with: a suggestion, or any other peer. */
export function Suggestions({ question, selectedId, selectedName, onSelect }: SuggestionsProps): ReactElement {
  const options = question.suggestions.map(({ peer_id, name, reason }) => ({ id: peer_id, name, detail: reason }));
  if (selectedId !== undefined && !options.some(({ id }) => id === selectedId)) {
    options.push({ id: selectedId, name: selectedName ?? selectedId, detail: 'Your pick' });
  }

  function step(by: number): void {
    const option = options[options.findIndex(({ id }) => id === selectedId) + by];
    if (option) onSelect(option.id);
  }
  useCommands({ nextChange: () => step(1), previousChange: () => step(-1) });

  return (
    <Panel title="Who it may be">
      {options.length === 0 ? (
        <p className="panel-row muted">No known peer shares an id, a name or a session with this account.</p>
      ) : (
        <RadioRows label="Compare with" options={options} selectedId={selectedId} onSelect={onSelect} />
      )}
      {question.suggested_aliases.length > 0 && (
        <p className="panel-row muted">
          <UserText text={`${question.asked_by_name} suggested: ${question.suggested_aliases.join(', ')}`} />
        </p>
      )}
      <div className="panel-row someone-else">
        <PeerComboBox label="Someone else" exceptId={question.peer_id} onPick={onSelect} />
      </div>
    </Panel>
  );
}
