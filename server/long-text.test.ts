import { expect, test } from 'vitest';
import { decodeText } from '../shared/text/decode-text.ts';
import { plainForm } from '../shared/text/plain-form.ts';
import { redactSecrets } from '../shared/text/secrets.ts';
import { keyForm, lightForm, statementForm } from '../shared/text/text.ts';
import { parseEntries } from './importers/hermes/entries.ts';
import { parseBaseUrl } from './importers/honcho/client.ts';
import { paragraphsOf } from './importers/repo/paragraphs.ts';
import { hasWords } from './recall/claims.ts';
import { searchWords } from './recall/text/query.ts';
import { searchTermsOf } from './recall/text/word-parts.ts';
import { safetyFlags } from './review/checks/text.ts';
import { sanitisedId } from './review/identity/standing.ts';
import { armour, GROQ_KEY } from './testing/credentials.ts';
import { Desk, patch } from './testing/desk.ts';

// Nothing is timed: at this length, work that grows with its square runs for many minutes, far past a test's timeout.
const LENGTH = 1_000_000;
const run = (unit: string, length = LENGTH): string => unit.repeat(length / unit.length);

test('a message of unclosed quotations can be cited', () => {
  const desk = new Desk();
  const evidence_message_ids = [desk.say('ada', `Ben said "I keep bees" ${run('said “')}`)];
  desk.propose(patch('consolidation', { new_facts: [{ content: 'Keeps bees', evidence_message_ids }] }));
  expect(desk.view('p1').changes).toMatchObject([{ flags: [{ code: 'quoted_evidence' }] }]);
});

test('an account of a million hyphens gets its id', () => {
  expect(sanitisedId(`-a${run('-')}a-`)).toHaveLength(LENGTH + 2);
});

test('a topic of one endless word has words', () => {
  expect(hasWords(run('a'))).toBe(true);
});

test.each(['aB', 'A', 'ال', 'は', '에', 'a\u200c'])('one endless word of %j is indexed and searched for', (unit) => {
  expect([searchTermsOf(run(unit)).length, searchWords(run(unit, 6_000)).length]).not.toContain(0);
});

test('a file of carriage returns is decoded', () => {
  expect(decodeText(Buffer.from(`${run('\r')}a\r\r\nb`), { file: 'notes.md' }).slice(-4)).toBe('\na\nb');
});

test('a memory file of line separators is read', () => {
  expect(parseEntries(`a${run('\u2028')}b`)).toHaveLength(1);
});

test('a line of backticks that opens no fence is read', () => {
  expect(paragraphsOf(`${run('`')} a \`\n\nDecided`).at(-1)?.content).toBe('Decided');
});

test('a letter under a million accents is compared, searched and checked', () => {
  const text = `a${run('\u0301\u0316')}`;
  expect([lightForm(text).length, plainForm(text), safetyFlags([text])]).toEqual([text.length, 'a', []]);
});

test("slashes at the end of Honcho's address do not count", () => {
  expect(parseBaseUrl('http://localhost/v3///').pathname).toBe('/v3');
  expect(parseBaseUrl(`http://localhost/${run('/')}v3/`).pathname).toHaveLength(LENGTH + 3);
});

test.each(['(', '(a)', '"a ', 'a-', '. ', '–', "a'"])('a long run of %j is compared', (unit) => {
  const text = `a ${run(unit, LENGTH / 2)} b`;
  expect(keyForm(statementForm(text))).toBe(keyForm(text));
});

test.each([
  ...['token=', 'token= ', '?a=', '?key=', '://', '://a:', '://${', 'a', '1', 'a.', 'eyJ-', 'sk-', 'curl ', 'mysql '],
  ...['token: str | ', 'docker login -u a ', 'grant a to ', "PASSWORD 'a"],
  ...[armour('BEGIN'), `${armour('BEGIN')} Comment: `, armour('END'), 'Private-Lines: 1\n'],
])('a credential is found after a long run of %j', (unit) => {
  expect(redactSecrets(`${run(unit, LENGTH / 2)} and then, ${GROQ_KEY}`).slice(-10)).toBe('[redacted]');
});
