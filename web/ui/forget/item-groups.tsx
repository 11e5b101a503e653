import { CornerDownRight, Eraser } from 'lucide-react';
import { type ReactElement, useMemo } from 'react';
import { KINDS } from '../../../shared/forget-kinds.ts';
import type { ForgetItem } from '../../../shared/schemas/forget.ts';
import { formatNumber } from '../../../shared/text/text.ts';
import { Badge } from '../controls/badge.tsx';
import { Checkbox } from '../controls/field.tsx';
import { UserText } from '../controls/user-text.tsx';
import { VirtualList } from '../layout/virtual-list.tsx';
import { goes, type Ticks } from './choices.ts';

const GROUPS: { reason: ForgetItem['reason']; title: string; hint: string }[] = [
  { reason: 'target', title: 'What you named', hint: 'All of this goes.' },
  { reason: 'mention', title: 'Mentions elsewhere', hint: 'A ticked message, fact, card line or summary goes whole.' },
  { reason: 'derived', title: 'What rests on it', hint: 'These may tell the same thing in other words.' },
  { reason: 'source', title: 'Where it came from', hint: 'If these stay, an agent may learn it again.' },
  { reason: 'copy', title: "Memdesk's own records", hint: 'They lose their copies of whatever is ticked above.' },
];

const groupOf = ({ kind, reason }: ForgetItem): ForgetItem['reason'] => (KINDS[kind].isRecord ? 'copy' : reason);

interface ItemsProps {
  items: ForgetItem[];
  ticks: Ticks;
  onTick: (items: ForgetItem[], ticked: boolean) => void;
}

export function ItemGroups({ items, ...rest }: ItemsProps): ReactElement[] {
  const groups = useMemo(
    () => GROUPS.map((group) => ({ ...group, items: items.filter((item) => groupOf(item) === group.reason) })),
    [items],
  );
  return groups
    .filter((group) => group.items.length > 0)
    .map((group) => <Group key={group.reason} {...group} {...rest} />);
}

function Group({ title, hint, items, ticks, onTick }: ItemsProps & { title: string; hint: string }): ReactElement {
  const rows = useMemo(() => items.map((item) => ({ ...item, id: item.key })), [items]);
  const optional = items.filter((item) => item.optional);
  const ticked = optional.filter((item) => goes(item, ticks)).length;
  return (
    <div className="forget-group card" role="group" aria-label={title}>
      <div className="forget-group-header">
        <div className="row">
          <h3>{title}</h3>
          <Badge>{formatNumber(items.length)}</Badge>
          {optional.length > 1 && (
            <span className="push">
              <Checkbox
                label={`${formatNumber(ticked)} of ${formatNumber(optional.length)} ticked`}
                checked={ticked === optional.length}
                ref={(box) => {
                  if (box) box.indeterminate = ticked > 0 && ticked < optional.length;
                }}
                onChange={(event) => onTick(optional, event.target.checked)}
              />
            </span>
          )}
        </div>
        <p className="muted">{hint}</p>
      </div>
      <VirtualList label={title} items={rows} rowHeight={44}>
        {(item) => <Item item={item} ticked={goes(item, ticks)} onTick={(next) => onTick([item], next)} />}
      </VirtualList>
    </div>
  );
}

interface ItemProps {
  item: ForgetItem;
  ticked: boolean;
  onTick: (ticked: boolean) => void;
}

function Item({ item: { kind, text, where, optional }, ticked, onTick }: ItemProps): ReactElement {
  const Row = optional ? 'label' : 'div';
  const Fate = ticked ? Eraser : CornerDownRight;
  return (
    <Row className="forget-item">
      {optional ? (
        <input type="checkbox" checked={ticked} onChange={(event) => onTick(event.target.checked)} />
      ) : (
        <Fate aria-hidden />
      )}
      <span className="forget-item-text">
        <UserText text={text} />
        {where && (
          <small className="muted">
            <UserText text={where} />
          </small>
        )}
      </span>
      <Badge>{KINDS[kind].one}</Badge>
    </Row>
  );
}
