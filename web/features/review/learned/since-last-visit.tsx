import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { type ReactElement, useEffect } from 'react';
import type { Learned } from '../../../../shared/findings/schemas.ts';
import { plural } from '../../../../shared/text/text.ts';
import { call } from '../../../api/client.ts';
import { routeQuery } from '../../../api/queries.ts';
import { useCanWrite } from '../../../api/status.ts';
import { FindingRow } from '../../../ui/findings/finding-row.tsx';
import { Panel } from '../../../ui/layout/panel.tsx';
import { AgentsPanel } from '../../../ui/memory/agents-panel.tsx';
import { LearnedList } from './learned-list.tsx';
import './since-last-visit.css';

const FEW_FINDINGS = 3;

/** A tab that was left open overnight is no visit, so it takes a sign of the person. */
function useNoteVisit(learned: Learned | undefined): void {
  const through = useCanWrite() && learned && !learned.is_noted ? learned.through : undefined;
  useEffect(() => {
    if (through === undefined) return;
    const listening = new AbortController();
    function note(): void {
      listening.abort();
      // If it fails, the next visit shows these again.
      call('noteVisit', { body: { through: through ?? 0 } }).catch(() => {});
    }
    for (const sign of ['pointermove', 'pointerdown', 'keydown'])
      addEventListener(sign, note, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, [through]);
}

/** What an empty queue has to show: what was learned without review, a few findings, and whether the agents are in touch. */
export function SinceLastVisit(): ReactElement {
  const learned = useQuery(routeQuery('learned', {})).data;
  const today = useQuery(routeQuery('findingsToday', {})).data;
  const agents = useQuery(routeQuery('settings', {})).data?.agents ?? [];
  useNoteVisit(learned);
  return (
    <>
      {learned && learned.total > 0 && <LearnedList learned={learned} />}
      {today && today.health.today > 0 && (
        <Panel
          title="Found in stored memory"
          actions={
            <Link to="/health/{-$id}" params={{ id: undefined }}>
              {plural(today.health.today, 'thing')} to decide in Health
            </Link>
          }
        >
          {today.items.length > 0 && (
            <ul className="few-findings">
              {today.items.slice(0, FEW_FINDINGS).map((finding) => (
                <li key={finding.id}>
                  <FindingRow finding={finding} />
                </li>
              ))}
            </ul>
          )}
        </Panel>
      )}
      {agents.length > 0 && <AgentsPanel agents={agents} />}
    </>
  );
}
