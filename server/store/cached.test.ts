import { describe, expect, test } from 'vitest';
import { Desk } from '../testing/desk.ts';
import { cached } from './cached.ts';
import type { Store, Until } from './store.ts';

/** A cached function whose result says how many times it has been computed. */
function counter(until: Until): (store: Store, ...args: (string | number | null | undefined | string[])[]) => number {
  let runs = 0;
  return cached(until, (_store, ..._args: (string | number | null | undefined | string[])[]) => ++runs);
}

const nameOfAda = cached('memory changes', (store) =>
  String(store.column(`SELECT display_name FROM peers WHERE id = 'ada'`)),
);
const rename = (store: Store, name: string): unknown =>
  store.run(`UPDATE peers SET display_name = ? WHERE id = 'ada'`, name);

describe('the key', () => {
  test('each function and each store has results of its own', () => {
    const [one, other] = [new Desk().store, new Desk().store];
    const count = counter('memory changes');
    expect([count(one), count(other), count(one), count(other)]).toEqual([1, 2, 1, 2]);
    expect(cached('memory changes', () => 'another')(one)).toBe('another');
  });

  test('arguments that differ never share a result, however alike they print', () => {
    const { store } = new Desk();
    const count = counter('memory changes');
    const long = 'x'.repeat(5_000);
    const lists = [
      ...[['a', 'b'], ['a,b'], ['a","b'], [['a', 'b']], [1], ['1'], [1, 1], [11]],
      ...[[null], [undefined], ['null'], [''], [Infinity], [Number.NaN], [`${long}a`], [`${long}b`]],
    ];
    const results = (): number[] => lists.map((args) => count(store, ...structuredClone(args)));
    expect(results()).toEqual(lists.map((_, index) => index + 1));
    expect(results()).toEqual(lists.map((_, index) => index + 1));
  });
});

describe('how long a result lasts', () => {
  test("another program's write ends results of one kind, and its change to memory both", () => {
    const { store, other } = new Desk();
    const [byWrite, byMemory] = [counter('any write'), counter('memory changes')];
    const both = (): number[] => [byWrite(store), byMemory(store)];
    expect([both(), both()]).toEqual([
      [1, 1],
      [1, 1],
    ]);
    const version = store.memoryVersion();
    other.exec(`INSERT INTO meta (key, value) VALUES ('note', 'x')`);
    expect([...both(), store.memoryVersion()]).toEqual([2, 1, version]);
    other.exec(`UPDATE peers SET display_name = 'Ada L' WHERE id = 'ada'`);
    expect(both()).toEqual([3, 2]);
    expect(store.memoryVersion()).toBeGreaterThan(version);
  });

  test('undefined is asked for again, and null is kept', () => {
    const { store } = new Desk();
    const answers = [undefined, null, 'late'];
    const next = cached('any write', () => answers.shift());
    expect([next(store), next(store), next(store)]).toEqual([undefined, null, null]);
  });

  test('inside a write, what lasts until any write is computed every time', () => {
    const { store } = new Desk();
    const [byWrite, byMemory] = [counter('any write'), counter('memory changes')];
    expect([byWrite(store), byMemory(store)]).toEqual([1, 1]);
    expect(store.write(() => [byWrite(store), byWrite(store), byMemory(store)])).toEqual([2, 3, 1]);
  });

  test('what a rehearsal read is gone when a later write reaches the same version', () => {
    const { store } = new Desk();
    const renamed = (name: string) => (): string => {
      rename(store, name);
      return nameOfAda(store);
    };
    expect(store.writeIfFree(renamed('Rehearsed'), 'rehearse')).toBe('Rehearsed');
    expect(store.write(() => [store.tryOut(renamed('Tried')), renamed('Real')()])).toEqual(['Tried', 'Real']);
    expect(nameOfAda(store)).toBe('Real');
  });

  test('a result is dropped if memory moved while it was computed', () => {
    const { store, other } = new Desk();
    const overtaken = cached('memory changes', () => {
      const name = nameOfAda(store);
      if (name !== 'Newer') other.exec(`UPDATE peers SET display_name = 'Newer' WHERE id = 'ada'`);
      nameOfAda(store);
      return name;
    });
    expect(overtaken(store)).not.toBe('Newer');
    expect(overtaken(store)).toBe('Newer');
  });
});
