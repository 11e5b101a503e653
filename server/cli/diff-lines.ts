import { diffArrays } from 'diff';
import type { Change } from '../../shared/changes/changes.ts';
import { describeChecks } from '../../shared/changes/checks-run.ts';
import { describeChange } from '../../shared/changes/describe.ts';
import type { DecidedChange, DiffItem } from '../../shared/schemas/history.ts';
import type { Flag, Proposal, ReviewedChange } from '../../shared/schemas/proposals.ts';
import type { Names } from '../../shared/schemas/rows.ts';
import { shorten } from '../../shared/text/text.ts';
import { paint, plain } from './output.ts';

// Changes and history as a terminal shows them.

export function diffLines(
  before: readonly string[],
  after: readonly string[],
  unchanged: 'show' | 'hide' = 'show',
): string[] {
  return diffArrays([...before], [...after]).flatMap(({ value, added, removed }) => {
    if (added) return value.map((line) => paint('green', `  + ${plain(line)}`));
    if (removed) return value.map((line) => paint('red', `  - ${plain(line)}`));
    return unchanged === 'show' ? value.map((line) => `    ${plain(line)}`) : [];
  });
}

export function itemLines({ label, before, after, fact_id }: DiffItem): string[] {
  // The dashboard links to the fact, whose text a row of dates or shares does not have.
  return [
    paint('bold', plain(fact_id && label.includes(' of a fact') ? `${label}: ${fact_id}` : label)),
    ...diffLines(before, after),
  ];
}

function itemOf(change: Change, names: Names): DiffItem {
  const { title, about, before, after } = describeChange(change, names);
  return { label: `${title}${'kind' in change ? ` (${change.kind})` : ''}${about && `: ${about}`}`, before, after };
}

export function changeLines(change: Change & { flags?: Flag[]; new_readers?: string[] }, names: Names): string[] {
  return [
    '',
    ...itemLines(itemOf(change, names)),
    ...(change.new_readers?.length
      ? [paint('yellow', plain(`  Newly readable by: ${change.new_readers.join(', ')}`))]
      : []),
    ...(change.flags ?? []).map(({ message }) => paint('yellow', `  ! ${plain(message)}`)),
  ];
}

/** What the person did not take as its author wrote it. */
export function overruledLines({ change, proposed, decision }: DecidedChange, names: Names): string[] {
  if (decision === 'accept' && !proposed) return [];
  const item = itemOf(proposed ?? change, names);
  return ['', ...itemLines({ ...item, label: `${decision === 'accept' ? 'As proposed' : 'Skipped'}: ${item.label}` })];
}

function reviewedLines(change: ReviewedChange, { names, status, checking }: Proposal): string[] {
  const checks = status === 'pending' && describeChecks(change, checking);
  const item = itemOf(change, names);
  const remark = (text: string): string => paint('dim', `    ${plain(text)}`);
  const warning = (text: string): string => paint('yellow', `  ! ${plain(text)}`);
  return [
    '',
    ...itemLines({ ...item, label: `${change.id}  ${item.label}${change.decision === 'reject' ? ' (skipped)' : ''}` }),
    ...change.alternatives.map((wording) => remark(`Or: ${wording}`)),
    ...change.evidence.map(({ message_id, message }) =>
      remark(
        message
          ? `${message.speaker}, ${message.created_at}: ${shorten(message.content, 300)}`
          : `Message ${message_id} is missing.`,
      ),
    ),
    ...(change.conflict ? [warning(`Stale: ${change.conflict.message}`)] : []),
    ...change.flags.flatMap(({ message, check, suggestion, suggested_until }) => [
      warning(check === 'second_look' ? `Second look, in a model's words: ${message}` : message),
      ...(suggestion === undefined
        ? []
        : [`    Suggested: ${plain(suggestion)}${suggested_until ? ` (until ${suggested_until})` : ''}`]),
    ]),
    ...change.flagged_facts.map(({ created_at, content }) => remark(`Older fact, ${created_at}: ${content}`)),
    ...(checks ? [remark(checks)] : []),
  ];
}

export function proposalLines(proposal: Proposal): string[] {
  const { id, title, status, stale, author_name, via, created_at, reason, decision_reason, changes, context, names } =
    proposal;
  const effects = (context ?? []).filter(({ before, after }) => before !== after);
  return [
    paint('bold', plain(`${id}  ${title}`)),
    plain(`${status}${stale ? ', stale' : ''}; from ${author_name} via ${via}, ${created_at} UTC`),
    ...[reason, decision_reason].flatMap((text) => (text ? [plain(`"${text}"`)] : [])),
    ...changes.flatMap((change) => reviewedLines(change, proposal)),
    ...effects.flatMap(({ subject_peer_id, before, after }) => [
      '',
      paint('bold', plain(`Effect on the prompt about ${names[subject_peer_id] ?? subject_peer_id}`)),
      ...diffLines(before.split('\n'), after.split('\n'), 'hide'),
    ]),
  ];
}
