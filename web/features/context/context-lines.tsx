import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactElement, ReactNode } from 'react';
import type { ContextLine } from '../../../shared/schemas/context.ts';
import { routeQuery } from '../../api/queries.ts';
import { UserText } from '../../ui/controls/user-text.tsx';
import { PeerLink, SessionLink } from '../../ui/memory/links.tsx';

interface ContextLinesProps {
  lines: ContextLine[];
  peer: string;
  /** The fact whose line is marked. */
  selected: string | undefined;
  /** Controls at the end of a line. */
  actions?: (line: ContextLine) => ReactNode;
}

function reveal(line: HTMLElement | null): void {
  line?.scrollIntoView({ block: 'nearest' });
}

/** Text as an agent gets it. A line that came from a stored row is a link; a fact's sets `fact` in the address. */
export function ContextLines({ lines, peer, selected, actions }: ContextLinesProps): ReactElement {
  function linked({ text, section, fact_id, summary_id }: ContextLine): ReactNode {
    const words = <UserText text={text} />;
    if (fact_id !== undefined) {
      return (
        <Link
          ref={fact_id === selected ? reveal : undefined}
          to="."
          search={(old) => ({ ...old, fact: fact_id })}
          replace
          data-selected={fact_id === selected}
        >
          {words}
        </Link>
      );
    }
    if (section === 'card') return <PeerLink id={peer} name={text} />;
    if (section === 'claim') {
      return (
        <Link to="/settings" search={{ section: 'sharing' }}>
          {words}
        </Link>
      );
    }
    return summary_id === undefined ? words : <SummaryLink id={summary_id}>{words}</SummaryLink>;
  }

  return (
    <div className="context-lines">
      {lines.map((line, index) => (
        <div
          key={line.fact_id ? `${line.fact_id} ${line.text}` : index}
          className="context-line"
          data-heading={line.section === undefined && line.text.startsWith('#')}
        >
          {line.text === '' ? <br /> : linked(line)}
          {actions?.(line)}
        </div>
      ))}
    </div>
  );
}

/** Leads to where the summary stands in its transcript, which for a recent session is not the one in hand. */
function SummaryLink({ id, children }: { id: string; children: ReactNode }): ReactNode {
  const summary = useQuery(routeQuery('listSummaries', { query: { id } })).data?.items[0];
  if (!summary?.scope_id) return children;
  return (
    <SessionLink id={summary.scope_id} messageId={summary.covered_to_message_id ?? undefined}>
      {children}
    </SessionLink>
  );
}
