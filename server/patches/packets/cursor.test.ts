import { expect, test } from 'vitest';
import type { PatchType } from '../../../shared/patch-types.ts';
import type { PacketQuery } from '../../../shared/schemas/packets.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { conversationSchema } from '../../agent/caller.ts';
import { callTool } from '../../agent/tools/call.ts';
import { Desk, failureOf } from '../../testing/desk.ts';
import { unrelatedText } from '../../testing/findings.ts';
import { buildPacket } from './build.ts';
import { charsOf } from './fit.ts';
import type { Packet } from './frame.ts';

const PAIR = { peer: 'ada', observer: 'sage' };

function filled(active: number, candidates = 0): Desk {
  const desk = new Desk();
  for (let number = 0; number < active + candidates; number += 1)
    desk.fact(`f${number}`, unrelatedText(number), {
      status: number < active ? 'active' : 'candidate',
      confidence: (number % 7) / 10,
      source: 'honcho-api-conclusion',
    });
  return desk;
}

function idsIn(packet: Packet, lists = ['active_facts', 'candidate_facts']): string[] {
  const body = (packet.candidate_review_packet ?? packet) as Record<string, Fact[]>;
  return lists.flatMap((list) => body[list] ?? []).map(({ id }) => id);
}

function toTheEnd(desk: Desk, type: PatchType, query: PacketQuery): Packet[] {
  const packets = [buildPacket(desk.store, type, { ...PAIR, ...query })];
  for (let cursor = packets[0]?.next; typeof cursor === 'string'; cursor = packets.at(-1)?.next)
    packets.push(buildPacket(desk.store, type, { ...PAIR, ...query, cursor }));
  return packets;
}

test.each([
  ['consolidation', 130, undefined],
  ['card-review', 130, undefined],
  ['candidate-review', 40, ['candidate_facts']],
  ['honcho-migration-review', 40, ['candidate_facts']],
] as const)('shortened %s packets give each fact once', (type, count, lists) => {
  const packets = toTheEnd(filled(90, 40), type, { max_chars: 16_000 });
  const ids = packets.flatMap((packet) => idsIn(packet, lists && [...lists]));
  expect([ids.length, new Set(ids).size]).toEqual([count, count]);
  expect(packets.length).toBeGreaterThan(1);
  expect(Math.max(...packets.map(charsOf))).toBeLessThanOrEqual(16_000);
});

test('retiring the facts of one packet makes the next skip none', () => {
  const desk = filled(20);
  const first = buildPacket(desk.store, 'consolidation', { ...PAIR, max_active: 10 });
  for (const id of idsIn(first)) desk.other.prepare(`UPDATE facts SET status = 'superseded' WHERE id = ?`).run(id);
  expect(idsIn(buildPacket(desk.store, 'consolidation', { ...PAIR, cursor: String(first.next) }))).toHaveLength(10);
});

test.each(['nonsense', 'a.b', 'resume'])('the cursor "%s" of a card review is refused with the next step', (cursor) => {
  expect(failureOf(() => buildPacket(filled(1).store, 'card-review', { ...PAIR, cursor })).message).toMatch(
    /"next"|Only a consolidation/,
  );
});

test('resuming gives the facts with findings first, then every other once, and then starts again', () => {
  const desk = filled(90);
  desk.fact('ghent', 'Ada lives in Ghent');
  desk.fact('porto', 'Ada lives in Porto');
  desk.fact('copy', unrelatedText(70));
  desk.fact('secret', `Ada deploys with ghp_${'aB3dE5gH7j'.repeat(4).slice(0, 36)}`);
  const query = { cursor: 'resume', max_chars: 12_000 };
  const packets = toTheEnd(desk, 'consolidation', query);
  expect(idsIn(packets[0] as Packet).slice(0, 4)).toEqual(['ghent', 'porto', 'f70', 'copy']);
  expect(packets[0]?.findings).toEqual([
    { kind: 'conflict', fact_ids: ['ghent', 'porto'] },
    { kind: 'duplicate', fact_ids: ['f70', 'copy'] },
  ]);
  const ids = packets.flatMap((packet) => idsIn(packet));
  expect([ids.length, new Set(ids).size, packets.at(-1)?.facts_left]).toEqual([93, 93, 0]);
  expect(Math.max(...packets.map(charsOf))).toBeLessThanOrEqual(12_000);
  expect(idsIn(buildPacket(desk.store, 'consolidation', { ...PAIR, ...query }))).toEqual(idsIn(packets[0] as Packet));
});

test("an agent's answer to a finding waits in Review, and is not asked for again", async () => {
  const desk = filled(3);
  desk.fact('ghent', 'Ada lives in Ghent');
  desk.fact('porto', 'Ada lives in Porto');
  const night = conversationSchema.parse({ session_id: 'night', platform: 'cli', agent: 'sage', user_peer: 'ada' });
  const build = () => callTool(desk.store, night, 'memory_build_consolidation_packet', { cursor: 'resume' });
  const { packet } = await build();
  expect(packet).toMatchObject({ findings: [{ kind: 'conflict' }], next: null });
  const patch = { subject_peer_id: 'ada', observer_peer_id: 'sage', supersede_fact_ids: ['ghent'] };
  expect(
    await callTool(desk.store, night, 'memory_apply_consolidation_patch', { packet, patch, apply: true }),
  ).toMatchObject({
    status: 'pending_review',
  });
  expect((await build()).packet).toMatchObject({ findings: [] });
});
