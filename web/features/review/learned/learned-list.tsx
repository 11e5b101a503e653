import { type ReactElement, useEffect, useRef, useState } from 'react';
import type { Learned } from '../../../../shared/findings/schemas.ts';
import { MIRROR_SOURCE } from '../../../../shared/schemas/rows.ts';
import { formatNumber, plural, quoted, shorten } from '../../../../shared/text/text.ts';
import { call } from '../../../api/client.ts';
import { usePeerName } from '../../../api/peer-names.ts';
import { useCanWrite } from '../../../api/status.ts';
import { useCommands, useWithoutDraft } from '../../../ui/commands.ts';
import { Badge } from '../../../ui/controls/badge.tsx';
import { Button } from '../../../ui/controls/button.tsx';
import { RelativeTime } from '../../../ui/controls/relative-time.tsx';
import { TextEditor } from '../../../ui/controls/text-editor.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { FlagsAndEvidence } from '../../../ui/findings/evidenced-fact.tsx';
import { Failure } from '../../../ui/layout/notice.tsx';
import { Panel } from '../../../ui/layout/panel.tsx';
import { FactLink } from '../../../ui/memory/links.tsx';
import { useEdit } from '../../../ui/memory/use-edit.ts';
import { useEditor, useOpenedOn } from '../../../ui/typed.ts';
import { useSeenWording } from '../../../ui/use-seen.ts';
import { StandingBadges } from '../../../ui/validity/period-badges.tsx';

const OLDER_LENGTH = 300;

type Item = Learned['items'][number];
type Act = { write: () => Promise<{ history_id: string | null }>; done: string };

/** The facts that applied by policy. One of them is open, with its evidence, and takes the keys. */
export function LearnedList({ learned: { items, total } }: { learned: Learned }): ReactElement {
  useWithoutDraft();
  const canWrite = useCanWrite();
  // By id, so that a fact which arrives does not take the cursor. The place is for when that fact has gone.
  const [cursor, setCursor] = useState({ id: items[0]?.id, place: 0 });
  const found = items.findIndex(({ id }) => id === cursor.id);
  const place = found < 0 ? Math.min(cursor.place, items.length - 1) : found;
  const moveTo = (to: number): void => items[to] && setCursor({ id: items[to].id, place: to });
  if (found < 0) moveTo(place);

  const seenWording = useSeenWording(items);
  const seen = (item: Item): { id: string; content: string } => ({ id: item.id, content: seenWording(item) });
  const acting = useEdit(
    ({ write }: Act) => write(),
    ({ done }) => done,
  );
  function act(action: Act): void {
    if (!acting.isPending) acting.mutate(action);
  }
  const keep = (facts: Item[]): void =>
    act({
      write: () => call('keepLearned', { body: { facts: facts.map(seen) } }),
      done: `Kept ${plural(facts.length, 'fact')}`,
    });
  const takeBack = (item: Item): void =>
    act({ write: () => call('undoLearned', { body: seen(item) }), done: `Took back ${quoted(item.content)}` });
  const unflagged = items.filter(({ flags }) => flags.length === 0);
  const [next, previous] = [() => moveTo(place + 1), () => moveTo(place - 1)];
  useCommands({
    nextItem: next,
    nextChange: next,
    previousItem: previous,
    previousChange: previous,
    applyUnflagged: unflagged.length > 0 && (() => keep(unflagged)),
  });

  return (
    <Panel
      title="Learned without you"
      aside={<Badge>{formatNumber(total)}</Badge>}
      actions={
        canWrite &&
        unflagged.length > 1 && (
          <Button small hint="applyUnflagged" disabled={acting.isPending} onClick={() => keep(unflagged)}>
            Keep {formatNumber(unflagged.length)} unflagged
          </Button>
        )
      }
    >
      <ul aria-label="Learned facts">
        {items.map((item, index) => (
          <li key={item.id} className="panel-row learned" aria-current={index === place}>
            <button
              type="button"
              className="learned-text"
              aria-expanded={index === place}
              onClick={() => moveTo(index)}
            >
              <UserText text={item.content} /> <StandingBadges fact={item} />{' '}
              {item.flags.length > 0 && index !== place && <Badge tone="warning">Flagged</Badge>}
            </button>
            {index === place && (
              <OpenFact
                item={item}
                act={act}
                onKeep={() => keep([item])}
                onTakeBack={() => takeBack(item)}
                isBusy={acting.isPending}
                error={acting.error}
              />
            )}
            {item.older.map((older) => (
              <OlderFact key={older.id} fact={older} act={act} isBusy={acting.isPending} />
            ))}
          </li>
        ))}
      </ul>
      <p className="panel-row panel-note">
        {total > items.length && `These are the newest ${items.length}. `}None of this waits for you: what you pass over
        stays as it is.
      </p>
    </Panel>
  );
}

/** Shown on a closed row too, since keeping a new fact unread is how an old one is left standing. */
function OlderFact({
  fact: { id, content },
  act,
  isBusy,
}: { fact: Item['older'][number] } & Pick<OpenFactProps, 'act' | 'isBusy'>): ReactElement {
  const body = { ids: [id], base: { [id]: { content, status: 'active' as const } }, with_card: true };
  return (
    <div className="learned-older">
      <p className="muted">
        Still true? <UserText text={shorten(content, OLDER_LENGTH)} />
      </p>
      {useCanWrite() && (
        <Button
          small
          aria-label={`End it: ${quoted(content)}`}
          disabled={isBusy}
          onClick={() => act({ write: () => call('endFacts', { body }), done: `Ended ${quoted(content)}` })}
        >
          End it
        </Button>
      )}
    </div>
  );
}

interface OpenFactProps {
  item: Item;
  act: (action: Act) => void;
  onKeep: () => void;
  onTakeBack: () => void;
  isBusy: boolean;
  error: Error | null;
}

function OpenFact({ item, act, onKeep, onTakeBack, isBusy, error }: OpenFactProps): ReactElement {
  const peerName = usePeerName();
  const { id, status, source, replaces, subject_name, observer_name, learned_at } = item;
  const canWrite = useCanWrite();
  const editor = useEditor(`learned ${id}`);
  const base = useOpenedOn(editor.name, item.content);
  const isFree = !isBusy && !editor.isOpen;
  useCommands({ accept: isFree && onKeep, skip: isFree && onTakeBack, edit: editor.open });
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    box.current?.parentElement?.scrollIntoView({ block: 'nearest' });
  }, []);
  const save = (content: string): void =>
    act({
      write: () =>
        editor.closeAfter(call('keepLearned', { body: { facts: [{ id, content: base, wording: content }] } })),
      done: 'Kept it in your wording',
    });

  return (
    <div className="stack" ref={box}>
      <p className="panel-note soft-links">
        <UserText text={`${observer_name} learned this about ${peerName(item.subject_peer_id, subject_name)} · `} />
        <RelativeTime timestamp={learned_at} /> · <FactLink id={id}>Open</FactLink>
        {status === 'candidate' && ' · It stays out of the prompt unless you keep it.'}
        {source === MIRROR_SOURCE &&
          ' · It copies an entry of Hermes’ own files. After an undo, Hermes is asked to remove it.'}
      </p>
      {replaces !== null && (
        <p>
          <span className="muted">In place of </span>
          <UserText text={replaces} />
        </p>
      )}
      <FlagsAndEvidence fact={item} />
      {error && <Failure error={error} />}
      {editor.isOpen ? (
        <TextEditor editor={editor} label="Fact" initial={base} onSave={save} />
      ) : (
        canWrite && (
          <div className="row">
            <Button variant="primary" hint="accept" disabled={isBusy} onClick={onKeep}>
              Keep
            </Button>
            <Button hint="edit" onClick={editor.open}>
              Edit
            </Button>
            <Button hint="skip" disabled={isBusy} onClick={onTakeBack}>
              Undo
            </Button>
          </div>
        )
      )}
    </div>
  );
}
