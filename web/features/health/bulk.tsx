import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import { FINDING_KINDS, FINDING_NAMES, type FindingKind } from '../../../shared/findings/kinds.ts';
import { type Health, MOST_MENDED } from '../../../shared/findings/schemas.ts';
import { formatNumber, plural } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { routeQuery } from '../../api/queries.ts';
import { useCanWrite } from '../../api/status.ts';
import { useCommands } from '../../ui/commands.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Failure } from '../../ui/layout/notice.tsx';
import { ScrollRegion } from '../../ui/layout/scroll-region.tsx';
import { DetailHeader, ListRowText } from '../../ui/layout/split-view.tsx';
import { Awaited } from '../../ui/layout/states.tsx';
import { useEdit } from '../../ui/memory/use-edit.ts';
import type { Moves } from './moves.ts';

// All the safe findings of one kind are one row of the day's list.

export interface Bulk {
  id: string;
  kind: FindingKind;
  count: number;
}

const SAMPLE = 200;

const WORDS: Partial<Record<FindingKind, { nouns: [string, string]; fix: string }>> = {
  duplicate: {
    nouns: ['fact with exact duplicates', 'facts with exact duplicates'],
    fix: 'Each is stored more than once, in the same words and for the same readers. One copy stays, with the evidence of all.',
  },
  dated: {
    nouns: ['date to write out', 'dates to write out'],
    fix: 'Each has words such as “tomorrow”, and its message shows when they were said. The date is written in their place, and an event ends on its day.',
  },
};

const titleOf = (kind: FindingKind, count: number): string =>
  plural(count, ...(WORDS[kind]?.nouns ?? FINDING_NAMES[kind]));

export function bulksIn({ safe }: Health): Bulk[] {
  return FINDING_KINDS.flatMap((kind) => (safe[kind] > 0 ? { id: `safe-${kind}`, kind, count: safe[kind] } : []));
}

export function BulkRow({ bulk: { id, kind, count } }: { bulk: Bulk }): ReactElement {
  return (
    <Link className="list-row" to="/health/{-$id}" params={{ id }} activeOptions={{ includeSearch: false }}>
      <ListRowText title={titleOf(kind, count)} aside={null}>
        <Badge tone="success">Safe to mend at once</Badge>
      </ListRowText>
    </Link>
  );
}

export function BulkView({ kind, isMoving, onDecided, onUndone, onBack }: Moves & { kind: FindingKind }): ReactElement {
  const query = useQuery(routeQuery('listFindings', { query: { kind, safe: 'true', limit: SAMPLE } }));
  const total = query.data?.total ?? 0;
  const count = Math.min(total, MOST_MENDED);
  const mending = useEdit(
    async () => {
      const reply = await call('mendFindings', { body: { kind, count } });
      await onDecided();
      return reply;
    },
    (_, { mended }) => `Mended ${titleOf(kind, mended)}`,
    onUndone,
  );
  const mend = count > 0 && !mending.isPending && !isMoving && (() => mending.mutate(undefined));
  useCommands({ accept: mend, apply: mend });
  const canWrite = useCanWrite();
  const howMany = `${count < total ? 'the first' : 'all'} ${formatNumber(count)}`;

  return (
    <Awaited label="the findings" query={query}>
      {({ items }) => (
        <section className="detail-pane" aria-label="Finding">
          <DetailHeader title={titleOf(kind, total)} onBack={onBack}>
            <p className="fact-wording">
              {WORDS[kind]?.fix} To leave one out, open and dismiss it. One undo takes all of it back.
            </p>
          </DetailHeader>
          <ScrollRegion className="detail-body stack" label="The findings">
            <ul className="card soft-links">
              {items.map(({ id, excerpt, fact_ids, fix, suggestion }) => (
                <li key={id} className="panel-row bulk-row">
                  <Link to="/health/{-$id}" params={{ id }} search={{ list: 'all', kind }}>
                    <UserText text={excerpt} />
                  </Link>
                  <span className="muted">
                    <UserText text={suggestion ? `${fix}: ${suggestion}` : plural(fact_ids.length, 'copy', 'copies')} />
                  </span>
                </li>
              ))}
            </ul>
            {total > items.length && (
              <Link to="/health/{-$id}" params={{ id: undefined }} search={{ list: 'all', kind }}>
                And {formatNumber(total - items.length)} more
              </Link>
            )}
          </ScrollRegion>
          {canWrite && (
            <div className="detail-actions health-actions row">
              {mending.error && <Failure error={mending.error} />}
              <Button className="push" variant="primary" hint="accept" disabled={!mend} onClick={mend || undefined}>
                {mending.isPending ? 'Mending…' : `Mend ${total === 1 ? 'it' : howMany}`}
              </Button>
            </div>
          )}
        </section>
      )}
    </Awaited>
  );
}
