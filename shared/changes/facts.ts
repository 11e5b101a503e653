import { type FactStatus, pairOf } from '../schemas/rows.ts';
import type { ChangeOf } from './changes.ts';
import { aboutPair, type Kind } from './kind.ts';

const STATUS_WORDS: Record<FactStatus, { title: string; verb: string }> = {
  active: { title: 'Promote fact', verb: 'promote' },
  candidate: { title: 'Make fact a candidate', verb: 'demote' },
  superseded: { title: 'Supersede fact', verb: 'supersede' },
  retracted: { title: 'Retract fact', verb: 'retract' },
};

export const addFact: Kind<ChangeOf<'add_fact'>> = {
  risk: 0,
  describe: (change, name) => ({
    title: 'New fact',
    about: aboutPair(change, name),
    before: [],
    after: [change.content],
  }),
  action: () => ['add', 'fact'],
  peers: pairOf,
};

export const replaceFact: Kind<ChangeOf<'replace_fact'>> = {
  risk: 2,
  describe: (change, name) => ({
    title: 'Replace fact',
    about: aboutPair(change, name),
    before: [change.base.content],
    after: [change.content],
  }),
  action: () => ['replace', 'fact'],
  peers: pairOf,
};

export const setFactStatus: Kind<ChangeOf<'set_fact_status'>> = {
  risk: 1,
  describe(change, name) {
    const [{ title }, about] = [STATUS_WORDS[change.status], aboutPair(change, name)];
    if (change.status !== 'active') return { title, about, before: [change.base.content], after: [] };
    return { title, about, before: change.replaces ? [change.replaces.content] : [], after: [change.content] };
  },
  action: ({ status }) => [STATUS_WORDS[status].verb, 'fact'],
  peers: pairOf,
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
};
