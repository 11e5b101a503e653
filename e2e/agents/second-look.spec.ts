import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect } from '@playwright/test';
import { startChatServer } from '../../server/testing/chat-server.ts';
import type { SecondLookPacket } from '../../shared/schemas/second-look.ts';
import { expectAccessibleWideAndNarrow } from '../support/browsing.ts';
import { button, test } from '../support/dashboard.ts';
import { MEMDESK_BIN } from '../support/fixtures.ts';
import { consolidation } from '../support/household.ts';

test('verdicts from the command line and from an MCP client reach the queue and the page of a fact', async ({
  page,
  desk,
  memdesk,
  sandbox,
}) => {
  const env = Object.fromEntries(Object.entries(sandbox.env).map(([name, value]) => [name, value ?? '']));
  const args = [MEMDESK_BIN, 'mcp', '--db', desk.db, '--agent', 'pip', '--user', 'noor'];
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));
  const call = async <Result>(name: string, input = {}): Promise<Result> =>
    (await client.callTool({ name, arguments: input })).structuredContent as Result;
  try {
    const { fact } = await call<{ fact: { id: string } }>('memory_conclude', { content: 'Noor owns a sailing boat' });
    await call('memory_record_turn', { user: 'My brother owns a sailing boat.' });
    const { id } = await desk.propose(consolidation({ new_facts: [{ content: 'Noor adores opera' }] }));

    const first = await memdesk.json<SecondLookPacket>(['--db', desk.db, 'second-look-packet', '--limit', '1']);
    expect(first).toMatchObject({ items: [{ content: 'Noor adores opera' }], remaining: 1 });
    const file = sandbox.write('verdicts.json', {
      verdicts: [
        { id: first.items[0]?.id, verdict: 'unsupported' },
        { id: 'other', verdict: 'ok' },
      ],
    });
    expect((await memdesk.run(['--db', desk.db, 'propose', file])).stderr).toContain('apply-second-look-patch');
    const apply = (flag: string): Promise<string> =>
      memdesk.output(['--db', desk.db, 'apply-second-look-patch', file, flag]);
    expect(await apply('--dry-run')).toContain('dry run');
    expect(await apply('--apply')).toMatch(/Dropped verdicts\[1\].*\nKept 1 verdict, with 1 flag/);
    const { changes } = await desk.server.api('proposal', { params: { id } });
    expect(changes[0]?.flags).toContainEqual(expect.objectContaining({ check: 'second_look' }));

    expect(JSON.stringify(await client.getPrompt({ name: 'maintenance' }))).toContain(
      'memory_build_second_look_packet',
    );
    const { packet } = await call<{ packet: SecondLookPacket }>('memory_build_second_look_packet');
    const verdict = {
      verdict: 'unsupported',
      reason: "The boat is her <b>brother's</b>.",
      suggestion: "Noor's brother owns a sailing boat",
    };
    const patch = { verdicts: packet.items.map((item) => ({ id: item.id, ...verdict })) };
    expect(await call('memory_apply_second_look_patch', { patch, apply: true })).toMatchObject({ status: 'applied' });
    await page.goto(desk.server.urlOf(`/facts/${fact.id}`));
    await expect(page.getByRole('region', { name: 'Fact', exact: true })).toContainText(
      `Second look: ${verdict.reason}`,
    );
    await expectAccessibleWideAndNarrow(page);
  } finally {
    await client.close();
  }
});

test('a chat endpoint is named in Settings, fails, recovers and is turned off', async ({ page, desk }) => {
  const chat = await startChatServer('openai');
  try {
    const { id } = await desk.propose(consolidation({ new_facts: [{ content: 'Noor adores opera' }] }));
    const section = page.getByRole('group', { name: 'Second look' });
    await page.goto(desk.server.urlOf('/settings'));
    await section.getByLabel('Chat endpoint').fill('https://models.example.test/v1');
    await expect(section).toContainText('leaves this machine');
    await section.getByLabel('Chat endpoint').fill(chat.url);
    await expect(section).toContainText(`sends text to ${chat.url}`);
    await button(section, 'Turn on').click();
    await expect(section.getByRole('alert')).toContainText('chat models');
    expect(chat.requests).toEqual([]);

    chat.otherwise = () => ({ status: 404, error: 'model "tyni" not found' });
    await section.getByLabel('Chat model').fill('tyni');
    await button(section, 'Turn on').click();
    await expect(section.getByRole('alert')).toContainText('checks.model');
    expect(await desk.server.api('proposal', { params: { id } })).toMatchObject({ checking: false });
    await expectAccessibleWideAndNarrow(page);

    chat.otherwise = ({ messages }) => {
      const { items } = JSON.parse(messages.at(-1)?.content ?? '') as SecondLookPacket;
      return JSON.stringify({ verdicts: items.map((item) => ({ id: item.id, verdict: 'ok' })) });
    };
    await section.getByLabel('Chat model').fill('tiny');
    await button(section, 'Save').click();
    await expect.poll(async () => (await desk.server.api('proposal', { params: { id } })).coverage.second_look).toBe(1);
    await button(section, 'Turn off').click();
    await expect(button(section, 'Turn on')).toBeVisible();
  } finally {
    chat.stop();
  }
});
