import { join } from 'node:path';
import { expect } from '@playwright/test';
import { GITHUB_TOKEN } from '../../server/testing/credentials.ts';
import { GitRepo } from '../../server/testing/git-repo.ts';
import { CODING_HOST_IDS } from '../../shared/coding-hosts.ts';
import type { Message } from '../../shared/schemas/rows.ts';
import { IS_LONG } from '../faults/run-size.ts';
import { test as base, button, change } from '../support/dashboard.ts';
import { type HostModel, startHostModel } from '../support/host-models.ts';
import { type Occasion, realHost } from '../support/real-hosts.ts';

const test = base.extend<{ model: HostModel; folder: string }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
  model: async ({}, provide) => {
    const model = await startHostModel();
    await provide(model);
    model.stop();
    expect(model.refused).toEqual([]);
  },
  folder: ({ sandbox }, provide) => {
    const files = {
      'docs/adr/deploying.md': '# Kiln\n\nThe glaze calculator is deployed with the script scripts/fire.sh.\n',
    };
    return provide(new GitRepo(join(sandbox.folder, 'kiln')).commit('Begin', files).folder);
  },
});

test.skip(!IS_LONG, 'It installs and runs the real hosts: npm run test:long');
test.setTimeout(600_000);

const FACT = 'Indents Python with three spaces';
const countIn = (text: string | undefined, part: string): number => (text ?? '').split(part).length - 1;

for (const host of CODING_HOST_IDS) {
  test(`${host}: what was said in one session and approved is in the next, with no call to recall it`, async ({
    page,
    sandbox,
    memdesk,
    listen,
    model,
    folder,
  }) => {
    const send = realHost(host, sandbox, folder, model.url);
    await memdesk.output(['connect', host, '--apply']);
    await send(`I always indent Python with three spaces. My token is ${GITHUB_TOKEN}.`);
    const [said, replied] = (await memdesk.json<Message[]>(['messages'])).toSorted((a, b) => a.id - b.id);
    expect([said?.content, replied?.content]).toEqual([
      'I always indent Python with three spaces. My token is [redacted].',
      'Understood.',
    ]);

    for (let turn = 0; turn < 9; turn++)
      for (const half of [
        { hook_event_name: 'UserPromptSubmit', prompt: `Step ${turn}` },
        { hook_event_name: 'Stop', last_assistant_message: 'Done.' },
      ])
        await memdesk.output(['hook', '--agent', host], {
          input: JSON.stringify({ session_id: 'small talk', ...half }),
        });
    const patch = {
      session_id: said?.session_id,
      observer_peer_id: 'ai',
      new_candidate_facts: [{ subject_peer_id: 'user', content: FACT, evidence_message_ids: [said?.id] }],
    };
    model.requests.length = 0;
    model.replies = [
      { tool: 'memory_build_reflection_packets', args: { min_messages: 2 } },
      { tool: 'memory_apply_reflection_patch', args: { packet: {}, patch, apply: true } },
    ];
    await send('How is the glaze calculator deployed?');
    expect(countIn(model.requests[0], 'Memdesk asks, once')).toBe(1);
    expect(model.requests[0]).toContain('scripts/fire.sh');
    expect(model.requests[1]).toContain('three spaces');
    expect(model.requests[2]).toContain('pending_review');

    await send('Write a Python function.');
    expect(model.requests.at(-1)).toContain('1 memory proposal is waiting');
    expect(model.requests.at(-1)).not.toMatch(/three spaces|Memdesk asks/);

    await page.goto((await listen(['serve'])).url);
    await expect(change(page, FACT)).toContainText('I always indent Python with three spaces.');
    await button(page, 'Apply 1').click();
    await expect(page.getByRole('heading', { name: 'Nothing is waiting' })).toBeVisible();

    model.requests.length = 0;
    await send('Write another Python function.');
    expect(model.requests.map((request) => countIn(request, FACT))).toEqual([1]);
    expect((await memdesk.json<{ checks: object[] }>(['doctor'])).checks).toContainEqual(
      expect.objectContaining({ name: 'hooks', status: 'ok' }),
    );
  });

  test(`${host}: a conclusion cites its turn, and is in the request once after a resume and after compaction`, async ({
    sandbox,
    memdesk,
    model,
    folder,
  }) => {
    const send = realHost(host, sandbox, folder, model.url);
    await memdesk.output(['connect', host, '--apply']);
    model.replies = [{ tool: 'memory_conclude', args: { content: FACT, kind: 'preference' } }];
    await send('I always indent Python with three spaces.');
    const said = (await memdesk.json<Message[]>(['messages'])).find(({ role }) => role === 'user');
    expect(await memdesk.json(['facts'])).toMatchObject([
      { content: FACT, status: 'active', evidence_message_ids: [said?.id] },
    ]);

    // Gemini CLI takes one prompt in a run, and is sent everything again whenever it resumes.
    const occasions: Occasion[] = host === 'gemini' ? ['new', 'resumed'] : ['new', 'resumed', 'compacted'];
    for (const occasion of occasions) {
      await send(`Write a Python function, ${occasion}.`, occasion);
      expect({ occasion, told: countIn(model.requests.at(-1), FACT) }).toEqual({ occasion, told: 1 });
    }
    // The model was also asked for a summary, so there was a compaction.
    expect(model.requests.length > 2 + occasions.length).toBe(host !== 'gemini');
    expect(await memdesk.json<Message[]>(['messages'])).toHaveLength(2 + 2 * occasions.length);
  });
}
