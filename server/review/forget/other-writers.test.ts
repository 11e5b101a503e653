import { afterEach, expect, test, vi } from 'vitest';
import { indexNextBatch } from '../../recall/search/indexer.ts';
import { rawIndexFault } from '../../store/safekeeping/health.ts';
import { refreshSnapshot } from '../../store/safekeeping/snapshot.ts';
import { getFact } from '../../store/tables/facts.ts';
import { logInjection } from '../../store/tables/injections.ts';
import { Desk, PAIR } from '../../testing/desk.ts';
import { addFact, column, erase, filesWith } from '../../testing/forgetting.ts';

afterEach(() => vi.restoreAllMocks());

/** Calls `write` just before each transaction that the store begins, as another program might. */
function beforeEachWrite({ store }: Desk, write: (count: number) => void): void {
  const writeWhenFree = store.writeWhenFree.bind(store);
  let count = 0;
  vi.spyOn(store, 'writeWhenFree').mockImplementation(async (...args) => {
    write(count++);
    return writeWhenFree(...args);
  });
}

test('what others write after the store was read is kept, unless it is the person or a copy of them', async () => {
  const desk = new Desk();
  const said = desk.say('ben', 'I have gout', { session: 'alone' });
  desk.say('ben', 'Hello', { session: 'joined' });
  desk.setCard(['Knows Ben']);
  beforeEachWrite(desk, (count) => {
    if (count > 0) return;
    desk.say('ben', 'The gout is worse', { session: 'new' });
    desk.say('ada', 'I row', { session: 'joined' });
    desk.setCard(['Knows Ben', 'Rows']);
    desk.fact('late', 'Is kind', { evidence_message_ids: [said] });
    logInjection(desk.store, { ...PAIR, subject_peer_id: 'ben', session_id: 'new' }, 'gout again', [], false);
  });
  const { complete, erased } = await erase(desk, { peer: 'ben' });
  expect([complete, erased.message, filesWith(desk, 'gout')]).toEqual([true, 3, []]);
  expect([column(desk, 'SELECT content FROM messages'), desk.card(), getFact(desk.store, 'late')]).toMatchObject([
    ['I row'],
    ['Rows'],
    { evidence_message_ids: [] },
  ]);
});

test('a row that has taken the number of one that was to go stays', async () => {
  const desk = new Desk();
  desk.fact('f', 'Collects zebrawood');
  beforeEachWrite(desk, (count) => {
    if (count > 0) return;
    desk.other.exec('DELETE FROM facts');
    desk.fact('g', 'Rows');
  });
  await erase(desk, { fact: 'f' });
  expect(desk.facts()).toEqual(['Rows']);
});

test.each([1, 2, 3, 4, 6, 8])(
  'a long forget that stops after %i transactions is finished by asking again',
  async (stop) => {
    const desk = new Desk().peer('thorn', 'Thornapple');
    const said = desk.say('thorn', 'I have gout', { session: 'alone' });
    desk.say('sage', 'Sorry about the gout', { session: 'alone' });
    desk.say('ada', 'Thornapple called');
    desk.apply(addFact('Knows someone with gout', { evidence_message_ids: [said] }));
    desk.apply({ ...addFact('Has gout'), subject_peer_id: 'thorn' });
    desk.fact('f', 'Rows');
    let time = 0;
    vi.spyOn(performance, 'now').mockImplementation(() => (time += 1_000));
    beforeEachWrite(desk, (count) => {
      if (count === stop) throw new Error('The disk is full.');
    });
    await expect(erase(desk, { peer: 'thorn' })).rejects.toThrow('forget it again');
    vi.restoreAllMocks();
    await erase(desk, { peer: 'thorn' });
    expect([filesWith(desk, 'thorn|gout'), desk.facts()]).toEqual([[], ['Rows']]);
  },
);

test('a large store loses every byte of it without a VACUUM, while another program writes', async () => {
  const desk = new Desk();
  const secret = desk.say('ada', 'My passphrase is zebrawood');
  desk.fact('f', 'Has a passphrase', { evidence_message_ids: [desk.say('ada', 'Keep it')] });
  desk.other.exec(`
    WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
    INSERT INTO messages (session_id, peer_id, role, content)
    SELECT 'chat', 'ada', 'user', replace(hex(randomblob(700)), '0', ' ') FROM n;
    CREATE TABLE padding AS SELECT zeroblob(12000000)`);
  indexNextBatch(desk.store);
  await refreshSnapshot(desk.store);
  let written = 0;
  beforeEachWrite(desk, () => (written = desk.say('ben', 'Still here') - 3_002));
  const executed = vi.spyOn(desk.store.db, 'exec');

  expect(await erase(desk, { message: secret })).toMatchObject({ complete: true });
  expect(executed.mock.calls.filter(([sql]) => /VACUUM/.test(sql))).toEqual([]);
  expect(filesWith(desk, 'ebrawood')).toEqual([]);
  expect([column(desk, 'PRAGMA integrity_check'), rawIndexFault(desk.store, 'messages_fts')]).toEqual([['ok'], null]);
  expect(column(desk, `SELECT count(*) FROM messages_fts('still')`)).toEqual([written]);
});
