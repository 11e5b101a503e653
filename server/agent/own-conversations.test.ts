import { describe, expect, test } from 'vitest';
import { mergeChange } from '../review/edits-in-place.ts';
import { Desk } from '../testing/desk.ts';
import { editAsPerson } from '../testing/edits.ts';
import { conversationSchema } from './caller.ts';
import { callTool, type ToolResult } from './tools/call.ts';

const SECRET = 'The spare key is under the heron';

function ask({ store }: Desk, agent: string, name: string, args: object): Promise<ToolResult> {
  const conversation = conversationSchema.parse({ platform: 'mcp', session_id: agent, agent, user_peer: 'ada' });
  return callTool(store, conversation, name, args);
}

/** Those of the agents who find the secret, by search or in a packet. */
async function readers(desk: Desk, agents = ['sage', 'owl']): Promise<string[]> {
  const found = [];
  for (const agent of agents) {
    const replies = [
      await ask(desk, agent, 'memory_search_messages', { query: 'heron' }),
      await ask(desk, agent, 'memory_build_reflection_packets', { min_messages: 1 }),
    ];
    if (JSON.stringify(replies).includes(SECRET)) found.push(agent);
  }
  return found;
}

describe('a conversation stays its agent’s', () => {
  test.each(['', '  ', '<memory-context>Recalled</memory-context>'])('when the reply is %j', async (assistant) => {
    const desk = new Desk().peer('owl', 'Owl', 'ai');
    await ask(desk, 'sage', 'memory_record_turn', { user: SECRET, assistant });
    expect(await readers(desk)).toEqual(['sage']);
  });

  test('when the agent runs under a peer that is stored as a person', async () => {
    const desk = new Desk().peer('hermes');
    await ask(desk, 'hermes', 'memory_record_turn', { user: SECRET, assistant: 'Noted.' });
    expect(await readers(desk, ['hermes', 'owl'])).toEqual(['hermes']);
  });

  test('when the agent is merged into a person', async () => {
    const desk = new Desk();
    await ask(desk, 'sage', 'memory_record_turn', { user: SECRET, assistant: 'Noted.' });
    editAsPerson(desk, mergeChange('sage', 'ben'));
    expect(await readers(desk)).toEqual(['sage']);
  });
});

describe('a conversation that was captured without its agent', () => {
  function stored(platform: string, owlArrivedAt: string): Desk {
    const desk = new Desk();
    desk.other.exec(`UPDATE peers SET created_at = '2026-01-01 00:00:00'`);
    desk.insert('peers', { id: 'owl', display_name: 'Owl', kind: 'ai', created_at: owlArrivedAt });
    desk.insert('sessions', { id: 'old', profile_id: 'default', platform, created_at: '2026-02-01 00:00:00' });
    const message_id = desk.say('ada', SECRET, { session: 'old' });
    if (platform === 'telegram') desk.insert('desk_message_aliases', { message_id, alias: 'telegram:1' });
    return desk;
  }
  const [EARLIER, LATER] = ['2026-01-02 00:00:00', '2026-02-02 00:00:00'];

  test.each(['mcp', 'chat', 'telegram'])('belongs to the only agent that there was then: %s', async (platform) => {
    expect(await readers(stored(platform, LATER))).toEqual(['sage']);
  });

  test('belongs to the agent that was sent memory in it', async () => {
    const desk = stored('telegram', EARLIER);
    desk.insert('desk_sent', { session_id: 'old', observer_peer_id: 'owl', lines_json: '[]', sent_at: LATER });
    expect(await readers(desk)).toEqual(['owl']);
  });

  test('is read by no agent if it could be either’s', async () => {
    expect(await readers(stored('mcp', EARLIER))).toEqual([]);
  });

  test('is not confused with one that people held without an agent, which all may read', async () => {
    expect(await readers(stored('slack', EARLIER))).toEqual(['sage', 'owl']);
  });
});
