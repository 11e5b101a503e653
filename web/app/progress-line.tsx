import type { ReactElement } from 'react';
import { describeScan } from '../../shared/findings/schemas.ts';
import { describeIndexed, describePreparing, hasFarToGo } from '../../shared/schemas/progress.ts';
import type { Status } from '../../shared/schemas/status.ts';
import { isIndexing } from '../api/status.ts';
import { Failure } from '../ui/layout/notice.tsx';
import './progress-line.css';

/** What the server is still doing to a store that it has opened for the first time. */
export function ProgressLine({ status }: { status: Status }): ReactElement | null {
  const { preparing, indexed, findings } = status;
  if (preparing?.error) return <Failure error={preparing.error} />;
  if (preparing)
    return <Line {...preparing} text={`${describePreparing(preparing)}. Changes wait until it is done.`} />;
  if (!isIndexing(status))
    return hasFarToGo(findings.examined) ? (
      <Line {...findings.examined} text={`${describeScan(findings)} for Health`} />
    ) : null;
  const { facts, messages } = indexed;
  return (
    <Line
      done={facts.done + messages.done}
      total={facts.total + messages.total}
      text={`Building the search index: ${describeIndexed(indexed)}`}
    />
  );
}

function Line({ done, total, text }: { done: number; total: number; text: string }): ReactElement {
  return (
    <label className="progress-line">
      <progress value={done} max={total} />
      {text}
    </label>
  );
}
