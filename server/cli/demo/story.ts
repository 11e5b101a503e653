import type { Change } from '../../../shared/changes/changes.ts';
import type { PatchType } from '../../../shared/patch-types.ts';
import type { Verdict } from '../../../shared/schemas/second-look.ts';
import type { Store } from '../../store/store.ts';
import type { Name } from './cast.ts';

// The shape of the demo's story. Ids do not exist until it is played, so a scene points at a message or a fact
// with a few of its words.

export type Agent = 'juniper' | 'rivet';

/** What becomes of a patch. */
export type Fate =
  | { is: 'waiting' }
  | { is: 'applied by policy' }
  | { is: 'applied by the operator' }
  | { is: 'approved'; skip?: string; reword?: { from: string; to: string }; undoneBecause?: string }
  | { is: 'rejected'; because: string };

export interface Moment {
  daysAgo: number;
  hour: number;
}

export interface Reflection {
  reason: string;
  /** A fact's evidence is the message that holds its quote. */
  facts: { about: Name; kind: string; content: string; quote: string; confidence?: number }[];
  summary: string;
  fate: Fate;
}

export interface Conversation extends Moment {
  id: string;
  agent: Agent;
  platform: string;
  title: string;
  lines: [speaker: Name, content: string][];
  reflection?: Reflection;
}

export interface Lookup {
  fact: (words: string) => string;
  message: (sessionId: string, words: string) => number;
}

export interface Upkeep extends Moment {
  agent: Agent;
  type: Exclude<PatchType, 'reflection'>;
  /** With the agent, the pair that the patch concerns. */
  about?: Name;
  reason: string;
  patch: (find: Lookup) => object;
  fate: Fate;
}

/** Changes with no patch. The person makes them in the dashboard, unless an agent proposes them. */
export interface Edit extends Moment {
  reason: string;
  changes: (store: Store, find: Lookup) => Change[];
  proposed?: { by: Agent; as: 'sharing' | 'consolidation' };
}

/** An agent's answer to a second-look packet. */
export interface SecondLook extends Moment {
  agent: Agent;
  verdicts: { on: string; verdict: Verdict; reason?: string; suggestion?: string }[];
}

export type Scene = Conversation | Upkeep | Edit | SecondLook;
