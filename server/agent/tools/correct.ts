import { z } from 'zod';
import type { Change, NewFactChange } from '../../../shared/changes/changes.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { describeDate } from '../../../shared/schemas/validity.ts';
import { withDates } from '../../patches/packets/dated.ts';
import { newFactChange } from '../../review/edits-in-place.ts';
import { endsBefore } from '../../review/ops/dating.ts';
import { statusChange } from '../../review/ops/facts.ts';
import { validityChange } from '../../review/ops/validity.ts';
import { earlierAsks } from '../../review/proposals/asks.ts';
import { submit } from '../../review/submit.ts';
import { invalid } from '../../review/validation.ts';
import type { Store } from '../../store/store.ts';
import { requireFact } from '../../store/tables/unknown-names.ts';
import { asItStands, hasPassed, isToCome, periodOf, validityOf } from '../../store/tables/validity.ts';
import type { Caller } from '../caller.ts';
import { pairToWrite, RECEIVED, submitConclusion, whoseWord } from './conclusion.ts';
import { type DateArguments, dateArgument, dateMeant, datesOfNewFact, isPresent } from './dates.ts';
import { namedFact } from './named-fact.ts';
import { actorOf, outcomeOf, peer, toldTo, tool } from './tool.ts';

const input = z.object({
  fact: z.string().trim().min(1, 'must not be blank').describe('Its id or exact text'),
  peer,
  content: z.string().trim().optional().describe('What is true instead'),
  valid_from: dateArgument('YYYY-MM-DD on which it, or content, starts'),
  valid_until: dateArgument('"now" if it is over, or its last day as YYYY-MM-DD'),
  retract: z.boolean().optional().describe('It was never true'),
});

function problemWith({ content, valid_from, valid_until, retract }: z.output<typeof input>): string | null {
  if (retract && (content || valid_from || valid_until))
    return 'retract is for a fact that was never true, and takes no content or date; leave out one or the other';
  if (content || valid_from || valid_until || retract) return null;
  return 'give content to replace the fact, valid_until to end it ("now" if it is over), or retract if it was never true';
}

/** "Now" is another time at each call, so an end that has come already, stored or waiting, stands for it. */
function presentEnd(store: Store, fact: Fact): string {
  const waiting = earlierAsks(store, fact, 'pending').flatMap((ask) => {
    const asked = ask.target === fact.id ? ask.changes().asked : undefined;
    return asked?.op === 'set_fact_validity' ? [asked.valid_until] : [];
  });
  return [validityOf(store, fact.id).valid_until, ...waiting].find((end) => hasPassed(store, end)) ?? store.now();
}

function redating(store: Store, caller: Caller, fact: Fact, asked: DateArguments): Change {
  const valid_until = isPresent(asked.valid_until) ? presentEnd(store, fact) : asked.valid_until || undefined;
  const valid_from = dateMeant(store, asked.valid_from);
  const start = validityOf(store, fact.id).valid_from;
  if (start && !valid_from && valid_until && endsBefore(store, valid_until, start))
    throw invalid('Nothing was saved', [
      `valid_until (${describeDate(valid_until)}) is before the fact's start (${describeDate(start)}); give a later date, or retract it if it will never have been true`,
    ]);
  return { ...validityChange(store, fact, { valid_from, valid_until }), ...whoseWord(caller, fact) };
}

/** Other words for what has not started are about the same time. */
function replacement(store: Store, old: Fact, content: string, asked: DateArguments): NewFactChange {
  const { valid_from, valid_until } = validityOf(store, old.id);
  const kept = !asked.valid_from && isToCome(store, valid_from) && { valid_from, ...(valid_until && { valid_until }) };
  const heir = { peer: old.subject_peer_id, observer: old.observer_peer_id, content, kind: old.kind };
  return newFactChange(store, { ...heir, replaces: old.id, ...kept, ...datesOfNewFact(store, asked) });
}

export const correct = tool({
  name: 'memory_correct',
  description:
    'Mend a remembered fact when the user says that it has changed (content), is over (valid_until) or was never true (retract).',
  input,
  everyday: true,
  writes: () => true,
  statements: ({ content }) => (content ? [content] : []),
  run(store, caller, args, { scope }) {
    const problem = problemWith(args);
    if (problem) throw invalid('Nothing was saved', [problem]);
    const { content, valid_until } = args;
    const old = namedFact(store, scope, pairToWrite(store, caller, args.peer), 'fact', args.fact);
    const isRedated = Boolean(args.valid_from || valid_until);
    if (content && !(isRedated && content === old.content))
      return submitConclusion(store, scope, replacement(store, old, content, args));
    const change = isRedated ? redating(store, caller, old, args) : statusChange(old, 'retracted');
    const delivery = submit(store, { type: 'conclusion', changes: [change] }, actorOf(caller), 'policy');
    if (caller.audience.kind === 'nobody') return RECEIVED;
    const { phase, last_day } = periodOf(store, old.id);
    const holdsOn = Boolean(valid_until && delivery.history_id) && phase === 'holds';
    return {
      fact: withDates(store, asItStands(store, requireFact(store, old.id))),
      ...outcomeOf(toldTo(caller, delivery)),
      ...(holdsOn && { message: `It holds through ${last_day}. If it is over already, send valid_until "now".` }),
    };
  },
});
