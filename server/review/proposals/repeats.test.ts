import { describe, expect, test } from 'vitest';
import type { PatchType } from '../../../shared/patch-types.ts';
import { compilePatch } from '../../patches/compile.ts';
import { maintain } from '../../patches/maintenance-results.ts';
import { buildPacket } from '../../patches/packets/build.ts';
import { runPatch } from '../../patches/patch-results.ts';
import { offeredCheckpoint } from '../../store/tables/reflections.ts';
import { setSetting } from '../../store/tables/settings.ts';
import { Chat } from '../../testing/chat.ts';
import { Desk, patch } from '../../testing/desk.ts';
import { editAsPerson } from '../../testing/edits.ts';
import { OPERATOR } from '../draft.ts';
import { newFactChange } from '../edits-in-place.ts';

const adding = (...card_additions: string[]) => patch('candidate-review', { card_additions });
const rewriting = (...card_replace: string[]) => patch('card-review', { card_replace });
const stating = (...texts: string[]) => patch('consolidation', { new_facts: texts.map((content) => ({ content })) });

function rejecting(desk: Desk, body: object, reason?: string): string {
  const { id } = desk.propose(body);
  desk.reject(id, reason);
  return id;
}

function underAuto(desk: Desk, body: object) {
  setSetting(desk.store, 'review.policy', 'auto');
  return desk.send(body);
}

describe('a rejected card line', () => {
  test('is dropped from a patch that brings it with new ones', () => {
    const desk = new Desk();
    rejecting(desk, adding('Job: spy'), 'A joke');
    const { changes, dropped } = desk.propose(adding('job: spy.', 'Pet: cat'));
    expect(changes).toMatchObject([{ items: ['Pet: cat'] }]);
    expect(dropped).toMatchObject([{ reason: 'already_rejected', message: expect.stringContaining('A joke') }]);
  });

  test('is one that was skipped while the rest was applied, and no other', () => {
    const desk = new Desk();
    const { id } = desk.propose(adding('Job: spy', 'Pet: cat'));
    desk.edit(id, 'c1', { items: ['Pet: cat'] });
    desk.approve(id);
    expect(desk.propose(adding('Job: spy', 'Pet: cat')).queued).toBe(false);
    desk.setCard([]);
    expect(desk.propose(adding('Job: spy', 'Pet: cat')).changes).toMatchObject([{ items: ['Pet: cat'] }]);
  });

  test('does not come back in a rewrite, and the line that it would reword stays', () => {
    const desk = new Desk();
    desk.setCard(['Name: Ada', 'Job: nurse']);
    rejecting(desk, adding('Job: spy'));
    underAuto(desk, rewriting('Name: Ada', 'Job: spy', 'Pet: cat'));
    expect(desk.card()).toEqual(['Name: Ada', 'Job: nurse', 'Pet: cat']);
  });

  test('may be a removal, and then the line stays in its place, and rewording it waits', () => {
    const desk = new Desk();
    desk.setCard(['Name: Ada', 'Allergic to nuts', 'Job: nurse']);
    rejecting(desk, rewriting('Name: Ada', 'Job: nurse'));
    underAuto(desk, rewriting('Name: Ada', 'Job: nurse', 'Pet: cat'));
    expect(desk.card()).toEqual(['Name: Ada', 'Allergic to nuts', 'Job: nurse', 'Pet: cat']);
    underAuto(desk, rewriting('Name: Ada', 'Allergic to nuts and eggs', 'Job: nurse', 'Pet: cat'));
    desk.approve('p2');
    expect(desk.card()).toContain('Allergic to nuts and eggs');
  });

  test("is left out of maintenance's first card", () => {
    const desk = new Desk();
    desk.fact('tea', 'Likes tea', { kind: 'preference' });
    rejecting(desk, adding('Likes tea'));
    const { pairs } = maintain(desk.store, { promote_candidates: false, limit: 500 }, 'apply', OPERATOR);
    expect([pairs[0]?.card_additions, desk.card()]).toEqual([['Name: Ada'], ['Name: Ada']]);
  });
});

test('a card line that is waiting is not asked again with new ones', () => {
  const desk = new Desk();
  desk.propose(adding('Job: spy'));
  expect(desk.propose(adding('Job: spy', 'Pet: cat')).changes).toMatchObject([{ items: ['Pet: cat'] }]);
});

describe('a rejection holds', () => {
  test('against a patch that is applied from the command line, whose dry run says so', () => {
    const desk = new Desk();
    rejecting(desk, stating('Is a spy'));
    const body = stating('Is a spy', 'Rows');
    const run = (mode: 'dry-run' | 'apply') =>
      runPatch(
        desk.store,
        'consolidation',
        body,
        () => compilePatch(desk.store, body),
        mode,
        () => OPERATOR,
      );
    const told = { changes: [{ content: 'Rows' }], dropped: [{ reason: 'already_rejected' }] };
    expect(run('dry-run')).toMatchObject(told);
    expect(run('apply')).toMatchObject({ ...told, status: 'applied', writes: { facts_added: 1 } });
    expect(desk.facts()).toEqual(['Rows']);
  });

  test.each(['apply', 'policy'] as const)('against maintenance in the %s mode', (mode) => {
    const desk = new Desk();
    desk.setCard(['Name: Ada']);
    desk.fact('tea', 'Likes tea');
    desk.fact('twin', 'Likes tea', { status: 'candidate' });
    rejecting(desk, patch('candidate-review', { supersede_fact_ids: ['twin'] }));
    maintain(desk.store, { promote_candidates: false, limit: 500 }, mode, OPERATOR);
    expect(desk.facts('candidate')).toEqual(['Likes tea']);
  });

  test('against a conclusion, and a new turn that says it only puts it before the person again', async () => {
    const desk = new Desk();
    desk.insert('desk_peer_marks', { peer_id: 'ada', owner: 1 });
    const chat = new Chat(desk);
    rejecting(desk, stating('Is a spy'));
    const said = desk.say('ada', 'I dream of bees');
    rejecting(desk, patch('consolidation', { new_facts: [{ content: 'Keeps bees', evidence_message_ids: [said] }] }));
    setSetting(desk.store, 'review.policy', 'auto');
    expect(await chat.tool('memory_conclude', { content: 'Is a spy' })).toMatchObject({ status: 'nothing_new' });
    expect(await chat.tool('memory_conclude', { content: 'Keeps bees' })).toMatchObject({ status: 'pending_review' });
    expect(desk.facts()).toEqual([]);
  });

  test('once its subject has been merged into another peer', () => {
    const desk = new Desk().peer('telegram-7');
    rejecting(desk, { ...stating('Is a spy'), subject_peer_id: 'telegram-7' });
    desk.apply(patch('peer-review', { peer_merges: [{ from_peer_id: 'telegram-7', to_peer_id: 'ada' }] }));
    expect(desk.propose(stating('Is a spy')).dropped).toMatchObject([{ reason: 'already_rejected' }]);
  });

  test('when the same words come as a replacement, or as the summary of other messages', () => {
    const desk = new Desk();
    desk.fact('job', 'Is a nurse');
    for (const text of ['Hello', 'Goodbye']) desk.say('ada', text);
    const summary = (to: number) =>
      patch('reflection', {
        session_summary: { content: 'A secret', covered_from_message_id: 1, covered_to_message_id: to },
      });
    for (const body of [stating('Is a spy'), summary(1)]) rejecting(desk, body);
    for (const body of [{ ...stating('Is a spy'), supersede_fact_ids: ['job'] }, summary(2)])
      expect(underAuto(desk, body)).toMatchObject({ status: 'nothing_new', dropped: [{ reason: 'already_rejected' }] });
  });

  test.each<[string, PatchType, object, object]>([
    [
      'superseding what was not to be retracted',
      'consolidation',
      { retract_fact_ids: ['tea'] },
      { supersede_fact_ids: ['tea'] },
    ],
    [
      'a card line that was refused as a fact',
      'consolidation',
      { new_facts: [{ content: 'Is a spy' }] },
      { card_replace: ['Is a spy'] },
    ],
    [
      'a fact that was not to be promoted',
      'consolidation',
      { promote_fact_ids: ['figs'] },
      { new_facts: [{ content: 'Grows figs', status: 'active' }] },
    ],
    [
      'a merge in the other direction',
      'peer-review',
      { peer_merges: [{ from_peer_id: 'telegram-7', to_peer_id: 'discord-8' }] },
      { peer_merges: [{ from_peer_id: 'discord-8', to_peer_id: 'telegram-7' }] },
    ],
    [
      'moving the account of a peer who was not to be merged',
      'peer-review',
      { peer_merges: [{ from_peer_id: 'telegram-7', to_peer_id: 'ben' }] },
      { alias_moves: [{ alias: 'telegram:7', to_peer_id: 'ben' }] },
    ],
  ])('even under auto: %s waits, flagged', (_name, type, rejected, other) => {
    const desk = new Desk();
    for (const id of ['telegram-7', 'discord-8']) desk.peer(id).alias(id.replace('-', ':'), id);
    desk.fact('tea', 'Likes tea');
    desk.fact('figs', 'Grows figs', { status: 'candidate' });
    rejecting(desk, patch(type, rejected), 'No');
    expect(underAuto(desk, patch(type, other))).toMatchObject({ status: 'pending_review', proposal_id: 'p2' });
    expect(desk.view('p2').changes[0]?.flags.map(({ code }) => code)).toContain('similar_rejected');
  });
});

describe('a rejection does not stop', () => {
  test('the person from adding it themselves', () => {
    const desk = new Desk();
    rejecting(desk, stating('Is a spy'));
    const typed = { peer: 'ada', observer: 'sage', content: 'Is a spy', kind: 'note' };
    editAsPerson(desk, newFactChange(desk.store, typed));
    expect(desk.facts()).toEqual(['Is a spy']);
  });

  test('a correction that differs by one mark, or a better replacement of the same fact', () => {
    const desk = new Desk();
    desk.fact('dose', 'Takes 1 mg');
    const replacing = (text: string) => ({ ...stating(text), supersede_fact_ids: ['dose'] });
    rejecting(desk, replacing('Takes 5 mg'));
    expect(underAuto(desk, replacing('Takes .5 mg'))).toMatchObject({ history_id: 'h1' });
  });
});

test('a large rejection pushes no earlier reason out of a packet, however short that must be', () => {
  const desk = new Desk();
  rejecting(desk, stating('Is a spy'), 'A joke');
  rejecting(desk, stating(...Array.from({ length: 300 }, (_, index) => `Trivia ${index}`)), 'Too small');
  for (const max_chars of [-1, 3_000]) {
    const { rejected } = buildPacket(desk.store, 'consolidation', { peer: 'ada', observer: 'sage', max_chars });
    expect(new Set((rejected as { reason: string }[]).map(({ reason }) => reason))).toEqual(
      new Set(['A joke', 'Too small']),
    );
  }
});

test("a rejected summary's reason reaches the agent even if it has nothing more to reflect on", () => {
  const desk = new Desk();
  desk.say('ada', 'Hello');
  const session_summary = { content: 'Small talk', covered_from_message_id: 1, covered_to_message_id: 1 };
  rejecting(desk, patch('reflection', { session_summary }), 'Too vague');
  const packet = buildPacket(desk.store, 'card-review', { peer: 'ada', observer: 'sage' });
  expect(packet.rejected).toMatchObject([{ op: 'add_summary', reason: 'Too vague' }]);
});

test('under the strict policy, an answer with nothing in it leaves its messages unread', () => {
  const desk = new Desk();
  const said = desk.say('ada', 'I am allergic to nuts');
  const empty = patch('reflection', { new_candidate_facts: [] });
  const checkpoint = () => offeredCheckpoint(desk.store, { session_id: 'chat', observer_peer_id: 'sage' });
  setSetting(desk.store, 'review.policy', 'strict');
  expect(desk.send(empty)).toMatchObject({
    status: 'nothing_new',
    dropped: [{ message: expect.stringContaining('Send a summary') }],
  });
  desk.propose(empty);
  expect(checkpoint()).toBe(0);
  setSetting(desk.store, 'review.policy', 'balanced');
  desk.send(empty);
  expect(checkpoint()).toBe(said);
});

describe.each(['apply', 'policy'] as const)('a patch in the %s mode waits', (mode) => {
  function outcome(rejected: object, sent: Record<string, unknown>) {
    const desk = new Desk();
    for (const text of ['Hello', 'Goodbye']) desk.say('ada', text);
    desk.fact('job', 'Works at Acme');
    desk.setCard(['Name: Ada', 'Allergy: nuts']);
    rejecting(desk, patch('consolidation', rejected));
    setSetting(desk.store, 'review.policy', 'auto');
    const [before, body] = [desk.rows(), patch('consolidation', sent)];
    const { status } = runPatch(
      desk.store,
      'consolidation',
      body,
      () => compilePatch(desk.store, body),
      mode,
      () => OPERATOR,
    );
    expect(desk.rows()).toEqual(before);
    return status;
  }
  const spy = (...evidence_message_ids: number[]) => ({ new_facts: [{ content: 'Is a spy', evidence_message_ids }] });
  const initech = { content: 'Works at Initech' };

  test.each<[string, object, Record<string, unknown>]>([
    ['brings new evidence for a rejected fact', spy(1), spy(1, 2)],
    ['supersedes what was not to be retracted', { retract_fact_ids: ['job'] }, { supersede_fact_ids: ['job'] }],
    [
      'supersedes a fact whose successor may be a rejected one',
      { new_facts: [initech] },
      { supersede_fact_ids: ['job'], new_facts: [initech, { content: 'Has a cat' }] },
    ],
    [
      'removes a line that was not to be reworded',
      { card_replace: ['Name: Ada', 'Allergy: none'] },
      { card_replace: ['Name: Ada'] },
    ],
  ])('if it %s', (_name, rejected, sent) => {
    expect(outcome(rejected, sent)).toBe('pending_review');
  });
});

test('a fact that was not to be shared with one agent is not shared with all by policy', async () => {
  const desk = new Desk().peer('owl', 'Owl', 'ai');
  desk.insert('desk_peer_marks', { peer_id: 'ada', owner: 1 });
  const [chat, fact_id] = [new Chat(desk), desk.fact('lungs', 'Has asthma')];
  await chat.tool('memory_share', { fact_id, share: 'agent:owl' });
  desk.reject('p1');
  setSetting(desk.store, 'review.policy', 'auto');
  expect(await chat.tool('memory_share', { fact_id, share: 'global' })).toMatchObject({ status: 'pending_review' });
});
