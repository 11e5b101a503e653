import type { ReactElement, ReactNode } from 'react';
import { isNewFact } from '../../../../shared/changes/changes.ts';
import { factsOf } from '../../../../shared/changes/table.ts';
import { LIMITS } from '../../../../shared/limits.ts';
import type { ChangeEdit, MergePreview, ReviewedChange } from '../../../../shared/schemas/proposals.ts';
import { plural, shorten } from '../../../../shared/text/text.ts';
import { Badge } from '../../../ui/controls/badge.tsx';
import { Button } from '../../../ui/controls/button.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { NamedRow } from '../../../ui/layout/named-row.tsx';
import { EvidenceView } from '../../../ui/memory/evidence.tsx';
import { FactLink } from '../../../ui/memory/links.tsx';
import { replaceableIds, replacementToggle } from './replacement.ts';

const BASES = {
  turn: 'From the turn in progress, so no stored message is cited yet.',
  mirror: "From Hermes' own memory files.",
  episode: "A subagent's result.",
};

interface ChangeReportProps {
  change: ReviewedChange;
  /** Undefined when the change cannot be edited. */
  onEdit: ((edit: ChangeEdit) => void) | undefined;
}

/** What helps to judge a change: its reason, its evidence, other wordings and the facts near it. */
export function ChangeReport({ change, onEdit }: ChangeReportProps): ReactElement {
  const { proposed, reason, evidence, moves } = change;
  const content = 'content' in change ? change.content : undefined;
  const original = proposed && 'content' in proposed && proposed.content !== content ? proposed.content : undefined;
  const alternatives = change.alternatives.filter((wording) => wording !== content && wording !== original);
  const replaced = factsOf(change).outgoing;
  const similar = change.similar.filter((fact) => fact.id !== replaced?.id);
  const replaceable = replaceableIds(change);
  const keyed = replacementToggle(change);

  const offer = (label: string, edit: ChangeEdit): ReactNode =>
    onEdit && (
      <Button
        small
        hint={keyed && edit.replaces === keyed.replaces ? 'replaceSimilar' : undefined}
        onClick={() => onEdit(edit)}
      >
        {label}
      </Button>
    );

  return (
    <dl className="named-rows">
      {reason && (
        <NamedRow name="Reason">
          <UserText text={reason} />
        </NamedRow>
      )}
      {original !== undefined && (
        <NamedRow name="Proposed as">
          <Option text={original}>{offer('Restore', { content: original })}</Option>
        </NamedRow>
      )}
      {alternatives.length > 0 && (
        <NamedRow name="Also worded">
          {alternatives.map((wording) => (
            <Option key={wording} text={wording}>
              {offer('Use this wording', { content: wording })}
            </Option>
          ))}
        </NamedRow>
      )}
      {evidence.length > 0 && (
        <NamedRow name="Evidence">
          <EvidenceView evidence={evidence} quote={isNewFact(change) ? change.quote : undefined} />
        </NamedRow>
      )}
      {evidence.length === 0 && 'basis' in change && change.basis && (
        <NamedRow name="Basis">{BASES[change.basis]}</NamedRow>
      )}
      {replaced && onEdit && (
        <NamedRow name="Replaces">
          <Option text={replaced.content} factId={replaced.id}>
            {offer('Keep both', { replaces: null })}
          </Option>
        </NamedRow>
      )}
      {similar.length > 0 && (
        <NamedRow name="Similar">
          {similar.map((fact) => (
            <Option key={fact.id} text={fact.content} factId={fact.id}>
              {fact.status !== 'active' && <Badge>{fact.status}</Badge>}
              {replaceable.includes(fact.id) && offer('Replace it', { replaces: fact.id })}
            </Option>
          ))}
        </NamedRow>
      )}
      {moves && (
        <NamedRow name="Moves">
          <UserText text={describeMoves(moves)} />
        </NamedRow>
      )}
    </dl>
  );
}

function describeMoves({ aliases, messages, sessions, facts, card_lines }: MergePreview): string {
  const names = aliases.length > 0 ? ` (${aliases.join(', ')})` : '';
  return [
    plural(aliases.length, 'alias', 'aliases') + names,
    `${plural(messages, 'message')} in ${plural(sessions, 'session')}`,
    plural(facts, 'fact'),
    plural(card_lines, 'card line'),
  ].join(', ');
}

function Option({ text, factId, children }: { text: string; factId?: string; children: ReactNode }): ReactElement {
  const wording = <UserText text={factId === undefined ? text : shorten(text, LIMITS.lineCharacters)} />;
  return (
    <div className="row-option soft-links">
      {factId === undefined ? wording : <FactLink id={factId}>{wording}</FactLink>}
      {children}
    </div>
  );
}
