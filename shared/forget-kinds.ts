import type { ForgetItem } from './schemas/forget.ts';

interface Kind {
  one: string;
  many: string;
  /** Memdesk keeps it about the memory, rather than as a part of it. */
  isRecord?: true;
}

export const KINDS: Record<ForgetItem['kind'], Kind> = {
  peer: { one: 'peer', many: 'peers' },
  alias: { one: 'alias', many: 'aliases' },
  session: { one: 'session', many: 'sessions' },
  message: { one: 'message', many: 'messages' },
  fact: { one: 'fact', many: 'facts' },
  card: { one: 'card text', many: 'card texts' },
  summary: { one: 'summary', many: 'summaries' },
  details: { one: 'detail', many: 'details' },
  proposal: { one: 'proposal', many: 'proposals', isRecord: true },
  history: { one: 'history entry', many: 'history entries', isRecord: true },
  question: { one: 'question', many: 'questions', isRecord: true },
  golden_case: { one: 'golden case', many: 'golden cases', isRecord: true },
  injection: { one: 'past turn', many: 'past turns', isRecord: true },
  passage: { one: 'repository passage', many: 'repository passages', isRecord: true },
  shadow_log: { one: 'shadow record', many: 'shadow records', isRecord: true },
  sharing: { one: 'sharing rule', many: 'sharing rules', isRecord: true },
  bookkeeping: { one: 'other record', many: 'other records', isRecord: true },
  index: { one: 'index', many: 'indexes', isRecord: true },
};
