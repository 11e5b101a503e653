import { expect, type Locator } from '@playwright/test';
import { startEmbeddingsServer } from '../../../server/testing/embeddings-server.ts';
import { expectAccessibleWideAndNarrow } from '../../support/browsing.ts';
import { button, change, press, test } from '../../support/dashboard.ts';
import { CARD, cardReview, consolidation, FOUR_FACTS, plainFact, reflection } from '../../support/household.ts';
import type { Server } from '../../support/server.ts';

const THREE_KILNS = reflection({ content: 'Noor keeps three kilns', cites: 2 });

function atIssue(scope: Locator): Locator {
  return scope.locator('mark.at-issue');
}

/** Gives a second look's verdict on each fact, by its text. */
async function lookAgain(server: Server, answers: Record<string, object>): Promise<void> {
  const { items } = await server.api('secondLookPacket');
  const verdicts = items.flatMap(({ id, content }) => (answers[content] ? { id, ...answers[content] } : []));
  await server.api('secondLook', { body: { verdicts } });
}

test('a wrong number is marked on both sides, and its suggestion is taken and taken back', async ({ page, desk }) => {
  await desk.review(THREE_KILNS);
  const kilns = change(page, 'kilns');
  await expect(atIssue(kilns)).toHaveText([/three/, /two/]);
  await expect(kilns.locator('.suggestion ins')).toHaveText('two');
  await expect(kilns).toContainText('Checked by rules. Not run: meaning, second look. Settings');
  await expectAccessibleWideAndNarrow(page);

  await page.keyboard.press('g');
  await page.keyboard.press('g');
  await expect(change(page, 'two kilns').getByRole('list', { name: 'Flags' })).toHaveCount(0);
  await press(page, 'o');
  await button(change(page, 'three kilns'), 'Use suggestion').click();
  await button(page, 'Apply 1').click();
  await expect(page.getByText('Applied 1 change')).toBeVisible();
  expect(await desk.facts()).toContain('Noor keeps two kilns');
});

test('the marked words of a long message are in view, also beyond its excerpt', async ({ page, desk, python }) => {
  const content = `${'The glaze ran again. '.repeat(150)}We keep t\u200bhe <b>old</b> wheel and two kilns. ${'So it goes. '.repeat(90)}`;
  await python.writeStore({ messages: [{ session_id: 'chat', peer_id: 'noor', role: 'user', content }] }, desk.db);
  await desk.review(reflection({ content: 'Noor keeps three kilns', cites: 5 }));
  const message = page.locator('.excerpt[data-cited=true]');
  await expect(atIssue(message)).toHaveText(/two/);
  await expect(atIssue(message)).toBeInViewport();
  await expect(message).toContainText(/… .*t⟨U\+200B⟩he <b>old<\/b> wheel.* …/);
});

test('an older fact that two checks name is shown once, replaced by key, and kept again', async ({ page, desk }) => {
  const content = 'Noor now lives in Leiden';
  await desk.review(reflection({ content, cites: 4 }));
  await lookAgain(desk.server, { [content]: { verdict: 'outdates', fact_id: 'home', reason: 'She <b>moved</b>.' } });
  const leiden = change(page, 'Leiden');
  await expect(leiden).toContainText(/Second look, in a model’s words: .*She .b.moved/);
  await expect(leiden.locator('[data-flag]')).toHaveCount(2);
  await expect(leiden.getByRole('link', { name: 'Noor lives in Utrecht' })).toHaveCount(1);
  await expect(leiden).toContainText(/Older factNoor lives in Utrecht \w+ \d+, \d{4}/);

  await press(page, 'u');
  await expect(leiden.locator('del')).toHaveText('Utrecht');
  await button(leiden, 'Keep both').click();
  await expect(leiden).toContainText('Older fact');
});

test("the words at issue are marked inside a replacement's word diff", async ({ page, desk }) => {
  const new_facts = [{ content: 'Noor lives in Delft', evidence_message_ids: [4] }];
  await desk.review(consolidation({ supersede_fact_ids: ['home'], new_facts }));
  await expect(atIssue(change(page, 'Replace fact').locator('ins'))).toHaveText('Delft');
});

test('a fact that is not close stays folded away, and no key replaces it', async ({ page, desk }) => {
  const { id } = await desk.review(plainFact('Noor bakes rye bread'));
  await press(page, 'u');
  await expect(page.getByRole('article')).not.toContainText('Utrecht');
  await button(page, 'Nearest facts').click();
  await expect(page.getByRole('article')).toContainText('Noor lives in Utrecht');
  expect(await desk.server.api('proposal', { params: { id } })).toMatchObject({ revision: 1 });
});

test('a second look that comes during an edit moves nothing, and removes no flag', async ({ page, desk }) => {
  await page.setViewportSize({ width: 1440, height: 800 });
  await desk.review(FOUR_FACTS);
  await press(page, 'n', 'e');
  await page.keyboard.type(' and a wheel');
  const field = page.getByRole('textbox', { name: 'Fact' });
  const place = await field.boundingBox();

  await lookAgain(desk.server, {
    'Noor bakes rye bread': { verdict: 'unsupported', reason: 'Only now and then.', suggestion: 'Noor may bake' },
    'Noor keeps three kilns': { verdict: 'ok' },
  });
  await expect(change(page, 'rye bread')).toContainText('Only now and then.');
  await expect(change(page, 'kilns').getByRole('list', { name: 'Flags' })).toContainText(/two.*has no objection/);
  await expect.poll(() => field.boundingBox()).toEqual(place);
  await expect(field).toBeFocused();
  await expect(field).toHaveValue('Noor keeps three kilns and a wheel');
  await expect(button(change(page, 'kilns'), 'Use suggestion')).toBeDisabled();
});

test('"Apply all unflagged" says what was checked, and leaves what is still being checked', async ({ page, desk }) => {
  await desk.propose(cardReview([...CARD, 'Owns a kayak']));
  const { id } = await desk.review(plainFact('Noor bakes rye bread'));
  const dialog = page.getByRole('dialog');
  await press(page, 'Shift+A');
  await expect(dialog).toContainText(
    /1 of 1 fact read against the evidence.*None of 1 fact compared.*None of 1 fact had a second look.*1 change of another kind/,
  );
  await press(page, 'Escape');

  const endpoint = await startEmbeddingsServer();
  try {
    endpoint.faults.push(...Array<'hang'>(9).fill('hang'));
    await desk.server.api('editSettings', { body: { 'embeddings.url': endpoint.url, 'embeddings.model': 'topics' } });
    await expect(page.getByRole('article')).toContainText('Checked by rules. Checking…');
    await press(page, 'Shift+A');
    await expect(dialog).toContainText('1 proposal is still being checked');
    await button(dialog, 'Apply 1 proposal').click();
    await expect(dialog).toContainText('Applied 1 of 1');
    expect(await desk.waiting()).toEqual([id]);
  } finally {
    endpoint.close();
  }
});
