import { expect, test } from 'vitest';
import { redactSecrets } from '../../shared/text/secrets.ts';
import { isMachineText, speechIn, withoutRecalledContext } from './conversation-text.ts';

const NOTE = '[System note: The following is recalled memory context, NOT new user input.]';

test.each([
  'Order clay.\n<memory-context>Ada has a kiln</memory-context>',
  'Order clay.\n<memory-context> Ada has a kiln',
  'Order clay. <memory-context>Ada has a kiln',
  `Order clay. <MEMORY-CONTEXT>\n${NOTE}\n\nAda has a kiln`,
  '<memory-context>a<memory-context>b</memory-context>c</memory-context>\nOrder clay.',
  `${NOTE}\nOrder clay.`,
])('recalled context is taken out of %j', (text) => {
  expect(withoutRecalledContext(text)).toBe('Order clay.');
});

test.each(['what does memory-context mean? ', 'Why is <memory-context> in my logs?', '<memory-context> is what?'])(
  'the question %j stays whole',
  (text) => expect(withoutRecalledContext(text)).toBe(text),
);

test('a very long unclosed block goes too', () => {
  expect(withoutRecalledContext(`Hello\n<memory-context>${'kiln '.repeat(400_000)}`)).toBe('Hello');
});

test.each([
  ['[IMPORTANT: Background process 7 finished]', true],
  ['\n[CONTEXT SUMMARY]: earlier turns', true],
  ['[System note: The previous turn was interrupted.]', true],
  ['[System note: The previous turn was interrupted.]\n\nGo on', false],
  ['[IMPORTANT: call the vet]', false],
  ['What does [System: mean?', false],
])('whether %j is machine text', (text, expected) => expect(isMachineText(text)).toBe(expected));

test.each([
  '[System note: The previous turn was interrupted.]\n\nOrder clay.',
  '[IMPORTANT: The user has invoked the "shop" skill.]\nSteps\nThe instruction alongside the skill invocation: Order clay.',
  '[IMPORTANT: The user has invoked the "shop" skill bundle, of two.]\nUser instruction: Order clay.\n\n[Loaded as part of the x]',
  '[CONTEXT COMPACTION] Earlier\n--- END OF CONTEXT SUMMARY — reply below ---\nOrder clay.',
  '[Recent channel messages]\n[Ben] hi\n\n[New message]\nOrder clay.',
])('the words that were typed are found in %j', (text) => expect(speechIn(text)).toBe('Order clay.'));

test.each([
  ['{"api_key":"k7-MADE-UP-0042"}', '{"api_key":"[redacted]"}'],
  ['mysql://shop:madeUp7@db.invalid/x', 'mysql://shop:[redacted]@db.invalid/x'],
  ['I keep my API key in a password manager', 'I keep my API key in a password manager'],
])('%j is stored as %j, however often it is redacted', (text, stored) => {
  expect([redactSecrets(text), redactSecrets(stored)]).toEqual([stored, stored]);
});
