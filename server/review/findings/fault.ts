import type { Change } from '../../../shared/changes/changes.ts';
import { type FindingKind } from '../../../shared/findings/kinds.ts';
import { type Fix } from '../../../shared/findings/schemas.ts';
import type { CheckName } from '../../../shared/schemas/proposals.ts';
import type { Fact, Pair } from '../../../shared/schemas/rows.ts';
import { redactEvenDisguised } from '../../../shared/text/secrets.ts';
import { quoted } from '../../../shared/text/text.ts';
import { rewording } from '../ops/facts.ts';

/** What a finding is about. */
export interface Fault extends Pair {
  kind: FindingKind;
  /** The oldest first. */
  facts: Fact[];
  line?: string;
  check?: CheckName;
}

/** What is wrong, and what can be done about it. It is worked out from the store whenever it is shown. */
export interface Diagnosis {
  message: string;
  /** The first fix loses nothing and needs no judgement. */
  isSafe?: boolean;
  /** The suggested one first. */
  fixes: Fix[];
  /** The text that a person may write in their own words, and the changes that store those. */
  editing?: { wording: string; changes: (content: string) => Change[] };
}

export function fix(name: string, label: string, ...changes: Change[]): Fix {
  return { name, label, changes };
}

export function inOwnWords(fact: Fact, wording = fact.content): Diagnosis['editing'] {
  return { wording, changes: (content) => [rewording(fact, content)] };
}

/** A finding is printed and sent to agents, so it repeats no credential. */
export function shown(text: string): string {
  return quoted(redactEvenDisguised(text));
}
