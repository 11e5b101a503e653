import { expect, test } from 'vitest';
import type { Message } from '../../../shared/schemas/rows.ts';
import { Desk, patch } from '../../testing/desk.ts';
import { buildPacket } from './build.ts';
import { charsOf } from './fit.ts';
import { reflectionPlan } from './reflection-plan.ts';

const max_chars = 20_000;
const PAIR = { peer: 'ada', observer: 'sage' };
const POLICY = { min_messages: 1, max_messages: 100, max_packets: 10, max_chars };

/** Answers each plan with summaries alone, and returns the messages that the plans held. */
function readEverything(desk: Desk): Message[] {
  const plan = reflectionPlan(desk.store, 'sage', POLICY);
  expect(charsOf(plan)).toBeLessThanOrEqual(max_chars);
  expect(plan.counts.packets).toBe(plan.packets.length);
  const read = plan.packets.flatMap(({ reviewed_window, message_window }) => {
    const { from, to } = reviewed_window as { from: number; to: number };
    const session_summary = { content: `To ${to}`, covered_from_message_id: from, covered_to_message_id: to };
    desk.propose(patch('reflection', { reviewed_window, session_summary }));
    return message_window as Message[];
  });
  return plan.packets.length > 0 ? [...read, ...readEverything(desk)] : [];
}

test('plans that fit offer every message once, and only one too long for any is cut', () => {
  const desk = new Desk();
  const said = Array.from({ length: 90 }, (_, n) => `${n} "é"\n`.repeat(n === 40 ? 30_000 : 60));
  for (const text of said) desk.say('ada', text);

  const read = readEverything(desk).map(({ content }) => content);
  const cut: unknown = expect.stringMatching(/^(40 "é"\n){1000}[^…]*…$/);
  expect(read).toEqual(said.map((text, n) => (n === 40 ? cut : text)));
});

test.each(['consolidation', 'candidate-review', 'card-review', 'honcho-migration-review'] as const)(
  'a %s packet fits, with its whole card and its true totals',
  (type) => {
    const desk = new Desk();
    const card = Array.from({ length: 60 }, (_, n) => `Card line number ${n}, which is of a middling length`);
    const new_facts = Array.from({ length: 200 }, (_, n) => ({
      content: `Owns thing${n}`,
      status: n % 2 ? 'active' : 'candidate',
    }));
    desk.apply(patch('consolidation', { card_replace: card, new_facts }));
    const query = { ...PAIR, source: '' };
    const whole = buildPacket(desk.store, type, query);
    const packet = buildPacket(desk.store, type, { ...query, max_chars });

    expect(charsOf(whole)).toBeGreaterThan(2 * max_chars);
    expect(charsOf(packet)).toBeLessThanOrEqual(max_chars);
    expect(charsOf(packet)).toBeGreaterThan(0.85 * max_chars);
    expect(packet.shortened).toBe(true);
    expect(packet.card_review_packet ?? packet).toMatchObject({
      current_card: card,
      totals: { active_facts: 100, candidate_facts: 100 },
    });
    expect(buildPacket(desk.store, type, { ...query, max_chars: charsOf(whole) })).toEqual(whole);
  },
);
