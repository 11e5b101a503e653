import { expect, test } from 'vitest';
import type { FoundSources } from '../../shared/routes/imports.ts';
import { apiOf } from '../testing/api.ts';
import { Desk } from '../testing/desk.ts';
import { Home, jsonLines } from '../testing/imports/other-programs.ts';

test('each usual place that holds something is found, and a request can name no other', async () => {
  const home = new Home();
  const graph = jsonLines([{ type: 'relation', from: 'Ada', to: 'Acme', relationType: 'works_at' }]);
  home.write('.claude/projects/-app/memory/tea.md', 'Drinks oolong');
  home.write('.codex/AGENTS.md', Buffer.from('- Café', 'latin1'));
  home.write('.gemini/GEMINI.md', '- Rows\n- Sails');
  home.write('.gemini/tmp/app/memory/MEMORY.md', '\n');
  home.write('.openclaw/workspace/MEMORY.md', '- Dives');
  home.write('.npm/_npx/1/node_modules/@modelcontextprotocol/server-memory/dist/memory.jsonl', graph);
  home.write(
    '.codex/config.toml',
    `MEMORY_FILE_PATH = ${JSON.stringify(home.write('graph.jsonl', graph.slice(0, -9)))}`,
  );
  home.amosStore(['Swims']);
  const call = await apiOf(new Desk().store);
  const { others = [] } = (await call('GET', '/api/imports/sources')).json<FoundSources>();
  expect(others.map(({ name, facts, failure }) => [name, failure ?? facts])).toEqual([
    ['Codex instructions', expect.stringContaining('not valid UTF-8')],
    ['Gemini CLI', 2],
    ['Claude Code', 1],
    ['OpenClaw', 1],
    ['MCP memory server', expect.stringContaining('cut off')],
    ['MCP memory server', 1],
    ['AgentMemoryOS', 1],
  ]);
  const source = { kind: 'found', path: home.write('diary.md', '- Private') };
  expect((await call('POST', '/api/imports', { mode: 'dry-run', source })).json()).toMatchObject({
    error: { code: 'not_found' },
  });
});
