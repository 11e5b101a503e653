import type { Flag } from '../command.ts';

export const PEER: Flag = { usage: '--peer <peer>', help: 'the subject, by id or alias' };
export const OBSERVER: Flag = { usage: '--observer <peer>', help: 'the peer who remembers, by id or alias' };
export const SESSION: Flag = { usage: '--session <id>', help: 'the session' };
export const PAIR: Flag[] = [required(PEER), required(OBSERVER)];

export const ENCODING: Flag = {
  usage: '--encoding <name>',
  help: 'for text that is not UTF-8, such as windows-1252; FILE=NAME for one file, and may be repeated',
  own: true,
};

export const DRY_RUN: Flag = { usage: '--dry-run', help: 'show what would change, and write nothing' };
export const APPLY: Flag = { usage: '--apply', help: 'make the changes', conflicts: ['dryRun'] };

export const MODES: Flag[] = [
  DRY_RUN,
  APPLY,
  { usage: '--propose', help: 'queue the changes for review', conflicts: ['dryRun', 'apply'], own: true },
];

export function required(flag: Flag): Flag {
  return { ...flag, required: true };
}

export function most(flag: string, what: string, byDefault: number): Flag {
  return { usage: `--${flag} <n>`, help: `the most ${what}; negative for all`, default: byDefault };
}

export function paging(limit: number): Flag[] {
  return [most('limit', 'rows', limit), { usage: '--cursor <cursor>', help: 'where the previous page ended' }];
}
