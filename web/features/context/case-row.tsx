import { useMutation } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { Check, Trash2, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import type { CaseResult, GoldenCase } from '../../../shared/schemas/golden.ts';
import type { Names } from '../../../shared/schemas/rows.ts';
import { plural, shorten } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { refreshAll } from '../../api/queries.ts';
import { useCanWrite } from '../../api/status.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { IconButton } from '../../ui/controls/button.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { NamedRow } from '../../ui/layout/named-row.tsx';
import { Failure, Notice } from '../../ui/layout/notice.tsx';
import { showToast } from '../../ui/layout/toast.tsx';

const TEXT_LENGTH = 240;

async function restore(removed: GoldenCase): Promise<void> {
  const message = await call('addGoldenCases', { query: {}, body: removed }).then(
    () => 'Put the check back',
    messageOf,
  );
  showToast({ message });
  await refreshAll();
}

export function CaseRow({ result, names }: { result: CaseResult; names: Names }): ReactElement {
  const { id, query, peer, owner, session, passed, error, result_count, min_results } = result;
  const canWrite = useCanWrite();
  const removal = useMutation({
    mutationFn: () => call('removeGoldenCase', { params: { id } }),
    async onSuccess(removed) {
      showToast({ message: 'Removed the check', action: { label: 'Undo', run: () => void restore(removed) } });
      await refreshAll();
    },
  });
  const title = <UserText text={shorten(query, TEXT_LENGTH) || 'With no query'} />;
  return (
    <li className="check stack">
      <div className="row">
        <Badge tone={passed ? 'success' : 'danger'} icon={passed ? Check : X}>
          {passed ? 'Passes' : 'Fails'}
        </Badge>
        <div className="check-title soft-links">
          <h3>
            {result.in === 'context' && owner !== undefined && error === null ? (
              <Link to="/context" search={{ peer, observer: owner, session, query }}>
                {title}
              </Link>
            ) : (
              title
            )}
          </h3>
          <p className="muted">
            <UserText text={describeReach(result, names)} />
          </p>
        </div>
        {canWrite && <IconButton label="Remove the check" icon={Trash2} onClick={() => removal.mutate()} />}
      </div>
      <dl className="named-rows">
        <Texts name="Expected" texts={result.expected} faulty={result.missing_expected} fault="Missing" />
        <Texts name="Forbidden" texts={result.forbidden} faulty={result.forbidden_hits} fault="Recalled" />
        {result_count < min_results && (
          <NamedRow name="Too few">
            {plural(result_count, 'result')}, and it needs {min_results}
          </NamedRow>
        )}
      </dl>
      {error !== null && (
        <Notice tone="warning">
          <UserText text={error} />
        </Notice>
      )}
      {removal.error && <Failure error={removal.error} />}
    </li>
  );
}

function describeReach({ in: target, peer, owner, requester }: GoldenCase, names: Names): string {
  const naming = (words: string, id: string | undefined): string => (id ? `${words} ${names[id] ?? id}` : '');
  const source = target === 'context' ? 'The context' : 'A search of facts';
  return source + naming(' about', peer) + naming(', as remembered by', owner) + naming(', asked by', requester);
}

interface TextsProps {
  name: string;
  texts: string[];
  faulty: string[];
  /** The badge on each faulty text. */
  fault: string;
}

function Texts({ name, texts, faulty, fault }: TextsProps): ReactElement | null {
  if (texts.length === 0) return null;
  return (
    <NamedRow name={name}>
      {texts.map((text, index) => (
        <p key={index}>
          <UserText text={shorten(text, TEXT_LENGTH)} /> {faulty.includes(text) && <Badge tone="danger">{fault}</Badge>}
        </p>
      ))}
    </NamedRow>
  );
}
