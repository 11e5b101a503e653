import { type Change, type ChangeOf, isNewFact, type Op } from '../../shared/changes/changes.ts';
import { NO_VALIDITY } from '../../shared/schemas/validity.ts';
import { askQuestions } from '../review/identity/questions.ts';
import { cardAdditions, cardReplacement } from '../review/ops/cards.ts';
import { type Desk, PAIR } from './desk.ts';
import { type Scenario, VALIDITIES } from './scenarios.ts';

// For each kind of change: one such change for a random store, and another writer who touches the same thing.

export interface Trial<C extends Change = Change> {
  change: C;
  /** Run by another program, before the approval or after it. `@text` is a text that the change does not have. */
  rival: string;
}

const TARGET = { fact_id: 'target', ...PAIR, base: { content: 'Keeps a diary', status: 'active' } } as const;
const REWORD_TARGET = `UPDATE facts SET content = @text WHERE id = 'target'`;
const TEAM = 'team:home';

/** The rows that the trials act on, on top of a scenario's. */
export function seedTargets(desk: Desk): void {
  desk.peer('owl', 'Owl', 'ai').peer('wren', 'Wren', 'ai');
  desk.fact(TARGET.fact_id, TARGET.base.content);
  desk.insert('desk_teams', { share: TEAM });
  desk.insert('desk_members', { share: TEAM, agent_id: 'sage' });
}

const textOf = ({ texts }: Scenario): string => texts[0] ?? '';
const pick = <T>({ dice }: Scenario, die: number, ...options: [T, ...T[]]): T =>
  options[(dice[die] ?? 0) % options.length] ?? options[0];

function newFact(given: Scenario): Omit<ChangeOf<'add_fact'>, 'op' | 'fact_id'> {
  const shares = pick(given, 1, [], [TEAM]);
  return {
    ...PAIR,
    content: textOf(given),
    kind: 'note',
    confidence: 1,
    status: 'active',
    source: 'test',
    evidence_message_ids: [1],
    shares,
  };
}

/** Rewords the fact if it is there, and takes its id if it is not. */
const CLAIM_NEW_ID = `INSERT INTO facts (id, subject_peer_id, observer_peer_id, content) VALUES ('new', 'ada', 'sage', @text)
  ON CONFLICT DO UPDATE SET content = @text`;

export const TRIALS: { [O in Op]: (desk: Desk, given: Scenario) => Trial<ChangeOf<O>> } = {
  add_fact: (_desk, given) => ({ change: { op: 'add_fact', fact_id: 'new', ...newFact(given) }, rival: CLAIM_NEW_ID }),
  replace_fact: (_desk, given) => ({
    change: { op: 'replace_fact', ...TARGET, new_fact_id: 'new', ...newFact(given) },
    rival: `UPDATE facts SET status = 'retracted' WHERE id = 'target'`,
  }),
  set_fact_status: (_desk, given) => ({
    change: {
      op: 'set_fact_status',
      ...TARGET,
      content: TARGET.base.content,
      status: pick(given, 1, 'retracted', 'superseded'),
    },
    rival: `UPDATE facts SET status = 'candidate' WHERE id = 'target'`,
  }),
  edit_fact: (_desk, given) => ({
    change: { op: 'edit_fact', ...TARGET, content: textOf(given), kind: 'note' },
    rival: REWORD_TARGET,
  }),
  set_fact_validity: (_desk, given) => ({
    change: {
      op: 'set_fact_validity',
      ...TARGET,
      base_validity: { valid_from: null, valid_until: null, pinned: false },
      content: TARGET.base.content,
      valid_until: pick(given, 1, '2026-03-01', '2026-03-10 09:00:00', '2027-01-01'),
      pinned: pick(given, 2, undefined, true),
    },
    rival: `INSERT INTO desk_fact_dates VALUES ('target', 'valid_until', '2026-06-01') ON CONFLICT DO UPDATE SET date = '2026-06-01'`,
  }),
  merge_facts(desk, given) {
    const copy = desk.fact('copy', TARGET.base.content, { evidence_message_ids: [1] });
    const content = pick(given, 1, TARGET.base.content, textOf(given));
    return {
      change: { op: 'merge_facts', ...TARGET, content, duplicates: [{ id: copy, ...TARGET.base }] },
      rival: REWORD_TARGET,
    };
  },
  replace_card: (desk, given) => ({
    change: pick(given, 1, cardReplacement, cardAdditions)(PAIR, desk.card(), given.newCard),
    rival: `INSERT INTO cards (subject_peer_id, observer_peer_id, content_json) VALUES ('ada', 'sage', json_array(@text))
      ON CONFLICT DO UPDATE SET content_json = json_insert(content_json, '$[#]', @text)`,
  }),
  add_summary: (_desk, given) => ({
    change: {
      op: 'add_summary',
      summary_id: 'new',
      session_id: 'chat',
      observer_peer_id: 'sage',
      content: textOf(given),
      covered_from_message_id: 1,
      covered_to_message_id: 1,
      model: null,
    },
    rival: `INSERT INTO summaries (id, scope, scope_id, content, covered_from_message_id, covered_to_message_id)
      VALUES ('new', 'session', 'chat', @text, 1, 1) ON CONFLICT DO UPDATE SET content = @text`,
  }),
  move_alias: (_desk, given) => ({
    change: {
      op: 'move_alias',
      alias: 'telegram:7',
      from_peer_id: 'telegram-7',
      to_peer_id: pick(given, 1, 'ada', 'honcho-ada'),
      source: null,
      confidence: 1,
      verified: pick(given, 2, true, false),
    },
    rival: `UPDATE peer_aliases SET peer_id = 'ben' WHERE alias = 'telegram:7'`,
  }),
  remove_alias: () => ({
    change: { op: 'remove_alias', alias: 'telegram:7', peer_id: 'telegram-7' },
    rival: `INSERT INTO peer_aliases (alias, peer_id) VALUES ('telegram:7', 'ben')
      ON CONFLICT DO UPDATE SET peer_id = 'ben'`,
  }),
  merge_peers: (_desk, given) => ({
    change: {
      op: 'merge_peers',
      from_peer_id: pick(given, 1, 'telegram-7', 'honcho-ada'),
      to_peer_id: 'ada',
      keep_source_alias: pick(given, 2, true, false),
      source: 'test',
    },
    rival: `UPDATE peer_aliases SET peer_id = 'ben' WHERE alias IN ('telegram:7', 'honcho:ada')`,
  }),
  edit_peer: (_desk, given) => ({
    change: { op: 'edit_peer', peer_id: 'ada', display_name: textOf(given), owner: pick(given, 1, true, undefined) },
    rival: `UPDATE peers SET metadata_json = json_object('note', @text) WHERE id = 'ada'`,
  }),
  answer_question(desk, given) {
    const question = { peer_id: 'telegram-7', question: 'Who is this?', suggested_aliases: [] };
    const [question_id = ''] = desk.store.write(() => askQuestions(desk.store, [question], 'sage'));
    return {
      change: {
        op: 'answer_question',
        question_id,
        peer_id: 'telegram-7',
        answer: pick(given, 1, 'new', 'different'),
        other_peer_ids: ['ben'],
      },
      rival: `UPDATE desk_questions SET answer = 'same', answer_peer_id = 'ada'`,
    };
  },
  share_fact: (_desk, given) => ({
    change: { op: 'share_fact', ...TARGET, grant: [pick(given, 1, TEAM, 'agent:owl', 'global')], revoke: [] },
    rival: REWORD_TARGET,
  }),
  edit_team: (_desk, given) => ({
    change: {
      op: 'edit_team',
      share: TEAM,
      team_id: null,
      base: ['sage'],
      members: pick(given, 1, ['sage', 'owl'], ['owl'], null),
    },
    rival: `INSERT INTO desk_members VALUES ('${TEAM}', 'wren')`,
  }),
  edit_profile: (_desk, given) => ({
    change: { op: 'edit_profile', peer_id: 'sage', weights: { note: pick(given, 1, 0.5, 2) } },
    rival: `INSERT INTO desk_recall_weights VALUES ('sage', @text, 3)`,
  }),
  add_peer: (_desk, given) => ({
    change: { op: 'add_peer', peer_id: 'cleo', display_name: textOf(given), kind: 'human', needed_by: 'test' },
    rival: `INSERT INTO peers (id, display_name, kind) VALUES ('cleo', @text, 'human') ON CONFLICT DO UPDATE SET display_name = @text`,
  }),
  add_team: () => ({
    change: { op: 'add_team', share: 'team:work', team_id: null, needed_by: 'test' },
    rival: `INSERT OR IGNORE INTO desk_teams (share) VALUES ('team:work'); INSERT INTO desk_members VALUES ('team:work', 'wren')`,
  }),
  receive_fact: (_desk, given) => ({
    change: {
      op: 'receive_fact',
      fact_id: 'new',
      ...PAIR,
      event: 'shared',
      share: TEAM,
      base: null,
      content: textOf(given),
      kind: 'note',
      confidence: 1,
      rewords: true,
      origin: 'elsewhere',
      exported_at: '2026-03-01 00:00:00',
    },
    rival: CLAIM_NEW_ID,
  }),
};

/** The same trial, often with dates or a pin if it is of a kind that brings a new fact. */
export function withDates({ change, rival }: Trial, { dice }: Scenario): Trial {
  const validity = VALIDITIES[(dice[3] ?? 0) % VALIDITIES.length];
  if (change.op === 'receive_fact')
    return { change: { ...change, ...validity, sent: { ...NO_VALIDITY, ...validity, round: 1 } }, rival };
  return { change: isNewFact(change) ? { ...change, ...validity } : change, rival };
}
