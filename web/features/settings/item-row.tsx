import type { ReactElement, ReactNode } from 'react';
import { UserText } from '../../ui/controls/user-text.tsx';

interface ItemRowProps {
  name: string;
  detail: ReactNode;
  /** It belongs to the row above. */
  nested?: boolean;
  /** Its buttons. */
  children: ReactNode;
}

export function ItemRow({ name, detail, nested, children }: ItemRowProps): ReactElement {
  return (
    <li className="panel-row item-row" data-nested={nested}>
      <div>
        <strong>
          <UserText text={name} />
        </strong>
        <p className="muted">{typeof detail === 'string' ? <UserText text={detail} /> : detail}</p>
      </div>
      <div className="row">{children}</div>
    </li>
  );
}
