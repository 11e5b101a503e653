import { expect, test } from 'vitest';
import { Desk, patch } from '../testing/desk.ts';
import { buildPacket } from './packets/build.ts';

function chatOf(length: number): Desk {
  const desk = new Desk();
  desk.other.transaction(() => {
    for (let id = 1; id <= length; id += 1) desk.say('ada', `Message ${id}`);
  })();
  return desk;
}

const citing = (id: number, more = {}): object =>
  patch('reflection', {
    new_candidate_facts: [{ subject_peer_id: 'ada', content: `Said ${id}`, evidence_message_ids: [id] }],
    ...more,
  });
const covering = (from: number, to: number): object => ({
  session_summary: { content: `From ${from}`, covered_from_message_id: from, covered_to_message_id: to },
});
const nextWindow = (desk: Desk, observer = 'sage'): unknown =>
  buildPacket(desk.store, 'reflection', { session: 'chat', observer }).reviewed_window;

test("a summary's bounds are in order and skip no message", () => {
  const desk = chatOf(100);
  expect(desk.errors(patch('reflection', covering(90, 100)))).toEqual([
    expect.stringContaining('would skip messages from 1 on'),
  ]);
  expect(desk.errors(patch('reflection', covering(100, 1)))).toEqual([expect.stringContaining('must not be after')]);
});

test('applying a patch twice stores it once, and does not pass over the messages that came since', () => {
  const desk = chatOf(5);
  desk.apply(citing(2, covering(1, 5)));
  desk.say('ada', 'Later');
  const once = desk.rows();
  expect(desk.apply(citing(2, covering(1, 5)))).toBe('');
  expect(desk.propose(citing(2)).status).toBe('obsolete');
  expect(desk.rows()).toEqual(once);
  expect(nextWindow(desk)).toEqual({ from: 6, to: 6 });
});

test('a window with no summary, or with nothing worth keeping, is not offered again', () => {
  const desk = chatOf(250);
  desk.apply(citing(3));
  expect(nextWindow(desk)).toEqual({ from: 101, to: 200 });
  desk.propose(patch('reflection', {}));
  expect(nextWindow(desk)).toEqual({ from: 201, to: 250 });
});

test('a waiting or rejected window is not offered again, and an undone one is', () => {
  const desk = chatOf(250);
  const first = desk.propose(citing(3, covering(1, 100)));
  const second = desk.propose(citing(150, covering(101, 200)));
  desk.reject(second.id);
  expect(nextWindow(desk)).toEqual({ from: 201, to: 250 });
  desk.undo(desk.approve(first.id));
  expect(nextWindow(desk)).toEqual({ from: 1, to: 100 });
});

test('a window that starts late leaves the earlier messages on offer', () => {
  const desk = chatOf(20);
  desk.apply(citing(15, { reviewed_window: { from: 11, to: 20 }, ...covering(11, 20) }));
  expect(nextWindow(desk)).toEqual({ from: 1, to: 20 });
});

test('evidence is checked against the real window, however long the session', () => {
  const desk = chatOf(10_001);
  const elsewhere = desk.say('ada', 'Elsewhere', { session: 'other' });
  expect(desk.propose(citing(10_001)).queued).toBe(true);
  expect(desk.errors(citing(60, { reviewed_window: { from: 1, to: 50 } }))).toEqual([
    expect.stringContaining('outside the reviewed window, 1 to 50'),
  ]);
  expect(desk.errors(citing(elsewhere))).toEqual([expect.stringContaining('is in another session')]);
  desk.insert('summaries', {
    id: 's',
    scope: 'session',
    scope_id: 'chat',
    content: 'Earlier',
    covered_to_message_id: 40,
  });
  expect(desk.errors(citing(7))).toEqual([expect.stringContaining('reflected on through message 40')]);
});

test('each observer has a checkpoint and summaries of its own', () => {
  const desk = chatOf(5).peer('echo', 'Echo', 'ai');
  desk.apply(patch('reflection', covering(1, 5)));
  expect(nextWindow(desk)).toBeNull();
  expect(nextWindow(desk, 'echo')).toEqual({ from: 1, to: 5 });
  expect(desk.context({ session: 'chat' })).toContain('- From 1 (covered=1-5)');
  expect(desk.context({ session: 'chat' }, { subject_peer_id: 'ada', observer_peer_id: 'echo' })).not.toContain(
    'From 1',
  );
});

test('a subject must have taken part in the session', () => {
  const body = patch('reflection', {
    new_candidate_facts: [{ subject_peer_id: 'ben', content: 'Rows', evidence_message_ids: [1] }],
  });
  expect(chatOf(1).errors(body)).toEqual([expect.stringContaining('"ben" is not a subject of this session')]);
});

test('the queue tells reflections apart by who spoke and by their first accepted text', () => {
  const desk = chatOf(9);
  expect(desk.propose(patch('reflection', covering(1, 4)))).toMatchObject({
    title: expect.stringMatching(/^Summarise a session with Ada/),
    excerpt: 'From 1',
  });
  expect(desk.propose(citing(6, covering(5, 9)))).toMatchObject({
    title: 'Ada: add 1 fact, add summary',
    excerpt: 'Said 6',
  });
});
