import { expect, test } from 'vitest';
import { terminalText } from './terminal-text.ts';

const unitByUnit = (text: string): string => text.split('').map(terminalText()).join('');

test('no control character reaches the terminal, however the stream is split', () => {
  expect(unitByUnit('a\u001b[2J\u009b\u0007\r\n\tb')).toBe('a⟨U+001B⟩[2J⟨U+009B⟩⟨U+0007⟩\n\tb');
});

test('an emoji that is split between pieces stays whole', () => {
  expect(unitByUnit('A long day for the 👩‍🌾 and her 🐝')).toBe('A long day for the 👩‍🌾 and her 🐝');
});

test('a joiner waits for what it joins', () => {
  expect(unitByUnit('PDF\u200cها, pass\u200cword')).toBe('PDF\u200cها, pass⟨U+200C⟩word');
});
