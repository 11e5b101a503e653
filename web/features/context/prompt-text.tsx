import { useMutation, useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { Copy } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Context, ContextLine } from '../../../shared/context.ts';
import { formatNumber } from '../../../shared/text.ts';
import { routeQuery } from '../../api/queries.ts';
import { Button } from '../../ui/button.tsx';
import { PeerLink, SessionLink } from '../../ui/links.tsx';
import { Notice } from '../../ui/notice.tsx';
import { showToast } from '../../ui/toast.tsx';
import { UserText } from '../../ui/user-text.tsx';
import type { ContextSearch } from './search.ts';

interface PromptTextProps {
  context: Context;
  search: ContextSearch;
  /** The fact whose line is marked. */
  selected: string | undefined;
  nameOf: (peerId: string) => string;
}

function reveal(line: HTMLElement | null): void {
  line?.scrollIntoView({ block: 'nearest' });
}

/** The context as the agent gets it. A line that came from a stored row is a link. */
export function PromptText({ context, search, selected, nameOf }: PromptTextProps): ReactElement {
  const { text, lines, tokens, budget } = context;
  const { peer = '', observer = '', session = '' } = search;
  const summaries = useQuery({
    ...routeQuery('session', { params: { id: session } }),
    enabled: session !== '' && lines.some((line) => line.summary_id),
  }).data?.summaries;
  const copy = useMutation({
    mutationFn: () => navigator.clipboard.writeText(text),
    onSuccess: () => showToast({ message: 'Copied the context' }),
  });

  function linked({ text: line, section, fact_id, summary_id }: ContextLine): ReactNode {
    const words = <UserText text={line} />;
    if (fact_id !== undefined) {
      return (
        <Link
          ref={fact_id === selected ? reveal : undefined}
          to="/context"
          search={{ ...search, fact: fact_id }}
          replace
          data-selected={fact_id === selected}
        >
          {words}
        </Link>
      );
    }
    if (section === 'card') return <PeerLink id={peer} name={line} />;
    if (summary_id === undefined) return words;
    const end = summaries?.find(({ id }) => id === summary_id)?.covered_to_message_id;
    return (
      <SessionLink id={session} messageId={end ?? undefined}>
        {words}
      </SessionLink>
    );
  }

  return (
    <section className="card" aria-label="Context text">
      <div className="card-header row">
        <h2 className="soft-links">
          What <PeerLink id={observer} name={nameOf(observer)} /> is told about{' '}
          <PeerLink id={peer} name={nameOf(peer)} />
        </h2>
        <span className="context-budget row push">
          <span
            className="meter"
            role="meter"
            aria-label="Budget used"
            aria-valuenow={Math.min(tokens, budget)}
            aria-valuemax={budget}
          >
            <span style={{ width: `${(100 * tokens) / budget}%` }} />
          </span>
          About {formatNumber(tokens)} of {formatNumber(budget)} tokens
        </span>
        <Button small icon={Copy} onClick={() => copy.mutate()}>
          Copy
        </Button>
      </div>
      {copy.error && <Notice tone="danger">The browser refused the clipboard. Select the text and copy it.</Notice>}
      <div className="context-lines">
        {lines.map((line, index) => (
          <div key={line.fact_id ?? index} data-heading={line.section === undefined && line.text.startsWith('#')}>
            {line.text === '' ? <br /> : linked(line)}
          </div>
        ))}
      </div>
    </section>
  );
}
