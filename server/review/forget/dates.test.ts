import { expect, test } from 'vitest';
import type { ValidityEdit } from '../../../shared/schemas/validity.ts';
import { requireFact } from '../../store/tables/unknown-names.ts';
import { countUses, usesOf } from '../../store/tables/uses.ts';
import { validityOf } from '../../store/tables/validity.ts';
import { Desk } from '../../testing/desk.ts';
import { editAsPerson, redate } from '../../testing/edits.ts';
import { column, erase, filesWith } from '../../testing/forgetting.ts';
import { newFactChange } from '../edits-in-place.ts';
import { validityChange } from '../ops/validity.ts';
import { submit } from '../submit.ts';

function ask({ store }: Desk, edit: ValidityEdit): string {
  const changes = [validityChange(store, requireFact(store, 'ward-7'), edit)];
  return submit(store, { type: 'test', changes }, { actor: 'sage', via: 'test' }, 'propose').proposal_id;
}

test.for([{ fact: 'ward-7' }, { peer: 'ada' }])(
  'forgetting %o erases dates, pins and uses, from history and from every proposal too',
  async (target) => {
    const desk = new Desk();
    desk.fact('ward-7', 'Stays at the clinic');
    const kept = redate(desk, desk.fact('bens', 'Rows', { subject_peer_id: 'ben' }), {
      valid_until: '2030-01-01',
      pinned: true,
    });
    redate(desk, 'ward-7', { valid_from: '2031-01-01', pinned: true });
    desk.approve(ask(desk, { valid_until: '2031-02-02' }));
    desk.reject(ask(desk, { valid_until: '2031-03-03' }), 'Not until 2031-04-04');
    ask(desk, { valid_until: '2031-05-05', pinned: false });
    desk.insert('desk_received_validity', {
      fact_id: 'ward-7',
      origin: 'laptop',
      round: 1,
      valid_from: '2031-06-06',
      pinned: 0,
    });
    desk.store.write(() => countUses(desk.store, ['ward-7', 'bens']));

    await erase(desk, target);
    expect([filesWith(desk, 'ward-7|clinic|2031-0'), desk.queue()]).toEqual([[], []]);
    expect([validityOf(desk.store, 'bens').pinned, usesOf(desk.store, 'bens').use_count]).toEqual([true, 1]);
    desk.undo(kept);
  },
);

test('forgetting a peer erases the dates of a fact that only history still has', async () => {
  const desk = new Desk();
  const change = newFactChange(desk.store, {
    peer: 'ada',
    observer: 'sage',
    content: 'Rows',
    kind: 'note',
    valid_until: '2031-01-01',
  });
  const added = editAsPerson(desk, change);
  desk.undo(redate(desk, change.fact_id, { valid_until: '2031-02-02', pinned: true }));
  desk.undo(added);
  await erase(desk, { peer: 'ada' });
  expect([filesWith(desk, '2031-0'), column(desk, 'SELECT table_name FROM desk_edits')]).toEqual([[], []]);
});

test('forgetting a message that is only a date leaves the history of facts that end on it', async () => {
  const desk = new Desk();
  const ended = redate(desk, desk.fact('rows', 'Rows'), { valid_until: '2031-01-01' });
  await erase(desk, { message: desk.say('ben', '2031-01-01') });
  desk.undo(ended);
  expect(validityOf(desk.store, 'rows').valid_until).toBeNull();
});
