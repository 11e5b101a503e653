// What the fixtures hold. A feature that adds a table adds a use of it here.
import { join } from 'node:path';
import { GitRepo } from '../../../server/testing/git-repo.ts';
import { HermesHistory, writeMemoryFile } from '../../../server/testing/hermes-home.ts';
import { itemAt } from '../../bench/generator/random.ts';
import { startBridge } from '../../support/bridge.ts';
import { pythonPackage } from '../../support/python-package.ts';
import { program, type Sandbox } from '../../support/sandbox.ts';
import { type Server, startServer } from '../../support/server.ts';

const PAIR = { subject_peer_id: 'ada', observer_peer_id: 'sage' };
const HOME = 'Ada lives in Turku';

/** A store that only hermes-local-memory has written. */
export function writeWithPython(sandbox: Sandbox): Promise<string> {
  return pythonPackage(sandbox).writeStore({
    peers: [
      { id: 'ada', display_name: 'Ada Väinölä', kind: 'human', metadata: { pronouns: 'she/her' } },
      { id: 'sage', display_name: 'Sage', kind: 'ai' },
    ],
    aliases: [{ alias: 'telegram:1', peer_id: 'ada', source: 'telegram', confidence: 0.9, verified: true }],
    sessions: [{ id: 'chat', platform: 'telegram', title: 'Moving house' }],
    messages: [
      { session_id: 'chat', peer_id: 'ada', role: 'user', content: "I've moved to Turku 🎉\n引っ越しました" },
      { session_id: 'chat', peer_id: 'sage', role: 'assistant', content: 'How is the new flat?' },
    ],
    facts: [
      { id: 'home', ...PAIR, content: HOME, status: 'active', evidence_message_ids: [1] },
      { id: 'old-home', ...PAIR, content: 'Ada lives in Oulu', status: 'superseded' },
      { id: 'guess', ...PAIR, content: 'Ada learns Japanese', status: 'candidate', confidence: 0.6 },
      { id: 'wrong', ...PAIR, content: 'Ada has a cat', status: 'retracted' },
    ],
    cards: [{ ...PAIR, items: ['Name: Ada', 'Says "moi"'] }],
    summaries: [{ session_id: 'chat', content: 'Ada moved.', covered_from_message_id: 1, covered_to_message_id: 2 }],
  });
}

async function review(server: Server): Promise<void> {
  const api = server.api.bind(server);
  const propose = (type: string, fields: object): Promise<{ id: string }> =>
    api('propose', { body: { schema: `hermes-local-memory.${type}-patch.v1`, ...fields } });
  const fact = (content: string): object => ({ subject_peer_id: 'ada', content, evidence_message_ids: [1] });
  const newest = async (): Promise<{ params: { id: string }; revision: number }> => {
    const { id, revision } = itemAt((await api('listProposals', { query: { status: 'all' } })).items, 0);
    return { params: { id }, revision };
  };

  await propose('reflection', {
    session_id: 'chat',
    observer_peer_id: 'sage',
    new_candidate_facts: [{ ...fact('Ada rows on Sundays'), confidence: 0.8 }],
    session_summary: { content: 'Ada moved, and rows.', covered_from_message_id: 1, covered_to_message_id: 2 },
  });
  const { params, revision } = await newest();
  await api('approve', { params, body: { revision } });
  await propose('consolidation', { ...PAIR, new_facts: [{ content: 'Ada dislikes boats' }] });
  await api('reject', { params: (await newest()).params, body: { reason: 'She never said so.' } });
  await propose('card-review', { ...PAIR, card_replace: ['Name: Ada', 'Rows on Sundays'] });
  await propose('peer-review', { human_prompts: [{ peer_id: 'telegram:2', question: 'Is this Ada?' }] });
  for (const { id } of (await api('listQuestions')).items.slice(0, 1))
    await api('answer', { params: { id }, body: { answer: 'different', peer_id: 'ada' } });

  const { history_id } = await api('addFact', {
    body: { peer: 'ada', observer: 'sage', content: 'Ada plays the oboe' },
  });
  await api('undo', { params: { id: history_id ?? '' }, body: { reason: 'That is her sister.' } });
  await api('editPeer', { params: { id: 'ada' }, body: { owner: true } });
  await api('editTeam', { body: { team: 'home', create: true, add: ['sage'] } });
  await api('editProfile', { body: { agent: 'sage', weights: { preference: 1.5 } } });
  const shared = (await api('listFacts')).items.slice(0, 1).map(({ id }) => id);
  await api('shareFacts', { body: { ids: shared, grant: ['team:home', 'groups'] } });

  const ada = { peer: 'ada', observer: 'sage' };
  const { fact_id } = await api('addFact', {
    body: { ...ada, content: 'Ada works at the mill', valid_from: '2019-08-01', pinned: true },
  });
  await api('addFact', {
    body: { ...ada, content: 'Ada works at the harbour', replaces: fact_id, valid_from: '2026-02-01' },
  });
  const trip = await api('addFact', { body: { ...ada, content: 'Ada is in Rome', valid_from: '2026-02-10' } });
  await api('endFacts', { body: { ids: [trip.fact_id], valid_until: '2026-02-14T18:00:00Z' } });

  const hobbies = ['Ada knits', 'Ada skis tomorrow', 'Ada bakes rye bread'];
  const draft = await propose('consolidation', { ...PAIR, new_facts: hobbies.map((content) => ({ content })) });
  await api('editChange', { params: { id: draft.id, change: 'c1' }, body: { content: 'Ada knits socks' } });
  await api('editChange', { params: { id: draft.id, change: 'c3' }, body: { decision: 'reject' } });
  const { items } = await api('secondLookPacket');
  const verdicts = items.map(({ id, content }) =>
    content === 'Ada knits socks'
      ? { id, verdict: 'unsupported', reason: 'No message says so.' }
      : { id, verdict: 'ok' },
  );
  await api('secondLook', { body: { verdicts } });
  await api('addGoldenCases', { body: { id: 'home', query: 'Where does Ada live?', expected: ['Turku'] } });
}

async function dismissAFinding(server: Server): Promise<void> {
  const pair = { peer: 'ada', observer: 'sage' };
  for (const content of ['Ada has 2 oars', 'Ada has 3 oars', 'Ada races tomorrow', 'Ada sails tonight'])
    await server.api('addFact', { body: { ...pair, content } });
  const [finding] = (await server.api('listFindings', { query: { kind: 'dated' } })).items;
  await server.api('dismissFinding', { params: { id: finding?.id ?? '' } });
  await server.api('packet', { params: { type: 'consolidation' }, query: { ...pair, cursor: 'resume' } });
}

/** A store that the built command has written, through each of its entry points. */
export async function writeWithMemdesk(sandbox: Sandbox, bin: string): Promise<string> {
  const db = join(sandbox.folder, 'memdesk.sqlite');
  const memdesk = program(sandbox, process.execPath, bin, '--db', db);
  const ada = ['--peer', 'ada', '--observer', 'sage'];
  await memdesk.output(['config', 'set', 'context.budget', '900']);

  const bridge = startBridge(sandbox, bin, db, { session_id: 'chat', agent: 'sage', user_peer: 'ada' });
  try {
    await bridge.ask({ method: 'capture', turn_id: 'first', user: 'I row on Sundays 🚣', assistant: 'Where?' });
    await memdesk.output(['fact', 'add', HOME, ...ada]);
    await memdesk.output(['alias', 'add', 'telegram:1', '--peer', 'ada']);
    await bridge.ask({ method: 'recall', query: 'Where do I live?' });
    await memdesk.output(['config', 'set', 'recall.shadow', 'true']);
    await bridge.ask({ method: 'recall', query: 'What is near Turku?' });
    await bridge.ask({ method: 'tool', name: 'memory_conclude', args: { content: 'Ada drinks green tea' } });
  } finally {
    await bridge.end();
  }

  const home = join(sandbox.folder, 'hermes');
  writeMemoryFile(home, 'USER.md', 'Prefers short answers');
  new HermesHistory(home)
    .session('earlier', { source: 'telegram', user_id: '2' })
    .say('earlier', ['Is the ferry running?', '>It is.', 'My locker code is 4417'])
    .db.close();
  const imported = ['--assistant-peer', 'sage', '--apply'];
  await memdesk.output([
    'import',
    'hermes-markdown',
    '--source-dir',
    join(home, 'memories'),
    '--user-peer',
    'ada',
    ...imported,
  ]);
  await memdesk.output(['import', 'hermes-sessions', '--hermes-home', home, ...imported]);
  const locker = (await memdesk.json<{ id: number; content: string }[]>(['messages'])).find(({ content }) =>
    /4417/.test(content),
  );
  await memdesk.output(['forget', '--message', String(locker?.id), '--apply', '--yes']);

  const bundle = [
    {
      schema: 'memdesk.bundle.v1',
      share: 'global',
      team_id: null,
      origin: 'laptop',
      exported_at: '2026-03-01T10:00:00.000Z',
      lines: 3,
    },
    { type: 'peer', id: 'ada', display_name: 'Ada', kind: 'human' },
    { type: 'peer', id: 'scout', display_name: 'Scout', kind: 'ai' },
    {
      type: 'fact',
      id: 'bike',
      ...PAIR,
      observer_peer_id: 'scout',
      kind: 'note',
      content: 'Ada cycles to work',
      confidence: 1,
      valid_from: '2025-05-01',
      valid_until: null,
      pinned: false,
    },
  ];
  const input = bundle.map((line) => JSON.stringify(line)).join('\n');
  const { proposal_id } = await memdesk.json<{ proposal_id: string }>(['import', 'bundle', '-'], { input });

  const repo = new GitRepo(join(sandbox.folder, 'boathouse')).commit('Add the rules', {
    'AGENTS.md': '# Boats\n\nRinse the oars.\n',
  });
  await memdesk.output(['import', 'repo', repo.folder]);

  const server = await startServer(sandbox, [bin, 'serve', '--db', db, '--port', '0', '--no-open']);
  await server
    .api('approve', { params: { id: proposal_id }, body: { revision: 1 } })
    .then(() => review(server))
    .then(() => dismissAFinding(server))
    .finally(() => server.stop());
  await memdesk.output(['index']);
  return db;
}
