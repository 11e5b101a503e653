import { expect, test } from 'vitest';
import { armour } from '../../testing/credentials.ts';
import { paragraphsOf } from './paragraphs.ts';

test('a paragraph has its line and its headings, and fenced code stays whole', () => {
  const code = '```sh\n# not a heading\n\nmake\n```';
  expect(paragraphsOf(`Guide\n=====\n\n## Build\nRun make\nfirst.\n\n${code}\n\n## Use tabs\n`)).toEqual([
    { line: 5, heading: 'Guide > Build', content: 'Run make\nfirst.' },
    { line: 8, heading: 'Guide > Build', content: code },
    { line: 14, heading: 'Guide', content: 'Use tabs' },
  ]);
});

test('a short list is one passage, a long one is split by item, and no word of a huge paragraph is lost', () => {
  expect(paragraphsOf('- one\n- two')).toHaveLength(1);
  const item = `- ${'word '.repeat(50)}\n  - nested`;
  expect(paragraphsOf(`${item}\n${item}`).map(({ line }) => line)).toEqual([1, 3]);
  const words = Array.from({ length: 1_500 }, (_, number) => `w${number + 1}`);
  const pieces = paragraphsOf(words.join('\n'));
  expect(pieces.length).toBeGreaterThan(2);
  expect(pieces.flatMap(({ content }) => content.split('\n'))).toEqual(words);
  for (const { line, content } of pieces) expect(content.split('\n')[0]).toBe(`w${line}`);
});

test('prose between the names of the first and last line of a key stays', () => {
  const content = `A key opens with ${armour('BEGIN')}, is never committed, and closes with ${armour('END')}.`;
  expect(paragraphsOf(content)).toMatchObject([{ content }]);
});

test('secrets are redacted, and what follows a key keeps its line', () => {
  const key = '-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4\n\nMIIBOgIBAAJBAK\n-----END RSA PRIVATE KEY-----';
  expect(paragraphsOf(`${key}\n\nUse password: hunter2hunter2`)).toMatchObject([
    { line: 1, content: '[redacted]' },
    { line: 7, content: 'Use password: [redacted]' },
  ]);
});
