import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { markdownSource } from '../importers/hermes/markdown.ts';
import { runImport } from '../importers/run.ts';
import { indexNextBatch } from '../recall/search/indexer.ts';
import { OPERATOR } from '../review/draft.ts';
import { editDraft, endChanges, factChanges, newFactChange } from '../review/edits-in-place.ts';
import { submit } from '../review/submit.ts';
import { setSetting } from '../store/tables/settings.ts';
import { usesOf } from '../store/tables/uses.ts';
import { Chat } from '../testing/chat.ts';
import { Desk, PAIR, scratchFolder } from '../testing/desk.ts';
import { editAsPerson } from '../testing/edits.ts';
import { writeMemoryFile } from '../testing/hermes-home.ts';
import { explainContext } from './explain-context.ts';

/** More facts than the budget holds, all newer than those of a test. */
function crowded(): Desk {
  const desk = new Desk();
  setSetting(desk.store, 'time.zone', 'UTC');
  desk.other.transaction(() => {
    for (let n = 0; n < 400; n += 1)
      desk.fact(`filler${n}`, `Has a jar of buttons, no. ${n}`, { created_at: '2026-03-01 00:00:00' });
  })();
  while (indexNextBatch(desk.store));
  return desk;
}

const edit = (desk: Desk, id: string, dates: object): string =>
  editAsPerson(desk, ...factChanges(desk.store, id, dates));

async function started(desk: Desk, conversation = {}): Promise<Chat> {
  const chat = new Chat(desk, conversation);
  await chat.send('start');
  return chat;
}

describe('an open conversation', () => {
  test('is told of a replacement and of its undo, whatever its turns are about', async () => {
    const desk = crowded();
    desk.fact('ghent', 'Lives in Ghent');
    const chat = await started(desk);
    expect(await chat.recall('Is Ghent rainy?')).toContain('- Lives in Ghent (2026-02-01)');
    expect(await chat.recall('What is 17 times 3?')).toBe('');

    const porto = {
      peer: 'ada',
      observer: 'sage',
      kind: 'note',
      content: 'Lives in Porto',
      valid_from: '2026-02-20',
      replaces: 'ghent',
    };
    const entry = editAsPerson(desk, newFactChange(desk.store, porto));
    expect(await chat.recall('Thanks, and for tea?')).toBe(
      '# Local Memory\n\n## Durable facts\n- Lives in Porto (2026-02-20)\n\n## No longer true\n- Lives in Ghent',
    );
    desk.undo(entry);
    expect(await chat.recall('And for coffee?')).toBe(
      '# Local Memory\n\n## Durable facts\n- Lives in Ghent (2026-02-01)\n\n## No longer true\n- Lives in Porto',
    );
  });

  test('is told of a new date, and of what ends or starts by the clock', async () => {
    const desk = crowded();
    desk.fact('rome', 'Is in Rome');
    edit(desk, desk.fact('job', 'Works at Acme'), { valid_from: '2026-03-15' });
    const chat = await started(desk);
    expect(await chat.recall('Is Acme in Rome?')).not.toContain('Acme');

    edit(desk, 'rome', { valid_until: '2026-03-14' });
    expect(await chat.recall('Hello')).toBe(
      '# Local Memory\n\n## Durable facts\n- Is in Rome (2026-02-01, until 2026-03-14)',
    );
    desk.time = new Date('2026-03-15T00:00:00Z');
    expect(await chat.recall('Hello')).toBe(
      '# Local Memory\n\n## Durable facts\n- Works at Acme (2026-03-15)\n\n## No longer true\n- Is in Rome',
    );
    expect(await chat.recall('Hello')).toBe('');
  });

  test('that an earlier release sent labelled lines has none of them taken back', async () => {
    const desk = new Desk();
    const chat = await started(desk, { session_id: 'open' });
    const lines = [
      {
        text: '- Rows (on Sundays) (kind=note, source=manual)',
        section: 'durable',
        fact_id: desk.fact('f', 'Rows (on Sundays)'),
      },
    ];
    desk.insert('desk_sent', {
      session_id: 'open',
      observer_peer_id: 'sage',
      lines_json: JSON.stringify(lines),
      sent_at: '2026-03-09 00:00:00',
    });
    expect(await chat.recall('Hello')).toMatch(/## Durable facts\n- Rows \(on Sundays\) \(2026-\d\d-\d\d\)$/);
  });
});

test('a new session is told what recent ones were about, and a guest only of those that they had alone', async () => {
  const desk = new Desk();
  setSetting(desk.store, 'time.zone', 'UTC');
  const sessions = {
    alone: ['ada', 'sage'],
    group: ['ada', 'ben', 'sage'],
    bens: ['ben', 'sage'],
    echoes: ['ada', 'echo'],
  };
  desk.peer('echo', 'Echo', 'ai');
  for (const [index, [session, peers]] of Object.entries(sessions).entries()) {
    const ids = peers.map((peer) => desk.say(peer, 'Hello', { session, at: `2026-03-0${index + 1} 10:00:00` }));
    desk.insert('summaries', {
      id: session,
      scope: 'session',
      scope_id: session,
      content: `Talk ${session}`,
      covered_to_message_id: ids[0] ?? 0,
    });
  }
  expect(desk.context()).toContain('## Recent sessions\n- Talk group (2026-03-02)\n- Talk alone (2026-03-01)\n\n');
  expect(desk.context({ session: 'alone' })).toMatch(
    /summary\n- Talk alone .*\n\n## Recent sessions\n- Talk group .*\n\n/,
  );
  const chat = await started(desk);
  expect(await chat.recall('Hello')).toContain('## Recent sessions\n- Talk alone (2026-03-01)\n\n');
  expect(await chat.recall('Hello again')).toBe('');
});

test("a fact's uses are counted in the commits that a turn makes anyway, and outlive the log", async () => {
  const desk = new Desk();
  setSetting(desk.store, 'injections.keep_days', 0);
  desk.fact('f', 'Owns a kayak');
  const chat = await started(desk);
  const commitsOf = async (query: string, isSearched: boolean): Promise<number> => {
    const before = desk.store.version();
    await chat.recall(query, true);
    if (isSearched) await chat.tool('memory_search', { query });
    await chat.turn(query);
    await chat.send('end');
    return desk.store.version() - before;
  };
  const withNoUse = await commitsOf('thanks', false);
  expect([await commitsOf('kayak', true), usesOf(desk.store, 'f')]).toEqual([
    withNoUse,
    { use_count: 2, last_used_at: '2026-03-10 09:00:00' },
  ]);
});

describe("an entry of Hermes' own files", () => {
  async function imported(config?: string): Promise<{ desk: Desk; chat: Chat; home: string }> {
    const [desk, home] = [new Desk(), scratchFolder()];
    writeMemoryFile(home, 'USER.md', 'Ada is left-handed');
    if (config !== undefined) writeFileSync(join(home, 'config.yaml'), config);
    const source = markdownSource({ sourceDir: join(home, 'memories'), userPeer: 'ada', assistantPeer: 'sage' });
    await runImport(
      source,
      { existing: desk.store, open: async () => ({ store: desk.store, backupPath: null }) },
      OPERATOR,
      () => {},
    );
    desk.setCard([...desk.card(), 'Cellist']);
    return { desk, home, chat: await started(desk, { session_id: 'today', hermes_home: home }) };
  }

  test.each([
    [undefined, 0],
    ['memory: [', 0],
    ['memory:\n  memory_enabled: false', 0],
    ['memory:\n  user_profile_enabled: false', 2],
    ['memory:\r  user_profile_enabled: no', 2],
    ['\ufeffmemory:\r\n  user_profile_enabled: off\r\n', 2],
  ])('with the settings %j is in a turn %i times, and other clients are told it', async (config, times) => {
    const { desk, chat } = await imported(config);
    const text = await chat.recall('Am I left-handed?');
    expect([text.split('- Ada is left-handed').length - 1, text.includes('- Cellist')]).toEqual([times, true]);
    expect(desk.context()).toContain('left-handed');
  });

  test('that has ended here is disowned once a conversation, until it leaves the file, and never to a stranger', async () => {
    const { desk, chat, home } = await imported();
    const disowned = /## No longer true, though.*\n- Ada is left-handed/;
    const inNewChat = async (session_id: string, more = {}): Promise<string> =>
      (await started(desk, { session_id, hermes_home: home, ...more })).recall('Which hand?');
    expect(await chat.recall('Which hand?')).not.toMatch(disowned);
    const ids = desk.store.column<string>('SELECT id FROM facts');
    const endOn = (valid_until: string) =>
      submit(desk.store, editDraft(endChanges(desk.store, { ids, valid_until })), OPERATOR, 'apply');
    endOn('2026-03-15');
    expect(await chat.recall('Which hand then?')).not.toMatch(disowned);
    desk.time = new Date('2026-03-17T12:00:00Z');
    expect(await chat.recall('Which hand now?')).toMatch(disowned);
    expect(await chat.recall('And now?')).not.toContain('left-handed');
    expect(await inNewChat('next')).toMatch(disowned);
    expect(await inNewChat('other', { user_id: '2' })).not.toContain('left-handed');
    writeMemoryFile(home, 'USER.md', 'Ada is right-handed');
    expect(desk.card()).toContain('Ada is left-handed');
    expect(await inNewChat('last')).not.toContain('left-handed');
  });

  test('is absent from the Context screen as from the turn, which gets the same lines each time', async () => {
    const { desk, chat } = await imported();
    desk.fact('scissors', 'Owns pinking scissors');
    const reasons: string[][] = [];
    for (const query of ['[Replying to: "A kayak"]\n\nwhich scissors?', 'thanks', 'scissors again']) {
      const shown = explainContext(desk.store, {
        peer: 'ada',
        observer: 'sage',
        session: 'today',
        query,
        about: 'scissors',
      });
      expect(shown.text).toBe(await chat.recall(query));
      await chat.turn(query);
      reasons.push(shown.omitted.map(({ reason }) => reason));
    }
    expect(reasons).toEqual([['held_by_host'], ['acknowledgement'], ['held_by_host', 'already_sent']]);
    expect(
      explainContext(desk.store, { peer: PAIR.subject_peer_id, observer: 'sage', session: 'today' }).text,
    ).toContain('left-handed');
  });
});
