import type { ReactElement, ReactNode } from 'react';
import { isNewFact } from '../../../../shared/changes/changes.ts';
import { datedLines } from '../../../../shared/changes/facts.ts';
import { factsOf } from '../../../../shared/changes/table.ts';
import type { MergePreview } from '../../../../shared/schemas/proposals.ts';
import { plural } from '../../../../shared/text/text.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import type { Command } from '../../../ui/keys.ts';
import { NamedRow } from '../../../ui/layout/named-row.tsx';
import { Diff } from '../../../ui/memory/diff-view.tsx';
import { EvidenceView } from '../../../ui/memory/evidence.tsx';
import { FactOption, FactOptions, type OptionProps } from './fact-options.tsx';
import { factsBeside } from './replacement.ts';
import { KeptValidity, ReplacedEnd } from './stored-dates.tsx';
import { contentOf, originalOf, type Suggestion, suggestionsOf } from './wordings.ts';

const BASES = {
  turn: 'No evidence: it was concluded in a turn that has not been stored.',
  mirror: "From Hermes' own memory files.",
  episode: "A subagent's result.",
};

interface ChangeReportProps extends OptionProps {
  waiting: boolean;
  editing: boolean;
}

/** What helps to judge a change: the facts near it, its reason, its evidence and other wordings. */
export function ChangeReport({ change, waiting, editing, onEdit }: ChangeReportProps): ReactElement {
  const { reason, evidence, flags, moves } = change;
  const [content = '', original, suggestions] = [contentOf(change), originalOf(change), suggestionsOf(change)];
  const alternatives = change.alternatives.filter((wording) => wording !== content && wording !== original);
  const replaced = factsOf(change).outgoing;
  const isDue = waiting && change.decision === 'accept';
  const { flagged, close } = factsBeside(change);

  // An open editor holds the wording, and would write over this one.
  const offer = (label: string, edit: Suggestion, hint?: Command): ReactNode =>
    onEdit && (
      <Button small hint={hint} disabled={editing} onClick={() => onEdit(edit)}>
        {label}
      </Button>
    );

  return (
    <dl className="named-rows">
      {isDue && <KeptValidity change={change} />}
      {replaced && isDue && (
        <NamedRow name="Replaces">
          <FactOption fact={replaced}>
            {onEdit && (
              <Button small hint="replaceOlder" onClick={() => onEdit({ replaces: null })}>
                Keep both
              </Button>
            )}
          </FactOption>
          <ReplacedEnd change={change} />
        </NamedRow>
      )}
      {flagged.length > 0 && (
        <NamedRow name="Older fact">
          <FactOptions facts={flagged} change={change} onEdit={onEdit} />
        </NamedRow>
      )}
      {reason && (
        <NamedRow name="Reason">
          <UserText text={reason} />
        </NamedRow>
      )}
      {evidence.length > 0 && (
        <NamedRow name="Evidence">
          <EvidenceView
            evidence={evidence}
            quote={isNewFact(change) ? change.quote : undefined}
            marks={flags.flatMap(({ marks = [] }) => marks)}
          />
        </NamedRow>
      )}
      {evidence.length === 0 && 'basis' in change && change.basis && (
        <NamedRow name="Basis">{BASES[change.basis]}</NamedRow>
      )}
      {suggestions.length > 0 && (
        <NamedRow name="Suggested">
          {suggestions.map((edit, index) => (
            <div key={edit.content} className="row-option suggestion">
              <Diff before={[content]} after={datedLines(edit.content, edit)} dated />
              {offer('Use suggestion', edit, index === 0 ? 'takeSuggestion' : undefined)}
            </div>
          ))}
        </NamedRow>
      )}
      {original !== undefined && (
        <NamedRow name="Proposed as">
          <Wording text={original}>{offer('Restore', { content: original }, 'restoreWording')}</Wording>
        </NamedRow>
      )}
      {alternatives.length > 0 && (
        <NamedRow name="Also worded">
          {alternatives.map((wording) => (
            <Wording key={wording} text={wording}>
              {offer('Use this wording', { content: wording })}
            </Wording>
          ))}
        </NamedRow>
      )}
      {close.length > 0 && (
        <NamedRow name="Similar">
          <FactOptions facts={close} change={change} onEdit={onEdit} />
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

function Wording({ text, children }: { text: string; children: ReactNode }): ReactElement {
  return (
    <div className="row-option">
      <UserText text={text} />
      {children}
    </div>
  );
}
