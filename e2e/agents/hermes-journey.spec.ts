import { join } from 'node:path';
import { expect } from '@playwright/test';
import type { Message } from '../../shared/schemas/rows.ts';
import { button, change } from '../support/dashboard.ts';
import { test, toolResults } from '../support/hermes-agent.ts';
import type { ChatRequest, Reply } from '../support/scripted-model.ts';

const SAID = 'I bake rye bread on Sundays. My sister dragged me to the opera once.';
const ANSWERED = 'That sounds like a good Sunday.';
const TRUE = 'Bakes rye bread on Sundays';
const FALSE = 'Adores the opera';
const REPLY_NOTE = '[Replying to your previous message: "Bread."]\n\n';
const QUESTION = 'Plan my Sunday: bread or opera?';

interface ReflectionPacket {
  session: { id: string };
  observer_peer_id: string;
  message_window: Message[];
}

function userMessages(request: ChatRequest | undefined): (string | null)[] {
  return request?.messages.filter(({ role }) => role === 'user').map(({ content }) => content) ?? [];
}

/** Asks for a packet, and answers it with one sound fact and one that reads too much into the message. */
function reflect(request: ChatRequest): Reply {
  const [built, applied] = toolResults(request) as { plan?: { packets: ReflectionPacket[] } }[];
  if (!built) return { tool: 'memory_build_reflection_packets', args: { min_messages: 2 } };
  const packet = built.plan?.packets[0];
  const said = packet?.message_window.find(({ content }) => content === SAID);
  if (applied || !packet || !said) return 'I have reflected.';
  const patch = {
    session_id: packet.session.id,
    observer_peer_id: packet.observer_peer_id,
    new_candidate_facts: [TRUE, FALSE].map((content) => ({
      subject_peer_id: said.peer_id,
      content,
      evidence_message_ids: [said.id],
    })),
  };
  return { tool: 'memory_more', args: { tool: 'memory_apply_reflection_patch', args: { packet, patch, apply: true } } };
}

test('Hermes remembers the fact that a person approved, and not the one they skipped', async ({
  hermes,
  model,
  memdesk,
  python,
  serve,
  page,
}) => {
  test.setTimeout(400_000);
  const db = join(hermes.home, 'memory/local_memory.sqlite');

  await test.step('the plugin is installed and Hermes finds it', async () => {
    await memdesk.output(['install-shim', '--hermes-home', hermes.home]);
    await memdesk.output(['init']);
    await memdesk.output(['config', 'set', 'review.policy', 'strict']);
    await hermes.output(['config', 'set', 'memory.provider', 'memdesk']);
    const status = await hermes.output(['memory', 'status']);
    expect(status).toMatch(/Provider: +memdesk/);
    expect(status).toMatch(/Plugin: +installed/);
    expect(status).toMatch(/Status: +available/);
  });

  await test.step('a first conversation is captured', async () => {
    let bridgesMeanwhile = 0;
    const { session } = await hermes.chat(SAID, async () => {
      bridgesMeanwhile = await hermes.bridges();
      return ANSWERED;
    });
    const messages = await python.json<Message[]>(['--db', db, 'messages', '--session', session]);
    expect(messages).toMatchObject([
      { role: 'user', content: SAID },
      { role: 'assistant', content: ANSWERED },
    ]);
    expect(bridgesMeanwhile).toBe(1);
    await expect.poll(() => hermes.bridges()).toBe(0);
  });

  await test.step('the agent reflects, and is told that its facts wait for review', async () => {
    const { requests } = await hermes.chat('Reflect on our conversations.', reflect);
    expect(requests.map(toolResults).at(-1)).toMatchObject([
      { success: true, plan: { counts: { packets: 1 } } },
      { success: true, status: 'pending_review', proposal_id: expect.any(String) },
    ]);
  });

  await test.step('neither fact reaches the model while it waits', async () => {
    const { requests } = await hermes.chat(QUESTION, () => 'I cannot say.');
    expect(userMessages(requests[0])).toEqual([expect.stringContaining(QUESTION)]);
    for (const fact of [TRUE, FALSE]) expect(JSON.stringify(requests)).not.toContain(fact);
  });

  await test.step('a person approves one and skips the other', async () => {
    await page.goto((await serve(db)).urlOf('/review'));
    await expect(change(page, TRUE)).toContainText(SAID);
    await button(change(page, FALSE), 'Skip').click();
    await button(page, 'Apply 1').click();
    await expect(page.getByRole('heading', { name: 'Nothing is waiting' })).toBeVisible();
  });

  await test.step('a new process sends the approved fact alone, and replays it on the next turn', async () => {
    const { session, requests } = await hermes.chat(QUESTION, () => 'Bread.');
    const [asked] = userMessages(requests[0]);
    expect(asked).toMatch(new RegExp(`<memory-context>.*${TRUE}.*</memory-context>`, 's'));
    expect(JSON.stringify(requests)).not.toContain(FALSE);

    const resumed = await hermes.chat(`${REPLY_NOTE}And after lunch?`, () => 'A walk.', ['--resume', session]);
    expect(userMessages(resumed.requests[0])).toEqual([asked, expect.stringContaining('And after lunch?')]);
    const messages = await python.json<Message[]>(['--db', db, 'messages', '--session', session]);
    expect(messages.map(({ content }) => content)).toEqual([QUESTION, 'Bread.', 'And after lunch?', 'A walk.']);
  });

  await test.step("an import of Hermes' history finds every message captured, the reply too", async () => {
    const args = ['import', 'hermes-sessions', '--hermes-home', hermes.home, '--dry-run', '--json'];
    expect(JSON.parse(await memdesk.output(args))).toMatchObject({ counts: { messages: 0 } });
  });

  await expect.poll(() => hermes.bridges()).toBe(0);
  expect(hermes.destinations()).toEqual([model.address]);
});
