import { expect, test, vi } from 'vitest';
import { compilePatch } from '../patches/compile.ts';
import { runPatch } from '../patches/patch-results.ts';
import { Chat } from '../testing/chat.ts';
import { Desk, patch } from '../testing/desk.ts';
import { OPERATOR, REVIEWER } from './draft.ts';
import { approve } from './proposals/decide.ts';

const FACTS = 260;

function large(desk: Desk): Record<string, unknown> {
  const evidence_message_ids = [desk.say('ada', 'I collect stamps')];
  const fact = (index: number) => ({
    content: `Owns stamp s${index} t${index}`,
    status: 'candidate',
    evidence_message_ids,
  });
  desk.fact('album', 'Owns a stamp album bound in green leather');
  return patch('consolidation', { new_facts: Array.from({ length: FACTS }, (_, index) => fact(index)) });
}

/** Counts the full-text searches, which is where the time goes, by whether other programs are locked out meanwhile. */
function countSearches({ store }: Desk): { locked: number; free: number } {
  const counts = { locked: 0, free: 0 };
  const column = store.column.bind(store);
  vi.spyOn(store, 'column').mockImplementation((sql, ...values) => {
    if (sql.includes(' MATCH ')) counts[store.isWriting ? 'locked' : 'free'] += 1;
    return column(sql, ...values);
  });
  return counts;
}

test.each<[string, (desk: Desk, body: Record<string, unknown>) => unknown]>([
  [
    '--apply',
    ({ store }, body) =>
      runPatch(
        store,
        'consolidation',
        body,
        () => compilePatch(store, body),
        'apply',
        () => OPERATOR,
      ),
  ],
  [
    'a tool',
    (desk, body) => {
      desk.insert('desk_peer_marks', { peer_id: 'ada', owner: 1 });
      return new Chat(desk).tool('memory_apply_consolidation_patch', { packet: {}, patch: body, apply: true });
    },
  ],
  [
    'an approval',
    (desk, body) => {
      const seen = desk.propose(body);
      desk.fact('since', 'Plays chess', { subject_peer_id: 'ben' });
      approve(desk.store, seen.id, seen, REVIEWER);
    },
  ],
])('a large patch that is applied by %s is checked before the write lock is taken', async (_way, apply) => {
  const desk = new Desk();
  const body = large(desk);
  const searches = countSearches(desk);
  await apply(desk, body);
  expect(desk.facts().length + desk.facts('candidate').length).toBe(FACTS + 1);
  expect(searches.free).toBeGreaterThan(FACTS);
  expect(searches.locked).toBe(0);
});

test('a decided proposal is shown without comparing it with memory again', () => {
  const desk = new Desk();
  desk.approve(desk.propose(large(desk)).id);
  const searches = countSearches(desk);
  expect(desk.view('p1').write_count).toBe(FACTS);
  expect(searches).toEqual({ locked: 0, free: 0 });
});
