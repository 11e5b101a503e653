import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { ListChecks } from 'lucide-react';
import type { ReactElement } from 'react';
import type { GoldenReport } from '../../../shared/schemas/golden.ts';
import { formatNumber, plural } from '../../../shared/text/text.ts';
import { routeQuery } from '../../api/queries.ts';
import { Awaited, EmptyState } from '../../ui/layout/states.tsx';
import { CaseRow } from './case-row.tsx';
import { ContextFrame } from './context-frame.tsx';
import './cases-screen.css';

export function CasesScreen(): ReactElement {
  const report = useQuery(routeQuery('goldenCases', {}));
  return (
    <ContextFrame>
      <Awaited label="the checks" query={report}>
        {(data) => (data.cases === 0 ? <NoCases /> : <Checks report={data} />)}
      </Awaited>
    </ContextFrame>
  );
}

function Checks({ report: { results, passed, cases, names } }: { report: GoldenReport }): ReactElement {
  const failingFirst = results.toSorted((a, b) => Number(a.passed) - Number(b.passed));
  return (
    <div className="checks stack">
      <section className="card" aria-label="Checks">
        <div className="card-header row">
          <h2>
            Passing: {formatNumber(passed)} of {plural(cases, 'check')}
          </h2>
        </div>
        <ul>
          {failingFirst.map((result) => (
            <CaseRow key={result.id} result={result} names={names} />
          ))}
        </ul>
      </section>
      <p className="muted">A proposal that would break a passing check is flagged in Review.</p>
    </div>
  );
}

function NoCases(): ReactElement {
  return (
    <EmptyState icon={ListChecks} title="No checks yet">
      <p>
        A check says what memory must, or must not, answer to a question. Under <Link to="/context">Next turn</Link>,
        type a query and give a line a thumb up or down.
      </p>
    </EmptyState>
  );
}
