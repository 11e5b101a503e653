import { readFileSync } from 'node:fs';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { OPERATOR } from '../../review/draft.ts';
import { GROQ_KEY, noise } from '../../testing/credentials.ts';
import { Desk, scratchFolder } from '../../testing/desk.ts';
import { type MockWorkspace, startHonchoServer } from '../../testing/honcho-server.ts';
import { previewImport, runImport } from '../run.ts';
import { honchoApiSource } from './api-source.ts';

afterEach(() => vi.unstubAllEnvs());

const said = (...contents: string[]): { id: string; peer_id: string; content: string }[] =>
  contents.map((content, index) => ({ id: `m${index}`, peer_id: 'cleo', content }));

async function imported(held: Partial<MockWorkspace>) {
  vi.stubEnv('HERMES_HOME', scratchFolder()).stubEnv('HONCHO_API_KEY', '');
  const server = await startHonchoServer({ id: 'hermes', peers: [{ id: 'cleo' }, { id: 'ai' }], ...held });
  onTestFinished(() => server.close());
  const desk = new Desk();
  const { store, path } = desk;
  const source = honchoApiSource({ baseUrl: server.baseUrl });
  const preview = await previewImport(source, { path, store }, () => {});
  const target = { existing: store, open: async () => ({ store, backupPath: null }) };
  const { warnings } = await runImport(source, target, OPERATOR, () => {});
  return { desk, preview, warnings, column: (sql: string) => desk.other.prepare(sql).pluck().all() };
}

test('no credential in a workspace reaches the store or the preview', async () => {
  const [content, password] = [`Uses ${GROQ_KEY} daily`, noise(14)];
  const metadata = { title: content, login: { password, port: 22 } };
  const { desk, preview, warnings, column } = await imported({
    peers: [{ id: 'cleo', metadata }, { id: 'ai' }],
    sessions: [
      {
        id: 'chat',
        members: [],
        metadata,
        messages: [{ id: 'm', peer_id: 'cleo', content, metadata }],
        summary: { content, message_id: 'm' },
      },
    ],
    conclusions: [{ id: 'c', content, observer_id: 'ai', observed_id: 'cleo' }],
    cards: [{ observer: 'ai', target: 'cleo', lines: [content, content.replace('gsk_', 'gsk_2')] }],
  });
  desk.other.pragma('wal_checkpoint(TRUNCATE)');
  const everything = readFileSync(desk.path, 'latin1') + JSON.stringify(preview);
  expect([GROQ_KEY, password].filter((secret) => everything.includes(secret))).toEqual([]);
  const texts = 'SELECT content FROM messages UNION SELECT content FROM facts UNION SELECT content FROM summaries';
  expect([column(texts), column('SELECT content_json FROM cards')]).toEqual([
    ['Uses [redacted] daily'],
    ['["Uses [redacted] daily"]'],
  ]);
  expect(column(`SELECT metadata_json ->> '$.honcho_metadata.login' FROM messages`)).toEqual([
    '{"password":"[redacted]","port":22}',
  ]);
  expect(warnings).toEqual([expect.stringContaining('[redacted]')]);
});

test("Hermes' notices and identity seeds are left out, and the words typed beside them stay", async () => {
  const messages = said(
    '<ai_identity_seed>\n<source>SOUL.md</source>\n\nBe brief.\n</ai_identity_seed>',
    '[IMPORTANT: Background process 7 finished]\nIts output',
    '[continued] and more of its output',
    '[System note: The previous turn was interrupted.]\n\nOrder clay.',
    '[continued] And glaze.',
    '[IMPORTANT: The user has invoked the "shop" skill.]\nSteps',
    '[continued] More steps\nThe instruction alongside the skill invocation: Fire the kiln.',
    'What is an <ai_identity_seed>?',
  );
  const { column, warnings } = await imported({ sessions: [{ id: 'chat', members: [], messages }] });
  expect(column('SELECT content FROM messages')).toEqual([
    'Order clay.',
    '[continued] And glaze.',
    'Fire the kiln.',
    'What is an <ai_identity_seed>?',
  ]);
  expect(warnings.join()).toContain('Left out 4 messages that Hermes wrote');
});

test("a gateway's session is a group unless it is a direct message", async () => {
  const scopes = {
    'agent-main-telegram-dm-77': 'private',
    'agent-main-telegram-dm-77-group-1': 'private',
    'agent-main-telegram-group--100-77': 'group',
    'agent-main-discord-thread-5-6': 'group',
    'agent-main-api_server-room-5': 'group',
    'agent-night-shift-slack-channel-C1': 'group',
    'agent-work-slack-dm-D1': 'private',
    'agent-memory-design-notes': 'private',
  };
  const { column } = await imported({ sessions: Object.keys(scopes).map((id) => ({ id, members: [], messages: [] })) });
  const stored = column(`SELECT json_group_object(metadata_json ->> 'honcho_session_name', scope) FROM sessions`);
  expect(JSON.parse(String(stored))).toEqual(scopes);
});
