import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ListedFact, PeerDetail } from '../../../shared/schemas/browse.ts';
import { formatNumber, revealHidden, shorten } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { routeQuery } from '../../api/queries.ts';
import { useCanWrite } from '../../api/status.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { Select } from '../../ui/controls/field.tsx';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { Awaited } from '../../ui/layout/states.tsx';
import { FactLink } from '../../ui/memory/links.tsx';
import { DamagedBadge } from '../../ui/memory/row-badges.tsx';
import { SharedBadge } from '../../ui/memory/shares.tsx';
import { useEdit } from '../../ui/memory/use-edit.ts';
import { type Editor, useEditor, useTyped } from '../../ui/typed.ts';
import { AddForm } from './add-form.tsx';

const LATEST = 8;
const FACT_CHARACTERS = 300;

export function PeerFacts({ peer }: { peer: PeerDetail }): ReactElement {
  const canAdd = useCanWrite() && peer.observers.length > 0;
  const adding = useEditor(`new fact ${peer.id}`);
  const facts = useQuery(routeQuery('listFacts', { query: { peer: peer.id, limit: LATEST } }));
  return (
    <Panel
      title="Facts"
      aside={<Badge>{formatNumber(peer.fact_count)}</Badge>}
      actions={
        <>
          <Link to="/facts/{-$id}" params={{ id: undefined }} search={{ peer: peer.id }}>
            All facts
          </Link>
          {canAdd && (
            <Button small variant="quiet" icon={Plus} onClick={adding.open}>
              Add fact
            </Button>
          )}
        </>
      }
    >
      {adding.isOpen && <NewFact peer={peer} editor={adding} />}
      <Awaited label="the facts" query={facts}>
        {({ items }) =>
          items.length === 0 ? (
            <p className="panel-row muted">No active fact is about this peer.</p>
          ) : (
            <ul className="soft-links">
              {items.map((fact) => (
                <FactRow key={fact.id} fact={fact} />
              ))}
            </ul>
          )
        }
      </Awaited>
    </Panel>
  );
}

function FactRow({ fact }: { fact: ListedFact }): ReactElement {
  return (
    <li className="panel-row row">
      <FactLink id={fact.id}>
        <UserText text={shorten(fact.content, FACT_CHARACTERS).replace(/\s+/g, ' ')} />
      </FactLink>
      <SharedBadge shares={fact.shares} />
      {fact.damaged && <DamagedBadge />}
      <span className="panel-note push">
        <UserText text={fact.observer_name} /> · <RelativeTime timestamp={fact.updated_at} />
      </span>
    </li>
  );
}

function NewFact({ peer, editor }: { peer: PeerDetail; editor: Editor }): ReactElement {
  const [observer, setObserver] = useTyped(editor.name, 'observer', peer.observers[0]?.id ?? '');
  const add = useEdit(
    (content: string) =>
      editor.closeAfter(call('addFact', { body: { peer: peer.id, exact: true, observer, content } })),
    () => 'Added the fact',
  );
  return (
    <>
      <AddForm
        label="New fact"
        placeholder="One claim, in a sentence"
        busy={add.isPending}
        onAdd={add.mutate}
        editor={editor}
      >
        <Select label="Observer" value={observer} onChange={(event) => setObserver(event.target.value)}>
          {peer.observers.map(({ id, name }) => (
            <option key={id} value={id}>
              {revealHidden(name)}
            </option>
          ))}
        </Select>
      </AddForm>
      {add.error && (
        <div className="panel-row">
          <Failure error={add.error} />
        </div>
      )}
    </>
  );
}
