import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import type { Context, Omission } from '../../../shared/schemas/context.ts';
import { plural, shorten } from '../../../shared/text/text.ts';
import { Badge, type Tone } from '../../ui/controls/badge.tsx';
import { SearchField } from '../../ui/controls/filters.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Notice } from '../../ui/layout/notice.tsx';
import { FactLink } from '../../ui/memory/links.tsx';
import { FACT_STATUSES } from '../../ui/memory/row-badges.tsx';
import { WhyRanked } from '../../ui/memory/why-ranked.tsx';
import { type ShownTurn, VerdictButtons } from './verdict-buttons.tsx';

const REASONS: Record<Omission['reason'], { label: string; tone: Tone }> = {
  ...FACT_STATUSES,
  over_budget: { label: 'Over budget', tone: 'warning' },
  duplicate: { label: 'Duplicate', tone: 'neutral' },
  not_matched: { label: 'Not matched', tone: 'neutral' },
  claimed: { label: 'Claimed', tone: 'warning' },
  not_for_audience: { label: 'Not for this chat', tone: 'neutral' },
  other_repo: { label: 'Another repository', tone: 'neutral' },
  weak_match: { label: 'Weak match', tone: 'neutral' },
  pending: { label: 'Pending', tone: 'accent' },
  other_observer: { label: 'Other observer', tone: 'neutral' },
  ended: { label: 'Ended', tone: 'neutral' },
  not_started: { label: 'Upcoming', tone: 'accent' },
  pins_overflow: { label: 'Too many pins', tone: 'warning' },
  already_sent: { label: 'Already sent', tone: 'neutral' },
  held_by_host: { label: 'Hermes has it', tone: 'neutral' },
  acknowledgement: { label: 'Acknowledgement', tone: 'neutral' },
  other_subject: { label: 'Other subject', tone: 'neutral' },
};
const FACT_LENGTH = 240;

interface LeftOutProps {
  context: Context;
  turn: ShownTurn;
  /** What is asked about: a fact's id, or words. */
  value: string | undefined;
  onChange: (about: string | undefined) => void;
}

export function LeftOut({
  context: { asked_lines: present, omitted, matches },
  turn,
  value,
  onChange,
}: LeftOutProps): ReactElement {
  const about = value?.trim();
  return (
    <section className="card" aria-label="Left out">
      <div className="card-header row">
        <h2>Left out</h2>
        {omitted.length > 0 && <Badge>{omitted.length}</Badge>}
      </div>
      <div className="context-panel stack">
        <SearchField
          label="Ask about a fact"
          showLabel
          secondary
          placeholder="Its words, or its id"
          value={value}
          onChange={onChange}
        />
        {present.length > 0 && <Notice tone="success">It is in the text, on {plural(present.length, 'line')}.</Notice>}
        {omitted.length + present.length === 0 && (
          <p className="muted">
            {about || turn.query
              ? 'No fact like that was left out.'
              : 'Nothing was cut. Ask about a fact to learn why it is not in the text.'}
          </p>
        )}
      </div>
      <ul className="omissions">
        {omitted.map(({ fact_id, reason, content, message, proposal_id }) => {
          const wording = <UserText text={shorten(content, FACT_LENGTH)} />;
          const ranking = matches.find((match) => match.fact_id === fact_id);
          return (
            <li key={`${fact_id} ${proposal_id}`}>
              <span className="soft-links">
                {proposal_id === null ? (
                  <FactLink id={fact_id}>{wording}</FactLink>
                ) : (
                  <Link to="/review/{-$id}" params={{ id: proposal_id }}>
                    {wording}
                  </Link>
                )}
              </span>
              <Badge tone={REASONS[reason].tone}>{REASONS[reason].label}</Badge>
              <VerdictButtons turn={turn} fact_id={fact_id} text={content} />
              <p className="muted">
                <UserText text={message} />
              </p>
              {ranking && <WhyRanked ranking={ranking} />}
            </li>
          );
        })}
      </ul>
    </section>
  );
}
