import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { startChatServer } from '../../server/testing/chat-server.ts';
import { MEMDESK_BIN, test } from '../support/fixtures.ts';

test('a piped chat reads .env and its template, prints only text, and keeps the key to itself', async ({
  memdesk,
  sandbox,
}) => {
  const server = await startChatServer('openai');
  server.script.push('Hi\u001b[2J', { status: 500, error: 'no luck with key-from-file' });
  sandbox.write('chat.yaml', Buffer.from('\ufeffsystem: Sé breve.\r\n', 'utf16le'));
  sandbox.write(
    '.env',
    '\ufeffTEMPLATE_CONFIG=chat.yaml\r\nMEMDESK_CHAT_MODEL=file\r\nMEMDESK_CHAT_API_KEY="key-from-file"\r\n',
  );
  const { code, stdout, stderr } = await memdesk
    .run(['chat', '--db', 'store.sqlite', '--base-url', server.url], {
      input: '"""\nTwo\nlines\n"""\nAgain\n/remember task Feed the bees\n/quit\nNever sent\n',
      env: { MEMDESK_CHAT_MODEL: 'real' },
    })
    .finally(() => server.stop());

  expect({ code, stdout }).toEqual({ code: 1, stdout: 'Hi⟨U+001B⟩[2J\nRemembered task: Feed the bees\n' });
  expect(server.requests).toHaveLength(2);
  expect(server.requests[0]).toMatchObject({
    model: 'real',
    authorization: 'Bearer key-from-file',
    messages: [{ content: expect.stringMatching(/^Sé breve\./) }, { content: 'Two\nlines' }],
  });
  expect(stderr).toContain('answered 500');
  expect(stderr + readFileSync(join(sandbox.folder, 'store.sqlite'), 'latin1')).not.toContain('key-from-file');
});

test('piped input that is not UTF-8 is refused until its encoding is named', async ({ memdesk }) => {
  const server = await startChatServer('openai');
  const input = Buffer.from('/remember task Open the café\n', 'latin1');
  const chat = (...flags: string[]) =>
    memdesk.run(['chat', '--db', 'store.sqlite', '--base-url', server.url, ...flags], { input });
  const [refused, named] = [await chat(), await chat('--encoding', 'windows-1252')];
  server.stop();
  expect(refused).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('stdin is not valid UTF-8') });
  expect(named).toMatchObject({ code: 0, stdout: 'Remembered task: Open the café\n' });
});

test('Ctrl-C stops a reply, a second one leaves, and the next chat resumes', async ({ memdesk, sandbox }) => {
  const server = await startChatServer('ollama');
  server.script.push('Hi.', { text: 'Once upon', ending: 'never' });
  const args = ['chat', '--db', 'store.sqlite', '--base-url', server.url];
  const child = spawn(process.execPath, [MEMDESK_BIN, ...args], { cwd: sandbox.folder, env: sandbox.env });
  try {
    let printed = '';
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (chunk) => {
        printed += String(chunk);
      });
    child.stdin.write('Hello\nA story\n');
    await expect.poll(() => printed).toContain('Once upon');
    child.kill('SIGINT');
    await expect.poll(() => printed).toMatch(/Stopped\.\n.*tokens/s);
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([0, null]);

    expect(await memdesk.json(args, { input: 'Go on' })).toMatchObject({ reply: 'Fine.', stopped: false });
    const sent = server.requests.at(-1)?.messages.map(({ content }) => content);
    expect(sent?.slice(1)).toEqual(['Hello', 'Hi.', 'A story', 'Once upon', 'Go on']);
  } finally {
    child.kill();
    server.stop();
  }
});
