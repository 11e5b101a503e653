import type { Store } from '../store/store.ts';

export interface Problem {
  problem: string;
  /** What a person can do about it. */
  fix: string;
  /** Worth knowing, but no fault. */
  warning?: boolean;
  /** What `--fix` does. Problems that share a function have it run once. */
  repair?: Repair | undefined;
}

/** `writer` is opened only on demand, because the first write backs a store up and migrates it. */
export type Repair = (writer: () => Promise<Store>) => void | Promise<void>;

export const RUN_FIX = 'Run "memdesk doctor --fix"';
