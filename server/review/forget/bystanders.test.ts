import { describe, expect, test } from 'vitest';
import { Desk, patch } from '../../testing/desk.ts';
import { editAsPerson } from '../../testing/edits.ts';
import { addFact, column, erase, filesWith } from '../../testing/forgetting.ts';
import { statusChanges } from '../edits-in-place.ts';
import { previewForget } from './forget.ts';

describe('a reason', () => {
  const LINE = 'Takes lithium daily';
  function withLine(): Desk {
    const desk = new Desk();
    desk.fact('f', LINE);
    desk.setCard([LINE, 'Rows']);
    return desk;
  }
  const propose = (desk: Desk, card_additions: string[]): string =>
    desk.propose(patch('candidate-review', { card_additions, reason: 'She said so' })).id;
  const reasons = (desk: Desk): unknown[] =>
    column(desk, 'SELECT reason FROM desk_proposals UNION ALL SELECT decision_reason FROM desk_proposals');

  test('for a rejected change stays if only an unchanged line of the card goes', async () => {
    const desk = withLine();
    desk.reject(propose(desk, ['Job: spy']), 'She is a nurse');
    await erase(desk, { fact: 'f' });
    expect([reasons(desk), filesWith(desk, 'lithium')]).toEqual([['She said so', 'She is a nurse'], []]);
  });

  test('for an approved change stays in history if only an unchanged line of the card goes', async () => {
    const desk = withLine();
    const entry = desk.approve(propose(desk, ['Job: nurse']));
    await erase(desk, { fact: 'f' });
    expect(column(desk, `SELECT reason FROM desk_history WHERE id = '${entry}'`)).toEqual(['She said so']);
    expect(filesWith(desk, 'lithium')).toEqual([]);
  });

  test('goes alone if it holds what is forgotten', async () => {
    const desk = withLine();
    desk.reject(propose(desk, ['Job: spy']), `No spy takes lithium daily`);
    await erase(desk, { fact: 'f' });
    expect([reasons(desk), filesWith(desk, 'lithium')]).toEqual([['She said so', null], []]);
  });

  test.each([
    ['adds', ['Rows'], [LINE, 'Rows', 'Swims']],
    ['removes', [LINE, 'Rows'], ['Rows', 'Swims']],
  ])('goes if its change %s the line', async (_, card, card_replace) => {
    const desk = withLine();
    desk.setCard(card);
    const body = patch('card-review', { card_replace, reason: 'Her psychiatrist said so' });
    desk.apply(body);
    desk.setCard(card);
    desk.reject(desk.propose(body).id, 'Ask her psychiatrist');
    await erase(desk, { fact: 'f' });
    expect(filesWith(desk, 'psychiatrist')).toEqual([]);
  });
});

describe('a replaced fact that is live again', () => {
  const [TEA, COCOA] = ['Likes tea with milk', 'Likes cocoa'];
  function replaced(): { desk: Desk; fact: string } {
    const desk = new Desk();
    desk.fact('tea', TEA);
    desk.apply(patch('consolidation', { supersede_fact_ids: ['tea'], new_facts: [{ content: COCOA }] }));
    desk.setCard([TEA, COCOA]);
    desk.say('ada', `Ada likes tea with milk, yes`);
    return { desk, fact: String(column(desk, `SELECT id FROM facts WHERE content = '${COCOA}'`)[0]) };
  }
  const activate = (desk: Desk): unknown =>
    editAsPerson(desk, ...statusChanges(desk.store, { ids: ['tea'], status: 'active' }));

  test.each([
    ['made active', activate],
    ['added anew', (desk: Desk) => desk.apply(addFact(TEA))],
  ])('stays, with its card line and its quotations, if it was %s', async (_, revive) => {
    const { desk, fact } = replaced();
    revive(desk);
    expect(previewForget(desk.store, { fact }).items).toContainEqual(
      expect.objectContaining({ key: 'fact:tea', ticked: false, optional: true }),
    );
    await erase(desk, { fact });
    expect([desk.facts(), desk.card(), filesWith(desk, 'cocoa')]).toEqual([[TEA], [TEA], []]);
    expect(column(desk, 'SELECT id FROM messages')).toHaveLength(1);
  });

  test('goes without a trace if all that is offered is ticked', async () => {
    const { desk, fact } = replaced();
    activate(desk);
    const { items } = previewForget(desk.store, { fact });
    await erase(desk, { fact, also: items.flatMap(({ key, optional, ticked }) => (optional && !ticked ? key : [])) });
    expect(filesWith(desk, 'cocoa|with milk')).toEqual([]);
  });
});
