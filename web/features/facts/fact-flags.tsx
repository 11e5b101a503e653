import type { ReactElement } from 'react';
import type { Flag } from '../../../shared/schemas/proposals.ts';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Notice } from '../../ui/layout/notice.tsx';
import { FactLink } from '../../ui/memory/links.tsx';

const CHECKS = { rules: 'Rules', meaning: 'Meaning', second_look: 'Second look' };

export function FactFlags({ flags }: { flags: Flag[] }): ReactElement[] {
  return flags.map(({ check = 'rules', message, fact_id, suggestion }, index) => (
    <Notice key={index} tone="warning">
      <p>
        <strong>{CHECKS[check]}:</strong> <UserText text={message} />{' '}
        {fact_id && <FactLink id={fact_id}>Open that fact</FactLink>}
      </p>
      {suggestion && (
        <p>
          Suggested wording: <UserText text={suggestion} />
        </p>
      )}
    </Notice>
  ));
}
