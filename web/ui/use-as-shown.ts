import { useState } from 'react';

/**
 * A value as it was first shown, for a decision to name: a background read may change it too late to be noticed.
 * It is taken anew with a refusal, which says what has moved, or once the person picks another `subject`.
 */
export function useAsShown<Value>(live: Value, refusal: Error | null, subject?: string): Value {
  const [held, hold] = useState({ value: live, refusal, subject });
  const isDue = held.value === undefined || (refusal !== null && refusal !== held.refusal);
  if (subject === held.subject && (!isDue || live === undefined)) return held.value;
  hold({ value: live, refusal, subject });
  return live;
}
