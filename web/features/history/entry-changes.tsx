import { type ReactElement, useMemo } from 'react';
import { type Change, isNewFact } from '../../../shared/changes/changes.ts';
import { describeChange, nameIn } from '../../../shared/changes/describe.ts';
import { LIMITS } from '../../../shared/limits.ts';
import type { DecidedChange, DiffItem, HistoryEntry } from '../../../shared/schemas/history.ts';
import { plural, shorten } from '../../../shared/text/text.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { VirtualList } from '../../ui/layout/virtual-list.tsx';
import { Diff } from '../../ui/memory/diff-view.tsx';
import { FactLink, PeerLink, SessionLink } from '../../ui/memory/links.tsx';

interface Block extends DiffItem {
  id: string;
  /** Set on the first block of a section. */
  heading: string | undefined;
  /** What became of a change that was not written. */
  fate?: string;
}

function section(heading: string, blocks: Omit<Block, 'id' | 'heading'>[]): Block[] {
  return blocks.map((block, index) => ({
    ...block,
    id: `${heading} ${index}`,
    heading: index === 0 ? heading : undefined,
  }));
}

/** Another program may have stored a fact far longer than Memdesk accepts. */
function clamped(item: DiffItem): DiffItem {
  if (item.fact_id === undefined) return item;
  const clamp = (line: string): string => shorten(line, LIMITS.lineCharacters);
  return { ...item, before: item.before.map(clamp), after: item.after.map(clamp) };
}

function blocksOf({ kind, diff, diff_omitted, changes, names }: HistoryEntry): Block[] {
  const labelOf = (change: Change): string => {
    const { title, about } = describeChange(change, names);
    return about ? `${title} · ${about}` : title;
  };
  /** Everything about a change that a person can edit, as lines. */
  const wordingOf = (change: Change): string[] => {
    const { about, before, after } = describeChange(change, names);
    if (change.op === 'replace_card' || change.op === 'set_fact_validity') return after;
    const details = isNewFact(change) ? [`About ${about} · ${change.kind} · ${change.status}`] : [];
    return [...after, ...details, ...before.map((line) => `Replaces: ${line}`)];
  };

  // A share's row holds only the id of its fact.
  const sharedWording = new Map(
    changes.flatMap(({ change }) => (change.op === 'share_fact' ? [[change.fact_id, change.base.content]] : [])),
  );
  const withWording = (item: DiffItem): DiffItem => {
    const wording = sharedWording.get(item.fact_id ?? '');
    return wording ? { ...item, before: [wording, ...item.before], after: [wording, ...item.after] } : item;
  };

  const edited = changes.flatMap(({ change, proposed, decision, noop }) =>
    proposed && decision === 'accept' && !noop
      ? { label: labelOf(change), before: wordingOf(proposed), after: wordingOf(change) }
      : [],
  );
  const unwritten = (decided: DecidedChange[], fate: string): Omit<Block, 'id' | 'heading'>[] =>
    decided.map(({ change }) => ({ ...describeChange(change, names), label: labelOf(change), fate }));
  if (kind === 'rejection') return section('What was rejected', unwritten(changes, 'Rejected'));
  const skipped = changes.filter(({ decision }) => decision === 'reject');
  const needless = changes.filter(({ noop }) => noop);
  const omitted =
    diff_omitted > 0 ? [{ label: `${plural(diff_omitted, 'more row')} not shown`, before: [], after: [] }] : [];

  return [
    ...section('What was written', [...diff.map(withWording).map(clamped), ...omitted]),
    ...section('Edited in review, from the wording that was proposed', edited),
    ...section('Skipped in review', unwritten(skipped, 'Skipped')),
    ...section('Already in the store', unwritten(needless, 'Not written')),
  ];
}

/** What an entry wrote, and how that differs from what was proposed. */
export function EntryChanges({ entry }: { entry: HistoryEntry }): ReactElement {
  const blocks = useMemo(() => blocksOf(entry), [entry]);
  if (blocks.length === 0) {
    const isErased = entry.kind === 'forget' || entry.erased;
    return (
      <p className="detail-body muted">
        {isErased ? 'History keeps no copy of what was forgotten.' : 'This entry changed no rows.'}
      </p>
    );
  }
  return (
    <VirtualList className="entry-changes" label="Changes" items={blocks} rowHeight={90}>
      {({ heading, label, before, after, fate, fact_id, peer_id, session_id }) => (
        <>
          {heading && <h3>{heading}</h3>}
          <div className="card" data-skipped={fate && true}>
            <div className="card-header row">
              <h4>
                <UserText text={label} />
              </h4>
              {fate && <Badge>{fate}</Badge>}
              <span className="entry-links row push">
                {fact_id && <FactLink id={fact_id}>Fact</FactLink>}
                {session_id && <SessionLink id={session_id}>Session</SessionLink>}
                {peer_id && <PeerLink id={peer_id} name={nameIn(entry.names, peer_id)} />}
              </span>
            </div>
            <Diff before={before} after={after} />
          </div>
        </>
      )}
    </VirtualList>
  );
}
