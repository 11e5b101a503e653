import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { shorten } from '../../../../shared/text/text.ts';
import { routeQuery } from '../../../api/queries.ts';
import { useSettledQuery } from '../../../api/use-settled-query.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { TextField } from '../../../ui/controls/field.tsx';
import { SearchNotices } from '../../../ui/controls/filters.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { Failure } from '../../../ui/layout/notice.tsx';
import { FactLink } from '../../../ui/memory/links.tsx';
import { Similarity } from '../../../ui/memory/why-ranked.tsx';

const SHOWN = 5;
const FACT_LENGTH = 200;

/** An ordinary search of the facts, which shows whether the endpoint answers and what its model calls near. */
export function TrialSearch(): ReactElement {
  const [typed, setTyped] = useState('');
  const q = useSettledQuery(typed.trim()) ?? '';
  const { data, error, refetch } = useQuery({
    ...routeQuery('search', { query: { q, in: 'facts', status: 'active', limit: SHOWN } }),
    enabled: q !== '',
    placeholderData: keepPreviousData,
  });
  return (
    <div className="panel-row stack">
      <TextField
        label="Try a search"
        type="search"
        placeholder="Ask for a fact in other words"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      {error && <Failure error={error} />}
      {q && data && (
        <>
          <SearchNotices {...data} />
          {data.meaning?.used === false && (
            <div className="row">
              <Button onClick={() => void refetch()}>Try again</Button>
              <span className="muted">After a failure, an endpoint is left alone for a few seconds.</span>
            </div>
          )}
          {data.items.length === 0 && <p className="muted">No fact matches.</p>}
          <ul className="trial-hits stack soft-links">
            {data.items.map((hit) => (
              <li key={hit.id}>
                <FactLink id={String(hit.id)}>
                  <UserText text={shorten(hit.content, FACT_LENGTH)} />
                </FactLink>
                <Similarity ranking={hit} />
              </li>
            ))}
          </ul>
        </>
      )}
    </div>
  );
}
