import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import type { EvidencedFact, FindingDetail } from '../../../shared/findings/schemas.ts';
import { formatNumber, plural } from '../../../shared/text/text.ts';
import { UserText } from '../../ui/controls/user-text.tsx';
import { FlagsAndEvidence } from '../../ui/findings/evidenced-fact.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { AtIssue } from '../../ui/memory/at-issue.tsx';
import { FactLink } from '../../ui/memory/links.tsx';
import type { Range } from '../../ui/memory/marked-ranges.ts';
import { diffRows } from '../../ui/memory/text-diff.ts';
import { periodLabel } from '../../ui/validity/dates.ts';
import { PinnedBadge, StandingBadges } from '../../ui/validity/period-badges.tsx';

/** The words of a text that another, much like it, lacks. */
function differing(text: string, other: string): Range[] {
  let end = 0;
  return (diffRows([text], [other])[0]?.spans ?? []).flatMap((span) => {
    end += span.text.length;
    return span.changed ? { start: end - span.text.length, end } : [];
  });
}

function titlesOf({ kind, facts, safe }: FindingDetail): string[] {
  if (kind === 'conflict' || (kind === 'duplicate' && !safe)) return ['Older', 'Newer'];
  if (kind === 'duplicate') return facts.map((_, index) => (index === 0 ? 'Stays' : 'Copy'));
  return kind === 'card' ? ['Fact', 'Present fact'] : facts.map(() => 'Fact');
}

export function SideBySide({ finding }: { finding: FindingDetail }): ReactElement {
  const { kind, facts, fact_ids, line, subject_peer_id, observer_peer_id } = finding;
  const titles = titlesOf(finding);
  const texts = [...(line === null ? [] : [line]), ...facts.map(({ content }) => content)];
  const marksIn = (text: string): Range[] =>
    texts.length === 2 && kind !== 'unused' ? differing(text, texts.find((other) => other !== text) ?? text) : [];
  return (
    <>
      <div className="side-by-side">
        {line !== null && (
          <Panel title="On the card" aside={<span className="panel-note">In every prompt</span>}>
            <p className="panel-row fact-wording">
              <UserText text={line} />
            </p>
          </Panel>
        )}
        {facts.map((fact, index) => (
          <FactSide key={fact.id} title={titles[index] ?? ''} fact={fact} marks={marksIn(fact.content)} />
        ))}
      </div>
      {kind === 'unused' ? (
        <Link
          to="/facts/{-$id}"
          params={{ id: undefined }}
          search={{ peer: subject_peer_id, observer: observer_peer_id, used: 'false' }}
        >
          See them all in Facts
        </Link>
      ) : (
        fact_ids.length > facts.length && (
          <p className="muted">And {formatNumber(fact_ids.length - facts.length)} more.</p>
        )
      )}
    </>
  );
}

function FactSide({ title, fact, marks }: { title: string; fact: EvidencedFact; marks: Range[] }): ReactElement {
  const { id, content, source, use_count, pinned, flags } = fact;
  const flagged = flags.flatMap((flag) => flag.marks ?? []).filter(({ message_id }) => message_id === null);
  return (
    <Panel
      title={title}
      aside={
        <>
          <span className="muted">{periodLabel(fact)}</span>
          <StandingBadges fact={fact} />
          {pinned && <PinnedBadge />}
        </>
      }
      actions={<FactLink id={id}>Open</FactLink>}
    >
      <div className="panel-row stack">
        <p className="fact-wording user-text" dir="auto">
          <AtIssue text={content} part={{ start: 0, end: content.length }} marks={[...marks, ...flagged]} />
        </p>
        <FlagsAndEvidence fact={fact} />
        <p className="panel-note">
          <UserText text={`From ${source} · ${use_count > 0 ? `used ${plural(use_count, 'time')}` : 'never used'}`} />
        </p>
      </div>
    </Panel>
  );
}
