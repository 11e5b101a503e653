import { expect, test } from 'vitest';
import { Desk } from '../testing/desk.ts';

test.each(['write', 'writeIfFree'] as const)('a follow-up runs once, after the outermost %s has committed', (way) => {
  const { store } = new Desk();
  const events: string[] = [];
  const note = (): void => void events.push(store.db.inTransaction ? 'locked' : 'free');
  store[way](() => {
    store.write(() => store.afterWrite(() => store.write(() => store.afterWrite(note))));
    events.push('last statement');
  });
  store.write(() => {});
  expect(events).toEqual(['last statement', 'free']);
});

test('a follow-up of work that was rolled back never runs, and one outside a write runs at once', () => {
  const { store } = new Desk();
  const ran: string[] = [];
  const later = (name: string): void => store.afterWrite(() => ran.push(name));
  const failing = (): never => {
    later('failed');
    throw new Error('No');
  };
  expect(() => store.write(failing)).toThrow('No');
  store.writeIfFree(() => later('rehearsed'), 'rehearse');
  store.write(() => store.tryOut(() => later('tried out')));
  later('outside');
  expect(ran).toEqual(['outside']);
});
