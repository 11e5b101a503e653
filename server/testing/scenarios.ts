import fc from 'fast-check';
import type { PatchType } from '../../shared/patch-types.ts';
import { factStatusSchema } from '../../shared/schemas/rows.ts';
import { SIDES, type Validity } from '../../shared/schemas/validity.ts';
import { type Desk, patch } from './desk.ts';

// Random stores, and a valid patch of each type for them. The vocabulary is small so that texts often collide.

const STRAYS = ['telegram-7', 'honcho-ada'];
const SUBJECTS = ['ada', 'ben', ...STRAYS];
const OBSERVERS = ['sage', 'sage', 'sage', 'honcho-ada'];

/** None, a pin, and spells that have ended, hold and are to come when the tests write. */
export const VALIDITIES: Partial<Validity>[] = [
  {},
  { pinned: true },
  { valid_from: '2025-06-01', valid_until: '2026-03-01' },
  { valid_from: '2026-03-01 12:00:00', valid_until: '2026-03-20', pinned: true },
  { valid_from: '2026-06-01' },
  { valid_until: '2027-01-01' },
];

const text = fc.oneof(
  {
    weight: 5,
    arbitrary: fc
      .tuple(
        fc.constantFrom('Likes', 'likes', 'Avoids', 'Grows'),
        fc.constantFrom('tea', 'tea.', 'C++', 'C#', '茶', 'figs'),
      )
      .map((words) => words.join(' ')),
  },
  { weight: 1, arbitrary: fc.string({ unit: 'binary', minLength: 1, maxLength: 30 }).map((noise) => `x${noise}`) },
  { weight: 1, arbitrary: fc.constant(`Long ${'story '.repeat(300)}end`) },
);
const lines = (minLength: number): fc.Arbitrary<string[]> =>
  fc.uniqueArray(text, { minLength, maxLength: 4, selector: (line) => line.toLowerCase().replace(/\s+/g, ' ').trim() });
// The last is the second in which the tests write, where an order that rests on the clock would be unstable.
const time = fc.constantFrom('2025-01-01 00:00:00', '2026-02-01 10:00:00', '2026-03-10 09:00:00');
const pair = fc.record({
  subject_peer_id: fc.oneof(fc.constant('ada'), fc.constantFrom(...SUBJECTS)),
  observer_peer_id: fc.constantFrom(...OBSERVERS),
});

export const scenario = fc.record({
  messages: fc.array(fc.tuple(fc.constantFrom(...SUBJECTS, 'sage'), text), { maxLength: 8 }),
  facts: fc.array(
    fc.tuple(
      pair,
      text,
      fc.record({
        status: fc.constantFrom(...factStatusSchema.options, 'active', 'candidate'),
        created_at: time,
        updated_at: time,
      }),
      fc.subarray([1]),
      fc.oneof(fc.constant<Partial<Validity>>({}), fc.constantFrom(...VALIDITIES)),
    ),
    { maxLength: 40, size: 'max' },
  ),
  cards: fc.array(fc.tuple(pair, lines(0)), { maxLength: 5 }),
  /** One die for each choice that the patch makes among the store's rows. */
  dice: fc.array(fc.nat(5), { minLength: 48, maxLength: 48 }),
  texts: lines(1),
  newCard: lines(1),
});
export type Scenario = typeof scenario extends fc.Arbitrary<infer T> ? T : never;

export function seed(desk: Desk, { messages, facts, cards }: Scenario): void {
  for (const id of STRAYS) desk.peer(id).alias(id.replace('-', ':'), id);
  desk.say('ada', 'Hello');
  for (const [peer, content] of messages) desk.say(peer, content);
  for (const [index, [about, content, columns, evidence_message_ids, validity]] of facts.entries()) {
    const fact_id = desk.fact(`f${index}`, content, { ...about, ...columns, evidence_message_ids });
    for (const side of SIDES)
      if (validity[side]) desk.insert('desk_fact_dates', { fact_id, side, date: validity[side] });
    if (validity.pinned) desk.insert('desk_pins', { fact_id });
  }
  for (const [about, items] of cards) desk.setCard(items, about);
}

export function patchFor(
  type: PatchType,
  { facts, messages, dice, texts, newCard }: Scenario,
): Record<string, unknown> {
  const die = (index: number): number => dice[index % dice.length] ?? 0;
  const decisions = (...statuses: string[]): object => {
    const ids = (face: number): string[] =>
      facts.flatMap(([about, , { status }], index) =>
        about.subject_peer_id === 'ada' &&
        about.observer_peer_id === 'sage' &&
        statuses.includes(status) &&
        die(index) === face
          ? [`f${index}`]
          : [],
      );
    return { promote_fact_ids: ids(0), supersede_fact_ids: ids(1), retract_fact_ids: ids(2) };
  };
  const candidates = patch('candidate-review', { ...decisions('candidate'), card_additions: texts });
  const card = patch('card-review', { card_replace: newCard });
  const last = messages.length + 1;
  const bodies: Record<PatchType, object> = {
    consolidation: {
      ...(die(40) < 3 && { card_replace: newCard }),
      ...decisions('active', 'candidate'),
      new_facts: texts.map((content, index) => ({ content, status: die(41 + index) === 0 ? 'candidate' : 'active' })),
    },
    reflection: {
      new_candidate_facts: texts.map((content, index) => ({
        subject_peer_id: 'ada',
        content,
        evidence_message_ids: [1 + (die(index) % last)],
      })),
      session_summary:
        die(40) < 4 ? { content: newCard[0], covered_from_message_id: 1, covered_to_message_id: last } : null,
    },
    'candidate-review': candidates,
    'card-review': card,
    'honcho-migration-review': { candidate_patch: candidates, card_patch: card },
    'peer-review': {
      peer_merges: [
        {
          from_peer_id: 'honcho-ada',
          to_peer_id: ['ada', 'sage', 'telegram-7', 'telegram:1'][die(0) % 4],
          keep_source_alias: die(1) > 1,
        },
        { from_peer_id: 'telegram-7', to_peer_id: die(2) > 2 ? 'ada' : 'ben' },
      ].slice(0, 1 + (die(3) % 2)),
      alias_moves:
        die(4) > 2
          ? [{ alias: 'telegram:7', to_peer_id: die(5) > 2 ? 'honcho-ada' : 'ben', verified: die(6) > 2 }]
          : [],
    },
  };
  return patch(type, bodies[type]);
}
