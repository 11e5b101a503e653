import fc from 'fast-check';
import type { Change } from '../../shared/changes/changes.ts';
import { MemdeskError } from '../../shared/errors.ts';
import { callerOf, conversationSchema } from '../agent/caller.ts';
import { noteEpisode } from '../agent/episodes.ts';
import { injectionFor } from '../agent/injection.ts';
import { captureTurn } from '../agent/turns.ts';
import { addCases } from '../recall/golden/keep-cases.ts';
import { aliasChange, factChanges, mergeChange } from '../review/edits-in-place.ts';
import { profileChange, shareChanges, teamChange } from '../review/sharing/edits.ts';
import { countUses } from '../store/tables/uses.ts';
import { type Desk, patch } from './desk.ts';
import { editAsPerson } from './edits.ts';
import { column } from './forgetting.ts';
import { VALIDITIES } from './scenarios.ts';

// A store with a random past, made through the real write paths. Its ids and texts look alike on purpose.

const TEXTS = [
  'yes',
  'HIV?',
  'Vegan',
  'Takes lithium daily',
  'Iris owes me money',
  'Grows irises',
  'Ben met Iris today',
  'iris',
  'note',
];
const ACCOUNTS = ['1', '2', '3', '77'];
const AGENTS = ['sage', 'iris-coach'];
const TEAMS = ['iris-care', 'iris', 'home'];

/** Picks one of the items, by the next of some random numbers. */
export type Pick = <Item>(items: readonly Item[]) => Item;

export function pickerOf(dice: number[]): Pick {
  let next = 0;
  return (items) => {
    const item = items[(dice[next++ % dice.length] ?? 0) % items.length];
    if (item === undefined) throw new MemdeskError('invalid', 'There is nothing to pick.');
    return item;
  };
}

export const idsIn = (desk: Desk, table: string): string[] =>
  column(desk, `SELECT id FROM ${table} ORDER BY rowid`).map(String);

function actsOf(desk: Desk, pick: Pick): (() => unknown)[] {
  const { store } = desk;
  const edit = (compile: () => Change | Change[]): unknown => editAsPerson({ store }, ...[compile()].flat());
  const person = (): string => pick(idsIn(desk, `peers WHERE kind = 'human'`));
  const fact = (): string => pick(idsIn(desk, 'facts'));
  const pair = (): object => ({ subject_peer_id: person(), observer_peer_id: pick(AGENTS) });
  const newFacts = (): object =>
    patch('consolidation', {
      ...pair(),
      new_facts: [{ content: pick(TEXTS), evidence_message_ids: [Number(pick(idsIn(desk, 'messages')))] }],
    });
  const newCard = (): object =>
    patch('card-review', { ...pair(), card_replace: [...new Set([pick(TEXTS), pick(TEXTS)])] });
  const talk = (): void => {
    const conversation = {
      session_id: pick(['one', 'two', 'iris', 'with-iris']),
      platform: 'telegram',
      user_id: pick(ACCOUNTS),
      agent: pick(AGENTS),
    };
    const [caller, user] = [callerOf(store, conversationSchema.parse(conversation)), pick(TEXTS)];
    injectionFor(store, caller, user, false).record();
    captureTurn(store, caller, { user, assistant: pick(['', ...TEXTS]) });
    if (pick([true, false, false])) noteEpisode(store, caller, { task: 'Search', result: pick(TEXTS) });
  };
  const replace = (): unknown => {
    const old = store.get<{ id: string }>(
      'SELECT id, subject_peer_id, observer_peer_id FROM facts WHERE id = ?',
      fact(),
    );
    const { id, ...about } = old ?? { id: '' };
    return desk.apply(
      patch('consolidation', { ...about, supersede_fact_ids: [id], new_facts: [{ content: pick(TEXTS) }] }),
    );
  };
  const summarise = (): unknown => {
    const id = Number(pick(idsIn(desk, 'messages')));
    const [session_id] = column(desk, `SELECT session_id FROM messages WHERE id = ${id}`);
    const session_summary = { content: pick(TEXTS), covered_from_message_id: id, covered_to_message_id: id };
    return desk.apply(patch('reflection', { session_id, session_summary }));
  };
  const share = (): string => pick([...TEAMS.map((id) => `team:${id}`), 'agent:iris-coach', 'global']);
  return [
    talk,
    talk,
    talk,
    replace,
    summarise,
    () => desk.apply(newFacts()),
    () => desk.apply(newFacts()),
    () => desk.apply(newCard()),
    () => desk.propose(pick([newFacts, newCard])()),
    () => desk.reject(desk.propose(pick([newFacts, newCard])()).id, pick(TEXTS)),
    () => desk.undo(pick(idsIn(desk, 'desk_history'))),
    () => addCases(store, [{ query: pick(TEXTS), expected: pick(TEXTS) }]),
    () => edit(() => factChanges(store, fact(), { content: pick(TEXTS) })),
    () => edit(() => factChanges(store, fact(), pick(VALIDITIES))),
    () => store.write(() => countUses(store, [fact()])),
    () => edit(() => mergeChange(person(), person())),
    () => edit(() => aliasChange(store, { alias: `telegram:${pick(ACCOUNTS)}`, peer: person(), verified: true })),
    () => edit(() => teamChange(store, { team: pick(TEAMS), create: true, delete: false, add: AGENTS, remove: [] })),
    () => edit(() => shareChanges(store, { ids: [fact()], grant: [share()], revoke: [] })),
    () => edit(() => shareChanges(store, { ids: [fact()], grant: [share()], revoke: [] })),
    () => edit(() => profileChange(store, { agent: pick(AGENTS), weights: { [pick(['note', 'iris'])]: 2 } })),
  ];
}

export const past = fc.array(fc.noBias(fc.nat(10_000)), { minLength: 400, maxLength: 400 });

export function liveIn(desk: Desk, pick: Pick, acts: number): void {
  desk.peer('iris', 'Iris').peer('iris-2', 'Sister').peer('iris-coach', 'Coach', 'ai');
  desk.alias('telegram:2', 'iris', true).alias('telegram:3', 'iris-2', true);
  desk.fact('iris', 'Rows', { evidence_message_ids: [desk.say('ada', 'I row')] });
  for (let count = 0; count < acts; count += 1) {
    try {
      pick(actsOf(desk, pick))();
    } catch (error) {
      // A random act is often one that Memdesk refuses.
      if (!(error instanceof MemdeskError)) throw error;
    }
  }
}
