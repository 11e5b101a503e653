import { describe, expect, test } from 'vitest';
import { buildPacket } from '../../patches/packets/build.ts';
import { Desk, failureOf, patch } from '../../testing/desk.ts';
import { REVIEWER } from '../draft.ts';
import { viewEntry } from '../history/views.ts';
import { rebase } from './amend.ts';
import { approve, approveMany, reopen } from './decide.ts';

const adding = (...contents: string[]): object =>
  patch('consolidation', { new_facts: contents.map((content) => ({ content })) });
const replacing = (id: string, content: string, evidence_message_ids: number[] = []): object =>
  patch('consolidation', { supersede_fact_ids: [id], new_facts: [{ content, evidence_message_ids }] });

describe('the queue stays short', () => {
  test('rewordings of one replacement are one item, and only new evidence reopens a rejection', () => {
    const desk = new Desk();
    const said = desk.say('ada', 'Choir is on Thursdays now');
    desk.fact('f', 'Choir is on Tuesdays');
    const first = desk.propose(replacing('f', 'Choir is on Thursdays', [said]));
    const second = desk.propose(replacing('f', 'Thursday is choir night', [said]));
    expect(second).toMatchObject({ id: first.id, queued: false });
    expect(second.changes).toMatchObject([
      { op: 'replace_fact', fact_id: 'f', content: 'Choir is on Thursdays', alternatives: ['Thursday is choir night'] },
    ]);
    const packet = (): object => buildPacket(desk.store, 'consolidation', { peer: 'ada', observer: 'sage' });
    expect(packet()).toMatchObject({
      pending: [{ text: 'Thursday is choir night' }, { text: 'Choir is on Thursdays' }],
      rejected: [],
    });

    desk.reject(first.id, 'That was one week only');
    expect(packet()).toMatchObject({
      pending: [],
      rejected: [{ reason: 'That was one week only' }, { reason: 'That was one week only' }],
    });
    for (const wording of ['choir is on thursdays.', 'Thursday is choir night']) {
      expect(desk.propose(replacing('f', wording, [said])).dropped[0]?.message).toContain('already rejected');
    }
    expect(desk.queue()).toEqual([]);
    expect(desk.propose(replacing('f', 'Choir is on Thursdays', [desk.say('ada', 'Thursdays for good')])).queued).toBe(
      true,
    );
  });

  test('another wording brings its own evidence', () => {
    const desk = new Desk();
    desk.fact('f', 'Lives in Leeds');
    const { id } = desk.propose(replacing('f', 'Lives in Oslo', [desk.say('ada', 'Oslo')]));
    const later = desk.say('ada', 'No, Bergen');
    desk.propose(replacing('f', 'Lives in Bergen', [later]));
    expect(desk.edit(id, 'c1', { content: 'Lives in Bergen' }).changes).toMatchObject([
      { evidence_message_ids: [later] },
    ]);
    desk.other.exec('DELETE FROM messages');
    expect(desk.view(id).changes[0]).toMatchObject({ flags: [{ code: 'no_evidence' }], evidence: [{ message: null }] });
  });

  test('only the new part of a patch is queued', () => {
    const desk = new Desk();
    desk.fact('f', 'Plays the cello');
    desk.propose(adding('Keeps hens'));
    const { changes, dropped } = desk.propose(adding('plays the cello!', 'Keeps hens', 'Rows', 'rows.'));
    expect(changes).toMatchObject([{ content: 'Rows' }]);
    expect(dropped.map(({ reason }) => reason)).toEqual(['no_effect', 'already_pending', 'no_effect']);
  });

  test('facts that differ by a symbol, a sign or a vowel mark are not repeats', () => {
    const contents = [
      'Uses C++',
      'Uses C#',
      'Balance is -5',
      'Balance is 5',
      'काम',
      'कीम',
      'Type O-',
      'Type O',
      'Took 1.5',
      'Took 1 5',
    ];
    expect(new Desk().propose(adding(...contents)).changes).toHaveLength(contents.length);
  });

  test('a proposal closes itself when another program makes it a no-op, but not when the person edits it into one', () => {
    const desk = new Desk();
    const [overtaken, edited] = [desk.propose(adding('Keeps hens')), desk.propose(adding('Keeps ducks'))];
    desk.fact('f', 'keeps hens');
    expect(desk.view(overtaken.id).status).toBe('obsolete');
    expect(desk.edit(edited.id, 'c1', { content: 'Keeps hens' })).toMatchObject({
      status: 'pending',
      changes: [{ noop: true }],
    });
    expect(desk.queue()).toEqual([edited.id]);
  });

  test('the riskiest proposal comes first', () => {
    const desk = new Desk();
    const said = desk.say('ada', 'I row');
    const clean = desk.propose(
      patch('consolidation', { new_facts: [{ content: 'Rows', evidence_message_ids: [said] }] }),
    );
    const card = desk.propose(patch('card-review', { card_replace: ['Rower'] }));
    const secret = desk.propose(adding('password: hunter2hunter2'));
    expect(desk.queue()).toEqual([secret.id, card.id, clean.id]);
  });
});

describe('no update is lost', () => {
  test('a fact that moved makes its proposal stale, and the others still apply', async () => {
    const desk = new Desk();
    desk.fact('f', 'Locker is number 2');
    const [stale, fine] = [desk.propose(replacing('f', 'Locker is number 3')), desk.propose(adding('Rows'))];
    desk.other.exec(`UPDATE facts SET content = 'Locker is number 5' WHERE id = 'f'`);
    expect(desk.view(stale.id)).toMatchObject({
      stale: true,
      changes: [{ conflict: { was: ['Locker is number 2'], now: ['Locker is number 5'] } }],
    });

    const results = await approveMany(desk.store, [stale, fine], REVIEWER);
    expect(results).toMatchObject([
      { history_id: null, error: { code: 'conflict' } },
      { history_id: 'h1', error: null },
    ]);
    expect(desk.facts()).toEqual(['Locker is number 5', 'Rows']);

    rebase(desk.store, stale.id);
    expect(desk.view(stale.id)).toMatchObject({
      stale: false,
      revision: 2,
      changes: [{ base: { content: 'Locker is number 5' } }],
    });
  });

  test('of two clean proposals that contradict each other, approving both holds the second', async () => {
    const desk = new Desk();
    const both = ['Lives in Leeds', 'Lives in Oslo'].map((content) => desk.propose(adding(content)));
    expect(await approveMany(desk.store, both, REVIEWER)).toMatchObject([
      { error: null },
      { error: { code: 'conflict' } },
    ]);
    expect(desk.facts()).toEqual(['Lives in Leeds']);
  });

  test('card additions follow the card, and a replacement conflicts until it is rebased', () => {
    const desk = new Desk();
    desk.setCard(['A', 'B']);
    const additions = desk.propose(patch('candidate-review', { base_card: ['A'], card_additions: ['C'] }));
    const replacement = desk.propose(patch('card-review', { base_card: ['A'], card_replace: ['Z'] }));
    expect(replacement.stale).toBe(true);
    desk.setCard(['A', 'B', 'D']);
    desk.approve(additions.id);
    expect(desk.card()).toEqual(['A', 'B', 'D', 'C']);

    expect(failureOf(() => desk.approve(replacement.id)).code).toBe('conflict');
    rebase(desk.store, replacement.id);
    desk.approve(replacement.id);
    expect(desk.card()).toEqual(['Z', 'B', 'D', 'C']);
  });

  test('skipping the conflicting change lets the rest apply', () => {
    const desk = new Desk();
    const { id } = desk.propose(patch('consolidation', { card_replace: ['Rower'], new_facts: [{ content: 'Rows' }] }));
    desk.setCard(['Cellist']);
    expect(desk.edit(id, 'c1', { decision: 'reject' }).stale).toBe(false);
    desk.approve(id);
    expect([desk.card(), desk.facts()]).toEqual([['Cellist'], ['Rows']]);
  });

  test('a rebase follows a subject who has been merged', () => {
    const desk = new Desk().peer('telegram-8');
    const { id } = desk.propose({ ...adding('Rows'), subject_peer_id: 'telegram-8' });
    desk.apply(patch('peer-review', { peer_merges: [{ from_peer_id: 'telegram-8', to_peer_id: 'ada' }] }));
    expect(desk.view(id).changes[0]?.conflict?.message).toContain('merged into Ada');
    rebase(desk.store, id);
    desk.approve(id);
    expect(desk.facts()).toEqual(['Rows']);
  });

  test('an approval of an older revision, or a second decision, writes nothing', () => {
    const desk = new Desk();
    const { id, revision } = desk.propose(adding('Rows'));
    desk.edit(id, 'c1', { content: 'Sails' });
    expect(failureOf(() => approve(desk.store, id, { revision }, REVIEWER)).message).toContain('revision 2, not 1');
    expect(desk.facts()).toEqual([]);
    desk.approve(id);
    for (const again of [
      () => desk.approve(id),
      () => desk.reject(id),
      () => desk.edit(id, 'c1', { decision: 'reject' }),
    ]) {
      expect(failureOf(again).code).toBe('conflict');
    }
  });

  test('the preview does not wait for a lock that another process holds', () => {
    const desk = new Desk();
    const { id } = desk.propose(adding('Rows'));
    desk.fact('f', 'Sails');
    desk.other.exec('BEGIN IMMEDIATE');
    expect(desk.view(id)).toMatchObject({ context: null, context_unavailable: 'busy', changes: [{ content: 'Rows' }] });
    desk.other.exec('ROLLBACK');
    expect(desk.view(id).context?.[0]?.after).toContain('- Sails');
  });
});

describe('deciding', () => {
  test("history keeps the agent's wording, the edit, the evidence and the reason", () => {
    const desk = new Desk();
    const evidence_message_ids = [desk.say('ada', 'Two goats, no opera, and I row')];
    const facts = ['Has 4 goats', 'Loves opera', 'Rows'].map((content) => ({
      subject_peer_id: 'ada',
      content,
      evidence_message_ids,
    }));
    const body = patch('reflection', { reason: 'From our chat', new_candidate_facts: facts });
    const { id } = desk.propose(body);
    desk.edit(id, 'c1', { content: 'Has 2 goats' });
    desk.edit(id, 'c2', { decision: 'reject' });
    const entry = viewEntry(desk.store, desk.approve(id));

    expect(desk.facts()).toEqual(['Has 2 goats', 'Rows']);
    expect(entry).toMatchObject({
      actor: 'reviewer',
      author: 'sage',
      reason: 'From our chat',
      title: 'Ada: add 2 facts',
    });
    expect(entry.changes[0]).toMatchObject({
      change: { content: 'Has 2 goats', evidence_message_ids },
      proposed: { content: 'Has 4 goats' },
    });
    expect(entry.diff.map(({ after }) => after)).toEqual([['Has 2 goats'], ['Rows']]);
    const again = desk.propose(body);
    expect(again.dropped.map(({ reason }) => reason)).toEqual(['already_rejected', 'already_rejected', 'no_effect']);
  });

  test('an approved candidate is active, unless the person keeps it a candidate', () => {
    const desk = new Desk();
    const { id } = desk.propose(
      patch('consolidation', { new_facts: ['Rows', 'Sails'].map((content) => ({ content, status: 'candidate' })) }),
    );
    desk.edit(id, 'c2', { status: 'candidate' });
    desk.approve(id);
    expect([desk.facts(), desk.facts('candidate')]).toEqual([['Rows'], ['Sails']]);
  });

  test('an edit is checked as a patch is', () => {
    const desk = new Desk();
    desk.setCard(['Cellist']);
    desk.fact('bens', 'Rows', { subject_peer_id: 'ben' });
    const { id } = desk.propose(patch('consolidation', { card_replace: ['Rower'], new_facts: [{ content: 'Rows' }] }));
    const refusal = (change: string, edit: object): string => failureOf(() => desk.edit(id, change, edit)).message;
    expect(refusal('c1', { items: [] })).toContain('allow_empty');
    expect(refusal('c1', { content: 'x' })).toContain('edit its items');
    expect(refusal('c2', { content: ' ' })).toContain('must not be blank');
    expect(refusal('c2', { subject_peer_id: 'nobody' })).toContain('no peer or alias');
    expect(refusal('c2', { replaces: 'bens' })).toContain('same pair');
    expect(refusal('c9', {})).toContain('no change "c9"');
    expect(desk.view(id).revision).toBe(1);
  });

  test('skipping every change rejects the proposal', () => {
    const desk = new Desk();
    const { id } = desk.propose(adding('Rows'));
    desk.edit(id, 'c1', { decision: 'reject' });
    expect([desk.approve(id), desk.view(id).status]).toEqual(['', 'rejected']);
  });

  test('an undone proposal can be reviewed again, with its edits', () => {
    const desk = new Desk();
    const { id } = desk.propose(adding('Rows'));
    desk.edit(id, 'c1', { content: 'Sails' });
    const historyId = desk.approve(id);
    expect(failureOf(() => reopen(desk.store, id)).code).toBe('conflict');
    desk.undo(historyId);
    expect(desk.view(id)).toMatchObject({ status: 'applied', undone: true });
    reopen(desk.store, id);
    desk.approve(id);
    expect(desk.facts()).toEqual(['Sails']);
  });
});
