import { expect } from '@playwright/test';
import { listRows, region } from '../../support/browsing.ts';
import { button, press, test } from '../../support/dashboard.ts';
import { cardAdditions, plainFact } from '../../support/household.ts';
import { WITH_STRANGERS } from '../../support/strangers.ts';

test('rows lead with the stored words, and a fact is found by its id', async ({ page, desk }) => {
  const { id } = await desk.propose(plainFact('Noor keeps two kilns'));
  await desk.approve(plainFact('Noor bakes rye bread'));
  await desk.server.api('reject', { params: { id }, body: {} });
  await desk.review(cardAdditions('Lives in Leeds'));
  await expect(listRows(page, 'Proposals')).toHaveText([/^Lives in Leeds/]);
  await page.getByRole('tab', { name: 'Decided' }).click();
  await expect(listRows(page, 'Proposals')).toHaveText([/^Noor (keeps|bakes)/, /^Noor (keeps|bakes)/]);
  await page.goto(desk.server.urlOf('/history'));
  await expect(listRows(page, 'Entries').last()).toHaveText(/^Noor bakes rye bread/);

  const factId = (await desk.server.api('search', { query: { q: 'rye' } })).items[0]?.id;
  await press(page, 'Control+k');
  await page.keyboard.insertText(`${factId}`);
  await page
    .getByRole('group', { name: 'Facts' })
    .getByRole('menuitem', { name: /rye bread/ })
    .click();
  await expect(region(page, 'Fact')).toContainText('rye bread');
  await page.getByRole('searchbox').fill(` ${factId} `);
  await expect(listRows(page, 'Facts')).toHaveText([/^Noor bakes rye bread/]);
});

test('namesakes are told apart, and a removed alias comes back with Undo', async ({ page, python, serve }) => {
  const peers = WITH_STRANGERS.peers?.map((peer) =>
    peer.id === 'honcho-5001' ? { ...peer, display_name: 'Noor' } : peer,
  );
  const server = await serve(await python.writeStore({ ...WITH_STRANGERS, peers }));
  await page.goto(server.urlOf('/identity'));
  await listRows(page, 'Questions')
    .filter({ hasText: /^Noor \(honcho-5001\).*May be Noor \(noor\)/ })
    .click();
  await expect(page.getByRole('radio', { name: 'Noor (noor)' })).toBeChecked();
  await expect(page.getByText('sends new messages to Noor (noor)')).toBeVisible();

  await page.goto(server.urlOf('/facts'));
  await expect(listRows(page, 'Facts').filter({ hasText: 'glazes' })).toContainText('Noor (honcho-5001)');
  await expect(page.getByRole('combobox').first()).toContainText(/Emil.*Noor \(honcho-5001\)Noor \(noor\)/);

  await page.goto(server.urlOf('/peers/noor'));
  await expect(listRows(page, 'Peers').filter({ hasText: 'Noor' })).toContainText(['(honcho-5001)', '(noor)']);
  const aliases = async (): Promise<unknown> => (await server.api('peer', { params: { id: 'noor' } })).aliases;
  const before = await aliases();
  await button(page, 'Remove telegram:5001').click();
  await expect(page.getByText('No account or other name points at this peer.')).toBeVisible();
  expect((await server.api('listHistory')).items[0]?.title).toBe('Remove telegram:5001 from Noor (noor)');
  await button(page, 'Undo').click();
  await expect.poll(aliases).toEqual(before);
});
