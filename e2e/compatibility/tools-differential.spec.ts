import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import type { ToolResult } from '../../server/agent/tools/call.ts';
import type { ToolSchema } from '../../server/agent/tools/table.ts';
import { ROOT } from '../setup/commands.js';
import { venvProgram } from '../setup/python.js';
import { runSql } from '../support/browsing.ts';
import { test } from '../support/fixtures.ts';
import { program } from '../support/sandbox.ts';
import { differences, lineDifferences, normalised, rowDifferences, rowsOf } from './differential/compare.ts';
import type { Stage } from './differential/step.ts';
import { writeStartingStore } from './differential/store.ts';
import { SCENES, type Scene } from './differential/tools.ts';

interface Played {
  tools: ToolSchema[];
  results: Record<string, ToolResult>;
  rows: Record<string, unknown>;
}

const NOOR_AND_PIP = { session_id: 'chat', session_title: 'The studio', platform: 'cli', agent_identity: 'pip' };

async function playBoth({ sandbox, python, memdesk }: Stage, scene: Scene): Promise<[Played, Played]> {
  const start = join(sandbox.folder, 'start.sqlite');
  await writeStartingStore(python, start, { aliases: [{ alias: 'cli:default', peer_id: 'noor', verified: true }] });
  // As the Python provider leaves a session that it has opened.
  runSql(start, `UPDATE sessions SET external_id = 'default', updated_at = datetime() WHERE id = 'chat'`);
  const driver = program(sandbox, venvProgram('python'), join(ROOT, 'e2e/python/play_provider.py'));
  const input = JSON.stringify({ calls: scene.calls, initialize: { ...NOOR_AND_PIP, ...scene.initialize } });

  async function play(side: 'theirs' | 'ours'): Promise<Played> {
    const home = join(sandbox.folder, side);
    const db = join(home, 'memory/local_memory.sqlite');
    const env = { HERMES_HOME: home };
    mkdirSync(dirname(db), { recursive: true });
    copyFileSync(start, db);
    if (side === 'ours') {
      await memdesk.output(['install-shim', '--hermes-home', home], { env });
      await memdesk.output(['config', 'set', 'review.policy', 'auto'], { env });
    }
    const played = JSON.parse(normalised(await driver.output([side], { input, env }))) as Omit<Played, 'rows'>;
    return { ...played, rows: rowsOf(db) };
  }
  return Promise.all([play('theirs'), play('ours')]);
}

/** Their facts are labelled and ours dated, and we put a match ahead of the newest. */
function statementsIn(context: string): string {
  const lines = context.split('\n').map((line) => line.replace(/ \((?:kind=|\d{4}-)[^()]*\)$/, ''));
  return lines
    .filter((line) => line !== '## Relevant retrieved memories' && line !== '')
    .sort()
    .join('\n');
}

function resultDifferences(label: string, theirs: ToolResult, ours: ToolResult | undefined): string[] {
  if (theirs.success !== ours?.success) return [`${label}.success: ${theirs.success} → ${ours?.success}`];
  // Each has its own sentences for an error.
  if (!theirs.success) return ours.error ? [] : [`${label}.error: absent`];
  if (typeof theirs.context === 'string' && typeof ours.context === 'string')
    return lineDifferences(statementsIn(theirs.context), statementsIn(ours.context)).map((line) => `${label} ${line}`);
  return differences(label, theirs, ours);
}

for (const [topic, scene] of Object.entries(SCENES)) {
  test(`${topic}: the providers differ only as documented`, async ({ sandbox, python, memdesk }) => {
    const [theirs, ours] = await playBoth({ sandbox, python, memdesk }, scene);
    const results = Object.entries(theirs.results);
    const found = [
      ...results.flatMap(([label, result]) => resultDifferences(label, result, ours.results[label])),
      ...rowDifferences(theirs.rows, ours.rows),
    ];
    expect({
      fail: results.filter(([, { success }]) => !success).map(([label]) => label),
      differences: found.toSorted(),
    }).toEqual({
      fail: scene.fail ?? [],
      differences: Object.values(scene.differs ?? {})
        .flat()
        .toSorted(),
    });
  });
}

test("the Python provider's 17 tools come first, with its parameters, and the scenes call them all", async ({
  sandbox,
  python,
  memdesk,
}) => {
  const [theirs, ours] = await playBoth({ sandbox, python, memdesk }, { calls: {} });
  const signatureOf = ({ name, parameters: { properties, required } }: ToolSchema) => ({
    name,
    required,
    types: Object.fromEntries(Object.entries(properties).map(([key, { type, items }]) => [key, { type, items }])),
  });
  const expected = theirs.tools.map(signatureOf);
  expect(expected).toHaveLength(17);
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }];
  const added: Record<string, object> = {
    memory_search: { as_of: text, include_ended: flag },
    memory_context: { as_of: text },
    memory_conclude: { share: text, replaces: text, valid_from: text, valid_until: text, pinned: flag },
    memory_build_reflection_packets: { max_packets: { type: 'integer' } },
    memory_build_candidate_review_packet: { cursor: text },
    memory_build_card_review_packet: { cursor: text },
    memory_build_honcho_migration_review_packet: { cursor: text },
  };
  for (const { name, types } of expected)
    Object.assign(types, added[name], name.startsWith('memory_build_') && { max_chars: { type: 'integer' } });
  expect(ours.tools.slice(0, 17).map(signatureOf)).toEqual(expected);
  expect(ours.tools.slice(17).map(({ name }) => name)).toEqual([
    'memory_build_consolidation_packet',
    'memory_apply_consolidation_patch',
    'memory_search_messages',
    'memory_share',
    'memory_claim',
    'memory_release',
    'memory_build_second_look_packet',
    'memory_apply_second_look_patch',
    'memory_correct',
    'memory_more',
  ]);

  const called = Object.values(SCENES).flatMap(({ calls }) => Object.values(calls).flat());
  expect(called).toEqual(expect.arrayContaining(expected.map(({ name }) => name)));
});

test('the scenes show each difference in the table of tools, and none that the docs lack', () => {
  const docs = readFileSync(join(ROOT, 'docs/compatibility.md'), 'utf8');
  const rowsIn = (text = ''): unknown[] => [...text.matchAll(/^\| \*\*(.+?)\*\* \|/gm)].map(([, name]) => name);
  const [commands, tools] = docs.split('\n## Tools\n').map((part) => rowsIn(part));
  const named = Object.values(SCENES).flatMap(({ differs = {} }) => Object.keys(differs));
  expect(new Set(named.filter((name) => !commands?.includes(name)))).toEqual(new Set(tools));
});
