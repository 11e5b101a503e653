import type { Change } from '../../../shared/changes/changes.ts';
import { type FindingKind } from '../../../shared/findings/kinds.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { redactEvenDisguised, secretIn, undisguised } from '../../../shared/text/secrets.ts';
import { plural, statementForm } from '../../../shared/text/text.ts';
import type { Store } from '../../store/store.ts';
import { cardLines } from '../../store/tables/cards.ts';
import { asItStands, periodOf } from '../../store/tables/validity.ts';
import { cardReplacement } from '../ops/cards.ts';
import { factMerge } from '../ops/duplicates.ts';
import { rewording, statusChange } from '../ops/facts.ts';
import { areCopies, countFromOtherDays } from './comparable.ts';
import { diagnoseDated, ending } from './dated.ts';
import { type Diagnosis, type Fault, fix, inOwnWords, shown } from './fault.ts';
import { doubtsAmong, unseenFlags } from './unreviewed.ts';

/** Gives `null` if nothing of that kind is wrong. `fact` is the fault's first. */
type Diagnose = (store: Store, fact: Fact, fault: Fault) => Diagnosis | null;

export const UNUSED_AFTER_DAYS = 90;

/** The card with another text for its line, or without the line. */
function withLine(store: Store, fault: Fault, text?: string): Change {
  const lines = cardLines(store, fault);
  const items = lines.flatMap((line) =>
    line === fault.line ? (text === undefined || lines.includes(text) ? [] : text) : line,
  );
  return cardReplacement(fault, lines, items);
}

function secret(store: Store, fault: Fault): Diagnosis | null {
  const text = fault.line ?? fault.facts[0]?.content ?? '';
  const found = secretIn(undisguised(text));
  if (!found) return null;
  // A change would copy it into history. Only forgetting erases it, and that is no change, since it has no undo.
  if (fault.line === undefined)
    return { message: `It holds what looks like ${found}. Forget the fact, and change the credential.`, fixes: [] };
  return {
    message: `A line of the card holds what looks like ${found}. History will keep the line, so change the credential too.`,
    fixes: [fix('remove_line', 'Remove the line', withLine(store, fault))],
    editing: { wording: redactEvenDisguised(text), changes: (content) => [withLine(store, fault, content)] },
  };
}

const conflict: Diagnose = (store, older, { facts: [, newer] }) => {
  if (!newer) return null;
  const isTie = periodOf(store, older.id).valid_from === periodOf(store, newer.id).valid_from;
  const doubt = isTie ? ', but only by their order: they were stored together.' : '';
  return {
    message: `${shown(older.content)} seems to be replaced by the newer ${shown(newer.content)}${doubt}`,
    fixes: [
      fix('end_older', 'End the older', { ...statusChange(older, 'superseded'), successor_id: newer.id }),
      fix('retract_newer', 'Retract the newer', statusChange(newer, 'retracted')),
    ],
    editing: inOwnWords(older),
  };
};

const card: Diagnose = (store, fact, fault) => {
  const { line = '', facts } = fault;
  const { status } = asItStands(store, fact);
  const holding = status === 'active' ? fact : facts[1];
  const why = {
    active: `the fact ${shown(fact.content)} seems to contradict it`,
    retracted: 'the fact that said so was retracted',
  }[status as string];
  return {
    message: `The card says ${shown(line)}, but ${why ?? 'the fact that said so has ended'}.`,
    fixes: [
      ...(holding
        ? [fix('replace_line', 'Put the present fact in its place', withLine(store, fault, holding.content))]
        : []),
      fix('remove_line', 'Remove the line', withLine(store, fault)),
      ...(status === 'active' ? [fix('end', 'Keep the line, and end the fact', ...ending(store, fact))] : []),
    ],
    editing: { wording: line, changes: (content) => [withLine(store, fault, content)] },
  };
};

const unsupported: Diagnose = (store, fact) => {
  const doubts = doubtsAmong(unseenFlags(store, fact));
  if (doubts.length === 0) return null;
  const suggestion = doubts.find((flag) => flag.suggestion)?.suggestion;
  return {
    message: `It was stored without review. ${doubts[0]?.message}`,
    fixes: [
      ...(suggestion ? [fix('reword', 'Use the suggested wording', rewording(fact, suggestion))] : []),
      fix('retract', 'Retract it', statusChange(fact, 'retracted')),
    ],
    editing: inOwnWords(fact, suggestion),
  };
};

const duplicate: Diagnose = (store, first, { facts }) => {
  const [, second, ...more] = facts;
  if (!second) return null;
  if (areCopies(store, first, second)) {
    const label = `Keep one, with the evidence of ${more.length > 0 ? 'all' : 'both'}`;
    return {
      message: `${plural(facts.length, 'fact')} say ${shown(first.content)}`,
      isSafe: true,
      fixes: [fix('merge', label, factMerge(first, facts.slice(1)))],
      editing: { wording: first.content, changes: (content) => [factMerge(first, facts.slice(1), content)] },
    };
  }
  const fixes = [
    fix('keep_older', 'Keep the older, with the evidence of both', factMerge(first, [second])),
    fix('keep_newer', 'Keep the newer, with the evidence of both', factMerge(second, [first])),
  ];
  const isRecounted = countFromOtherDays(store, first, second);
  const saysMore = isRecounted || statementForm(second.content).length > statementForm(first.content).length;
  const doubt = isRecounted ? ' But they were said on different days, and may be about different ones.' : '';
  return {
    message: `${shown(first.content)} and ${shown(second.content)} seem to say the same.${doubt}`,
    fixes: saysMore ? fixes.toReversed() : fixes,
    editing: {
      wording: (saysMore ? second : first).content,
      changes: (content) => [saysMore ? factMerge(second, [first], content) : factMerge(first, [second], content)],
    },
  };
};

const candidates: Diagnose = (_store, fact) => ({
  message: 'It is a candidate, so it stays out of the prompt, and nobody has been asked about it.',
  fixes: [
    fix('promote', 'Promote it', statusChange(fact, 'active')),
    fix('retract', 'Retract it', statusChange(fact, 'retracted')),
  ],
  editing: { wording: fact.content, changes: (content) => [{ ...statusChange(fact, 'active'), content }] },
});

const unused: Diagnose = () => ({
  message: `These facts are over ${UNUSED_AFTER_DAYS} days old, and no agent has been told them or found them. That is no fault.`,
  fixes: [],
});

const KINDS: Record<Exclude<FindingKind, 'secret'>, Diagnose> = {
  conflict,
  card,
  unsupported,
  dated: diagnoseDated,
  duplicate,
  candidates,
  unused,
};

export function diagnose(store: Store, fault: Fault): Diagnosis | null {
  const [fact] = fault.facts;
  const found = fault.kind === 'secret' ? secret(store, fault) : fact && KINDS[fault.kind](store, fact, fault);
  return found ? { ...found, fixes: found.fixes.filter(({ changes }) => changes.length > 0) } : null;
}
