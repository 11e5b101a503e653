import { type FactStatus, isLive, pairOf } from '../schemas/rows.ts';
import { describeValidity, VALIDITY_FIELDS, type ValidityEdit, validityIn } from '../schemas/validity.ts';
import { capitalised } from '../text/text.ts';
import type { ChangeOf } from './changes.ts';
import { aboutPair, type Kind, oneFact } from './kind.ts';

const STATUS_WORDS: Record<FactStatus, { title: string; verb: string }> = {
  active: { title: 'Promote fact', verb: 'promote' },
  candidate: { title: 'Make fact a candidate', verb: 'demote' },
  superseded: { title: 'Supersede fact', verb: 'supersede' },
  retracted: { title: 'Retract fact', verb: 'retract' },
};

const NEW_FACT_FIELDS = ['content', 'kind', 'subject_peer_id', 'status', 'replaces', ...VALIDITY_FIELDS] as const;

/** A fact's text, and beneath it any dates and pin. */
export function datedLines(content: string, validity: ValidityEdit): string[] {
  const described = describeValidity(validity);
  return described ? [content, capitalised(described)] : [content];
}

export const addFact: Kind<ChangeOf<'add_fact'>> = {
  risk: 0,
  describe: (change, name) => ({
    title: 'New fact',
    about: aboutPair(change, name),
    before: [],
    after: datedLines(change.content, change),
  }),
  action: () => ['add', 'fact'],
  peers: pairOf,
  facts: ({ fact_id }) => ({ heir: fact_id }),
  retires: () => [],
  cites: ({ evidence_message_ids }) => evidence_message_ids,
  editable: () => NEW_FACT_FIELDS,
};

export const replaceFact: Kind<ChangeOf<'replace_fact'>> = {
  risk: 2,
  describe: (change, name) => ({
    title: 'Replace fact',
    about: aboutPair(change, name),
    before: [change.base.content],
    after: datedLines(change.content, change),
  }),
  action: () => ['replace', 'fact'],
  peers: pairOf,
  facts: ({ fact_id, base, new_fact_id }) => ({
    heir: new_fact_id,
    outgoing: { id: fact_id, content: base.content },
    stored: fact_id,
  }),
  retires: ({ fact_id }) => [fact_id],
  cites: ({ evidence_message_ids }) => evidence_message_ids,
  editable: () => NEW_FACT_FIELDS,
};

export const setFactStatus: Kind<ChangeOf<'set_fact_status'>> = {
  risk: 1,
  describe(change, name) {
    const [{ title }, about] = [STATUS_WORDS[change.status], aboutPair(change, name)];
    if (change.status !== 'active') return { title, about, before: [change.base.content], after: [] };
    return {
      title,
      about,
      before: change.replaces ? [change.replaces.content] : [],
      after: datedLines(change.content, change),
    };
  },
  action: ({ status }) => [STATUS_WORDS[status].verb, 'fact'],
  peers: pairOf,
  facts: (change) => ({ ...oneFact(change), outgoing: change.replaces }),
  retires: ({ fact_id, status, replaces }) => [
    ...(isLive(status) ? [] : [fact_id]),
    ...(replaces ? [replaces.id] : []),
  ],
  cites: () => null,
  editable: ({ status }) => (status === 'active' ? ['content', 'replaces', ...VALIDITY_FIELDS] : []),
};

function wordsFor({ valid_from, valid_until, pinned, base_validity }: ChangeOf<'set_fact_validity'>): {
  title: string;
  verb: string;
} {
  if (valid_from === undefined && valid_until === undefined)
    return pinned ? { title: 'Pin fact', verb: 'pin' } : { title: 'Unpin fact', verb: 'unpin' };
  const isSooner = valid_until && valid_until < (base_validity.valid_until ?? '~');
  return isSooner && valid_from === undefined
    ? { title: 'End fact', verb: 'end' }
    : { title: 'Date fact', verb: 'date' };
}

export const setFactValidity: Kind<ChangeOf<'set_fact_validity'>> = {
  risk: 1,
  describe: (change, name) => ({
    title: wordsFor(change).title,
    about: aboutPair(change, name),
    before: datedLines(change.content, change.base_validity),
    after: datedLines(change.content, { ...change.base_validity, ...validityIn(change) }),
  }),
  action: (change) => [wordsFor(change).verb, 'fact'],
  peers: pairOf,
  facts: oneFact,
  retires: () => [],
  cites: () => null,
  editable: () => VALIDITY_FIELDS,
};

export const editFact: Kind<ChangeOf<'edit_fact'>> = {
  risk: 0,
  describe: (change, name) => ({
    title: 'Edit fact',
    about: aboutPair(change, name),
    before: [change.base.content],
    after: [change.content],
  }),
  action: () => ['edit', 'fact'],
  peers: pairOf,
  facts: oneFact,
  retires: () => [],
  cites: () => null,
  editable: () => [],
};

export const mergeFacts: Kind<ChangeOf<'merge_facts'>> = {
  risk: 1,
  describe: (change, name) => ({
    title: 'Merge duplicates',
    about: aboutPair(change, name),
    before: [change.base, ...change.duplicates].map(({ content }) => content),
    after: [change.content],
  }),
  action: () => ['merge', 'duplicate'],
  peers: pairOf,
  facts: oneFact,
  retires: ({ duplicates }) => duplicates.map(({ id }) => id),
  cites: () => null,
  editable: () => ['content'],
};
