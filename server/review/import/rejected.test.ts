import { expect, test } from 'vitest';
import { markdownSource } from '../../importers/hermes/markdown.ts';
import { Desk, patch, scratchFolder } from '../../testing/desk.ts';
import { addFact, importFrom } from '../../testing/forgetting.ts';
import { writeMemoryFile } from '../../testing/hermes-home.ts';

test('an import leaves out a fact and a card line that were rejected, and names them', async () => {
  const [desk, profileHome] = [new Desk(), scratchFolder()];
  desk.reject(desk.propose(addFact('Is a spy')).id);
  desk.reject(desk.propose(patch('candidate-review', { card_additions: ['Is a spy'] })).id);
  writeMemoryFile(profileHome, 'USER.md', 'Rows\n§\nIs a spy');
  const result = await importFrom(desk, markdownSource({ profileHome, userPeer: 'ada', assistantPeer: 'sage' }));
  expect([desk.facts(), desk.card()]).toEqual([['Rows'], ['Rows']]);
  expect(result).toMatchObject({
    warnings: expect.arrayContaining([
      expect.stringMatching(/fact "Is a spy".*p1/),
      expect.stringMatching(/line "Is a spy".*p2/),
    ]),
  });
});
