import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PATCH_TYPES } from '../../shared/patch-types.ts';
import { readJson } from '../../shared/text/read-json.ts';
import { redactSecrets } from '../../shared/text/secrets.ts';
import { speechIn } from '../importers/conversation-text.ts';
import { parseEntries } from '../importers/hermes/entries.ts';
import { parseCaseFile, readCases } from '../recall/golden/read-cases.ts';
import { asDataLine } from '../recall/text/prompt-text.ts';
import { JUNK_TIMEOUT, junkBytes, junkText, mutated, refusalOf, runs } from '../testing/junk.ts';
import { anyPatch, furnishedDesk, GOLDEN_CASE, PATCHES } from '../testing/plausible.ts';
import { textOf } from '../testing/text.ts';
import { readShadowLog } from './shadow/read-log.ts';

const SHADOW_RECORD = { top_k_hit_rate: 1, candidate_latency_ms: 2, acl_zero_leakage: true, go_no_go: 'GO' };

function files(valid: fc.Arbitrary<unknown>): fc.Arbitrary<Buffer> {
  const json = mutated(valid).map((value) => JSON.stringify(value));
  return junkBytes(
    fc.oneof(
      json,
      json.map((line) => `${line}\n${line}\n`),
      json.map((code) => `Here:\n\`\`\`json\n${code}\n\`\`\``),
    ),
  );
}

test('junk in a file of JSON, golden cases or shadow records is read or refused in words', JUNK_TIMEOUT, async () => {
  const { store } = furnishedDesk();
  await fc.assert(
    fc.asyncProperty(
      files(anyPatch),
      files(fc.constant(GOLDEN_CASE)),
      files(fc.constant(SHADOW_RECORD)),
      async (json, cases, log) => {
        for (const read of [
          () => readJson(textOf(json)),
          () => readCases(store, parseCaseFile(textOf(cases))),
          () => readShadowLog(textOf(log)),
        ])
          expect(await refusalOf(read)).not.toBe('');
      },
    ),
    runs(300),
  );
});

test.for(PATCH_TYPES)('a spoilt %s patch is refused, or can be approved and undone', JUNK_TIMEOUT, async (type) => {
  const desk = furnishedDesk();
  for (const id of desk.queue()) desk.other.prepare('DELETE FROM desk_asks WHERE proposal_id = ?').run(id);
  await fc.assert(
    fc.asyncProperty(mutated(fc.constant(PATCHES[type])), async (body) => {
      await refusalOf(() => {
        const historyId = desk.approve(desk.propose(body).id);
        if (historyId) desk.undo(historyId);
      });
      expect([desk.facts(), desk.card()]).toEqual([['Likes tea', 'Rides a bicycle'], ['Potter']]);
    }),
    runs(80),
  );
});

/** What the readers of free text look for. A pattern that backtracks over a long run of one would never end. */
const MARKERS = [
  ...[
    ' ',
    '\n',
    ' \n',
    '`',
    '```a\n',
    '~~~\n{',
    '{',
    '{}',
    '§\n',
    '- a\n',
    ' a\n',
    '#',
    '<',
    '< ',
    'a',
    '1.',
    '-',
    '\u200d',
  ],
  ...[
    '<memory-context>',
    '\n<memory-context>',
    '[System note:',
    '[PRIOR CONTEXT]',
    '[CONTEXT SUMMARY]',
    '--- END OF CONTEXT SUMMARY',
  ],
  ...['[IMPORTANT: The user has invoked the ', ' skill bundle,', '[Recent channel messages', '\n[New message'],
  ...['password=', 'Bearer ', 'eyJ', 'sk-', '://a:', 'curl -u ', '-----BEGIN PRIVATE KEY-----'],
];

test('the readers of free text get through junk, and through a long run of any marker', JUNK_TIMEOUT, async () => {
  const marker = fc.constantFrom(...MARKERS);
  const read = async (text: string): Promise<void> => {
    expect(speechIn(text).length).toBeLessThanOrEqual(text.length);
    expect(redactSecrets(`${text} ghp_${'a'.repeat(30)}`)).not.toContain('ghp_');
    expect(parseEntries(text)).not.toContain('');
    expect(asDataLine(text, 1_200)).not.toMatch(/\p{Cc}|```/u);
    await refusalOf(() => parseCaseFile(text));
  };
  const mixed = fc.array(fc.oneof(marker, junkText)).map((parts) => parts.join(''));
  await fc.assert(fc.asyncProperty(mixed, read), runs(200));
  for (const run of MARKERS) await read(`\`\`\`\n${run.repeat(200_000 / run.length)}x`);
});
