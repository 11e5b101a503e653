import { useQuery } from '@tanstack/react-query';
import { getRouteApi } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import type { ListedFact, PeerDetail } from '../../../shared/schemas/browse.ts';
import { plural, shorten } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { usePages } from '../../api/pages.ts';
import { routeQuery } from '../../api/queries.ts';
import { UserText } from '../../ui/controls/user-text.tsx';
import { ListCount } from '../../ui/layout/paged-list.tsx';
import { Awaited } from '../../ui/layout/states.tsx';
import { VirtualList } from '../../ui/layout/virtual-list.tsx';
import { FactLink } from '../../ui/memory/links.tsx';
import { DamagedBadge } from '../../ui/memory/row-badges.tsx';
import { SharedBadge } from '../../ui/memory/shares.tsx';
import { dateLabel, periodLabel, today, useZone } from '../../ui/validity/dates.ts';
import { DayFilter } from '../../ui/validity/day-filter.tsx';
import { markOf, PinnedBadge, StandingBadges } from '../../ui/validity/period-badges.tsx';
import { type TimeAxis, timeAxis } from './time-axis.ts';
import './peer-timeline.css';

const route = getRouteApi('/peers/{-$id}');
const PAGE_SIZE = 100;
const ROW_HEIGHT = 57;
const FACT_CHARACTERS = 300;

const percent = (share: number): string => `${100 * share}%`;

/** What held when, the latest start first. */
export function PeerTimeline({ peer }: { peer: PeerDetail }): ReactElement {
  const { as_of } = route.useSearch();
  const navigate = route.useNavigate();
  const ever = { peer: peer.id, include_ended: 'true', sort: 'start' } as const;
  const facts = usePages(['timeline', peer.id, as_of], (cursor) =>
    call('listFacts', { query: { ...ever, as_of, cursor, limit: PAGE_SIZE } }),
  );
  // Read by itself, so that the axis stays as it is while earlier pages load.
  const earliest = useQuery(routeQuery('listFacts', { query: { ...ever, order: 'asc', limit: 1 } })).data;
  const now = today(useZone());
  if (earliest?.total === 0) return <p className="panel-row muted">No active fact is about this peer.</p>;

  const days = (facts.data ?? []).slice(0, PAGE_SIZE).flatMap(({ first_day, last_day }) => [first_day, last_day]);
  const axis = timeAxis([earliest?.items[0]?.first_day, ...days], now);
  const marked = axis.placeOf(as_of ?? now);
  return (
    <div className="timeline">
      <div className="timeline-head">
        <div className="row">
          <DayFilter
            label="As of"
            value={as_of}
            onChange={(day) => void navigate({ search: (old) => ({ ...old, as_of: day }), replace: true })}
          />
          <ListCount>
            {facts.total !== undefined && `${plural(facts.total, 'fact')} ${as_of ? 'held then' : 'over time'}`}
          </ListCount>
        </div>
        <div className="timeline-axis" aria-hidden>
          <span>{dateLabel(axis.first)}</span>
          <span style={{ right: percent(1 - axis.placeOf(now)) }}>Today</span>
        </div>
      </div>
      <Awaited label="the facts" query={facts}>
        {(items) => (
          <VirtualList key={as_of} label="Timeline" items={items} rowHeight={ROW_HEIGHT} onEnd={facts.loadMore}>
            {(fact) => <TimelineRow fact={fact} axis={axis} marked={marked} />}
          </VirtualList>
        )}
      </Awaited>
    </div>
  );
}

function TimelineRow({ fact, axis, marked }: { fact: ListedFact; axis: TimeAxis; marked: number }): ReactElement {
  const { start, end } = axis.spanOf(fact);
  return (
    <div className="timeline-row soft-links" data-mark={markOf(fact)}>
      <div>
        <FactLink id={fact.id}>
          <UserText text={shorten(fact.content, FACT_CHARACTERS).replace(/\s+/g, ' ')} />
        </FactLink>
        <div className="panel-note row">
          <UserText text={[periodLabel(fact), fact.observer_name].filter(Boolean).join(' · ')} />
          <StandingBadges fact={fact} />
          {fact.pinned && <PinnedBadge />}
          <SharedBadge shares={fact.shares} />
          {fact.damaged && <DamagedBadge />}
        </div>
      </div>
      <div className="timeline-track" aria-hidden>
        <span
          className="timeline-bar"
          data-open={fact.last_day === null}
          style={{ left: `min(${percent(start)}, 100% - 8px)`, width: percent(end - start) }}
        />
        <span className="timeline-day" style={{ left: percent(marked) }} />
      </div>
    </div>
  );
}
