import { expect, test } from 'vitest';
import { isEnglish } from './is-english.ts';

test.each([
  ['Zoë charges $90 per hour', true],
  ['Tomás lives in Málaga', true],
  ['yep', true],
  ['I had a café au lait on the way to work', true],
  ['Ada vive en Sevilla con su hermana', false],
  ['Ich habe keine Zeit, und das ist gut so', false],
  ['Saya tinggal bersama keluarga besar sejak tahun lalu karena pekerjaan baru saya', false],
  ['Ада живёт в Казани', false],
  ['猫を飼っている', false],
])('%j is English: %s', (text, expected) => {
  expect(isEnglish(text)).toBe(expected);
});
