import { expect, test } from 'vitest';
import { Chat } from '../../testing/chat.ts';
import { Desk, patch } from '../../testing/desk.ts';

const KEY = `gsk_${'a1B2'.repeat(13)}`;
const BODY = patch('consolidation', {
  new_facts: [{ content: `Her key is ${KEY}` }, { content: 'Rows' }],
  card_replace: [`Key: ${KEY}`, 'Rower'],
});

function tablesHolding({ other }: Desk, text: string): string[] {
  const tables = other
    .prepare(`SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0`)
    .pluck()
    .all() as string[];
  return tables.filter((table) => JSON.stringify(other.prepare(`SELECT * FROM "${table}"`).all()).includes(text));
}

test.each<[string, (desk: Desk) => void]>([
  ['rejected', (desk) => desk.reject('p1')],
  [
    'skipped or edited out',
    (desk) => {
      for (const change of desk.view('p1').changes) {
        if (change.op === 'replace_card') desk.edit('p1', change.id, { items: ['Rower'] });
        else if (change.flags[0]?.code === 'secret') desk.edit('p1', change.id, { decision: 'reject' });
      }
      desk.approve('p1');
    },
  ],
])('a credential that is %s is not kept, and is not asked about again', (_how, decide) => {
  const desk = new Desk();
  desk.propose(BODY);
  expect(tablesHolding(desk, KEY)).toContain('desk_changes');
  decide(desk);
  expect(desk.propose(BODY).queued).toBe(false);
  expect(tablesHolding(desk, KEY)).toEqual([]);
});

test.each(['source', 'kind'])("a credential in a rejected conclusion's %s is not kept", async (field) => {
  const desk = new Desk();
  await new Chat(desk).tool('memory_conclude', { content: 'Rows', [field]: KEY });
  expect(tablesHolding(desk, KEY)).toContain('desk_changes');
  desk.reject('p1');
  expect(tablesHolding(desk, KEY)).toEqual([]);
});

test('a rejected credential that a hidden character splits is not kept', () => {
  const desk = new Desk();
  desk.propose(patch('consolidation', { new_facts: [{ content: `Has ${KEY.slice(0, 6)}\u200b${KEY.slice(6)}` }] }));
  desk.reject('p1');
  expect(tablesHolding(desk, KEY.slice(6))).toEqual([]);
});

test('a rejected credential that a hidden character splits is not asked about again', () => {
  const disguised = `${KEY.slice(0, 6)}\u200b${KEY.slice(6)}`;
  const desk = new Desk();
  const body = patch('consolidation', {
    new_facts: [{ content: `Has ${disguised}` }],
    card_replace: [`Key: ${disguised}`],
  });
  desk.reject(desk.propose(body).id);
  expect(desk.propose(body).dropped.map(({ reason }) => reason)).toEqual(['already_rejected', 'already_rejected']);
  expect([desk.queue(), tablesHolding(desk, KEY.slice(6))]).toEqual([[], []]);
});
