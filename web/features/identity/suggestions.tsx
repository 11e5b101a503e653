import type { ReactElement } from 'react';
import type { Question } from '../../../shared/schemas/questions.ts';
import { usePeerName } from '../../api/peer-names.ts';
import { useCommands } from '../../ui/commands.ts';
import { RadioRows } from '../../ui/controls/radio-rows.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { PeerComboBox } from '../../ui/peers/peer-combo-box.tsx';

interface SuggestionsProps {
  question: Question;
  selectedId: string | undefined;
  selectedName: string | undefined;
  onSelect: (id: string) => void;
}

/** Chooses who the account is compared with: a suggestion, or any other peer. */
export function Suggestions({ question, selectedId, selectedName, onSelect }: SuggestionsProps): ReactElement {
  const peerName = usePeerName();
  const options = question.suggestions.map(({ peer_id, name, reason }) => ({
    id: peer_id,
    name: peerName(peer_id, name),
    detail: reason,
  }));
  if (selectedId !== undefined && !options.some(({ id }) => id === selectedId)) {
    options.push({ id: selectedId, name: peerName(selectedId, selectedName ?? selectedId), detail: 'Your pick' });
  }

  function step(by: number): void {
    const option = options[options.findIndex(({ id }) => id === selectedId) + by];
    if (option) onSelect(option.id);
  }
  useCommands({ nextChange: () => step(1), previousChange: () => step(-1) });

  return (
    <Panel
      title="Who it may be"
      aside={
        question.suggested_aliases.length > 0 && (
          <span className="panel-note">
            <UserText text={`${question.asked_by_name} suggested ${question.suggested_aliases.join(', ')}`} />
          </span>
        )
      }
    >
      {options.length === 0 ? (
        <p className="panel-row muted">There is nobody to suggest. You can still compare this account with any peer.</p>
      ) : (
        <RadioRows label="Compare with" options={options} selectedId={selectedId} onSelect={onSelect} />
      )}
      <div className="panel-row someone-else">
        <PeerComboBox
          label={options.length > 0 ? 'Someone else' : 'Compare with'}
          exceptId={question.peer_id}
          onPick={onSelect}
        />
      </div>
    </Panel>
  );
}
