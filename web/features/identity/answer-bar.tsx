import type { ReactElement } from 'react';
import { type Answer, type Comparison, type Question, seenIn } from '../../../shared/schemas/questions.ts';
import { plural } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { usePeerName } from '../../api/peer-names.ts';
import { useCommands } from '../../ui/commands.ts';
import { Button } from '../../ui/controls/button.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { TextDialog } from '../../ui/layout/text-dialog.tsx';
import { useEdit } from '../../ui/memory/use-edit.ts';
import { ThatsMe } from '../../ui/peers/thats-me.tsx';
import { useEditor } from '../../ui/typed.ts';
import { useAsShown } from '../../ui/use-as-shown.ts';

interface AnswerBarProps {
  question: Question;
  /** Undefined while it loads, when no answer may name the other peer. */
  comparison: Comparison | undefined;
  /** The peer that the person picked to compare with. */
  otherId: string | undefined;
  onAnswered: () => Promise<void>;
}

function describe({ answer, merge, display_name }: Answer, name: string, otherName: string): string {
  if (answer === 'same') return merge ? `Merged ${name} into ${otherName}` : `${name} now counts as ${otherName}`;
  if (answer === 'new') return `${display_name} is a new person`;
  return answer === 'different' ? `${name} is not ${otherName}` : `Put off ${name} for a week`;
}

export function AnswerBar({ question, comparison, otherId, onAnswered }: AnswerBarProps): ReactElement {
  const peerName = usePeerName();
  const naming = useEditor(`name ${question.id}`);
  const other = comparison?.other?.peer;
  const otherName = other ? peerName(other.id, other.display_name) : '';
  const moving = (other && comparison.moving_aliases) ?? [];
  const answer = useEdit(
    async ({ body }: { body: Answer; message: string }) => {
      const reply = await naming.closeAfter(call('answer', { params: { id: question.id }, body }));
      await onAnswered();
      return reply;
    },
    ({ message }) => message,
  );
  const shown = useAsShown(comparison, answer.error, otherId);
  const send = (body: Answer): void =>
    answer.mutate({
      body: { ...body, seen: shown && seenIn(shown) },
      message: describe(body, peerName(question.peer_id, question.peer_name), otherName),
    });

  const idle = !answer.isPending;
  const about = (body: Answer) =>
    idle && other && (() => send({ ...body, peer_id: shown?.other?.peer.id ?? other.id }));
  const handlers = {
    later: idle && (() => send({ answer: 'later' })),
    newPerson:
      idle &&
      (() => {
        answer.reset();
        naming.open();
      }),
    differentPeople: about({ answer: 'different' }),
    samePerson: moving.length > 0 && about({ answer: 'same' }),
    merge: Boolean(comparison?.merge) && about({ answer: 'same', merge: true }),
  };
  useCommands(handlers);

  const button = (command: keyof typeof handlers, label: string): ReactElement => (
    <Button
      variant={command === 'merge' ? 'primary' : 'secondary'}
      hint={command}
      disabled={!handlers[command]}
      onClick={handlers[command] || undefined}
    >
      {label}
    </Button>
  );

  return (
    <div className="detail-actions answer-bar stack">
      {answer.error && !naming.isOpen && <Failure error={answer.error} />}
      {other && (
        <p className="panel-note">
          {other.owner && (
            <strong className="owner-warning">
              <UserText text={`${otherName} is an owner, who may be told about anyone. `} />
            </strong>
          )}
          <UserText text={explainJoining(comparison, otherName)} />
        </p>
      )}
      <div className="row">
        {button('later', 'Later')}
        {button('newPerson', 'New person…')}
        {comparison && <ThatsMe peer={comparison.peer.peer} onDone={onAnswered} />}
        <div className="row push">
          {button('differentPeople', 'Different')}
          {button('samePerson', moving.length > 1 ? 'Same: move aliases' : 'Same: move alias')}
          {button('merge', 'Same: merge')}
        </div>
      </div>
      {naming.isOpen && (
        <TextDialog
          title="New person"
          editor={naming.name}
          label="Name"
          initial={question.peer_name}
          action="Save"
          write={answer}
          onConfirm={(display_name) => send({ answer: 'new', display_name })}
          onClose={naming.close}
        >
          <p className="muted">This account stays a peer of its own, under the name that you give it.</p>
        </TextDialog>
      )}
    </div>
  );
}

/** The gist of the previews, which may be out of sight when a key is pressed. */
function explainJoining({ moving_aliases: aliases, merge }: Comparison, name: string): string {
  const stored = `${plural(merge?.messages ?? 0, 'stored message')} and ${plural(merge?.facts ?? 0, 'fact')}`;
  if (aliases.length === 0) return `There is no alias to move. Merging moves ${stored} to ${name}.`;
  return `Moving ${aliases.join(', ')} sends new messages to ${name}. Merging also moves ${stored}.`;
}
