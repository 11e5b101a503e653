import type { ReactElement, ReactNode } from 'react';
import { LIMITS } from '../../../../shared/limits.ts';
import type { ChangeEdit, ReviewedChange } from '../../../../shared/schemas/proposals.ts';
import { shorten } from '../../../../shared/text/text.ts';
import { Badge } from '../../../ui/controls/badge.tsx';
import { Button } from '../../../ui/controls/button.tsx';
import { RelativeTime } from '../../../ui/controls/relative-time.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { FactLink } from '../../../ui/memory/links.tsx';
import { canReplace, replacementToggle, type StoredFact } from './replacement.ts';

export interface OptionProps {
  change: ReviewedChange;
  /** Undefined when the change cannot be edited. */
  onEdit: ((edit: ChangeEdit) => void) | undefined;
}

/** Stored facts with their dates, each with the offer to replace it. */
export function FactOptions({ facts, change, onEdit }: OptionProps & { facts: StoredFact[] }): ReactNode {
  const keyedId = replacementToggle(change)?.replaces;
  return facts.map((fact) => (
    <FactOption key={fact.id} fact={fact}>
      {fact.status !== 'active' && <Badge>{fact.status}</Badge>}
      {onEdit && canReplace(change, fact) && (
        <Button
          small
          hint={fact.id === keyedId ? 'replaceOlder' : undefined}
          onClick={() => onEdit({ replaces: fact.id })}
        >
          Replace it
        </Button>
      )}
    </FactOption>
  ));
}

interface FactOptionProps {
  fact: { id: string; content: string; created_at?: string };
  children: ReactNode;
}

export function FactOption({ fact: { id, content, created_at }, children }: FactOptionProps): ReactElement {
  return (
    <div className="row-option soft-links">
      <span>
        <FactLink id={id}>
          <UserText text={shorten(content, LIMITS.lineCharacters)} />
        </FactLink>{' '}
        {created_at && (
          <span className="fact-date muted">
            <RelativeTime timestamp={created_at} asDate />
          </span>
        )}
      </span>
      {children}
    </div>
  );
}
