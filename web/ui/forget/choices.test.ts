import { expect, test } from 'vitest';
import type { ForgetItem } from '../../../shared/schemas/forget.ts';
import { choicesOf } from './choices.ts';

function item(key: string, ticked: boolean, optional = true): ForgetItem {
  return { key, ticked, optional, kind: 'message', reason: 'mention', count: 1, text: '', where: '' };
}

test('only the choices that differ from the preview are sent', () => {
  const items = [item('kept', true), item('added', false), item('again', true), item('untouched', false)];
  const ticks = new Map(Object.entries({ kept: false, added: true, again: true }));
  expect(choicesOf(items, ticks)).toEqual({ keep: ['kept'], also: ['added'] });
});

test('a choice is dropped once a new preview lacks its item or requires it', () => {
  const ticks = new Map(Object.entries({ gone: false, required: false }));
  expect(choicesOf([item('required', true, false)], ticks)).toEqual({ keep: [], also: [] });
});
