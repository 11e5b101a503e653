import { expectTypeOf } from 'vitest';
import type { cached } from './cached.ts';
import type { Store } from './store.ts';

// Checked by `tsc`: an argument that JSON cannot tell from another does not compile.

type Accepts<Argument> =
  ReturnType<typeof cached<[Argument], number>> extends (store: Store, argument: Argument) => number ? true : false;

expectTypeOf<Accepts<{ ids: readonly string[]; limit?: number }>>().toEqualTypeOf<true>();
expectTypeOf<Accepts<Set<string>>>().toEqualTypeOf<false>();
expectTypeOf<Accepts<Map<string, number>[]>>().toEqualTypeOf<false>();
expectTypeOf<Accepts<{ at: Date }>>().toEqualTypeOf<false>();
expectTypeOf<Accepts<() => void>>().toEqualTypeOf<false>();
