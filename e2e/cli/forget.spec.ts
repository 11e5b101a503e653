import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import type { ForgetPreview, ForgetReceipt } from '../../shared/schemas/forget.ts';
import { test } from '../support/fixtures.ts';

test('forgetting from a store of the Python package needs confirmation, leaves no byte, and leaves it usable', async ({
  python,
  memdesk,
}) => {
  const db = await python.writeStore({
    peers: [
      { id: 'ada', display_name: 'Ada', kind: 'human' },
      { id: 'sage', display_name: 'Sage', kind: 'ai' },
      { id: 'p3', display_name: 'Thornapple', kind: 'human' },
    ],
  });
  for (const content of ['Owes Thornapple money', 'Grows cedars'])
    await python.output(['--db', db, 'fact', 'add', content, '--peer', 'ada', '--observer', 'sage']);
  const holders = (): string[] =>
    readdirSync(dirname(db), { withFileTypes: true })
      .filter(
        (file) =>
          file.isFile() &&
          file.name.includes('sqlite') &&
          /thornappl/i.test(readFileSync(join(dirname(db), file.name), 'latin1')),
      )
      .map(({ name }) => name);
  const forget = ['--db', db, 'forget', '--peer', 'p3'];

  const before = readFileSync(db);
  const preview = await memdesk.json<ForgetPreview>([...forget, '--dry-run']);
  expect(preview.items).toContainEqual(expect.objectContaining({ text: 'Owes Thornapple money', optional: true }));
  expect(await memdesk.run([...forget, '--apply'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--yes'),
  });
  expect(readFileSync(db).equals(before)).toBe(true);

  const receipt = await memdesk.json<ForgetReceipt>([...forget, '--apply', '--yes', '--delete-backups']);
  expect([receipt.deleted_backups.length, holders()]).toEqual([1, []]);
  expect(await python.json(['--db', db, 'search', 'cedars'])).toMatchObject([{ content: 'Grows cedars' }]);
});
