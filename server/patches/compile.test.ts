import { describe, expect, test } from 'vitest';
import { listQuestions } from '../review/identity/question-views.ts';
import { getFact } from '../store/tables/facts.ts';
import { resolvePeer } from '../store/tables/peers.ts';
import { Desk, failureOf, PAIR, patch } from '../testing/desk.ts';
import { compilePatch, compilePatchAs } from './compile.ts';

describe('a patch is checked at the door', () => {
  test('every error is reported at once, and nothing is written', () => {
    const desk = new Desk();
    desk.fact('bens', 'Plays bass', { subject_peer_id: 'ben' });
    const before = desk.rows();
    const errors = desk.errors(
      patch('consolidation', {
        card_replace: ['Fine'],
        retract_fact_ids: ['nope', 'bens', 7],
        new_facts: [
          { content: 'Fine' },
          { content: 'Odd', status: 'bogus' },
          { content: ' ', kind: null },
          { content: 'Cited', evidence_message_ids: [999] },
        ],
      }),
    );
    expect(errors).toEqual([
      'retract_fact_ids[2] must be a fact id, or an object with "id" and "reason"',
      'retract_fact_ids[0]: the fact "nope" does not exist in this observer\'s memory; use an id from the packet',
      'retract_fact_ids[1]: the fact "bens" belongs to another pair, not to ada as remembered by sage',
      'new_facts[1].status must be one of active, superseded, retracted, candidate, not the text "bogus"',
      'new_facts[2].content must not be blank',
      'new_facts[2].kind must be text, not null',
      'new_facts[3].evidence_message_ids: there is no message 999',
    ]);
    expect(desk.rows()).toEqual(before);
    expect(desk.queue()).toEqual([]);
  });

  test.each([
    ['consolidation', { card_replace: null }, 'card_replace must be a list, not null'],
    ['candidate-review', { promote_fact_ids: null }, 'promote_fact_ids must be a list, not null'],
    ['card-review', { subject_peer_id: undefined, card_replace: ['A'] }, 'subject_peer_id is required'],
    [
      'card-review',
      { card_replace: ['A'], allow_empty: 'false' },
      'allow_empty must be true or false, not the text "false"',
    ],
    ['card-review', { card_replace: ['Likes tea', 'likes  TEA'] }, 'card_replace has the line "likes TEA" twice'],
    ['card-review', { card_replace: ['A', ' '] }, 'card_replace line 2 must not be blank'],
    [
      'consolidation',
      { promote_facts_ids: [] },
      'promote_facts_ids is not a known key: did you mean promote_fact_ids?',
    ],
    [
      'consolidation',
      { new_facts: [{ content: 'A', knid: 'x' }] },
      'new_facts[0].knid is not a known key: did you mean kind?',
    ],
    [
      'consolidation',
      { card_additions: ['A'] },
      'card_additions belongs to a candidate-review patch, and this is a consolidation patch',
    ],
    [
      'consolidation',
      { subject_peer_id: 'adda' },
      'subject_peer_id: There is no peer or alias "adda". Did you mean "ada"?',
    ],
    [
      'consolidation',
      { new_facts: [{ content: 'x'.repeat(4001) }] },
      'new_facts[0].content has 4,001 characters, and the limit is 4,000',
    ],
    [
      'consolidation',
      { new_facts: [{ content: 'A', confidence: 7 }] },
      'new_facts[0].confidence must be between 0 and 1',
    ],
    [
      'peer-review',
      { alias_moves: [{ alias: 'telegram:1', to_peer_id: 'ben', verified: 'false' }] },
      'alias_moves[0].verified must be true or false, not the text "false"',
    ],
  ] as const)('a bad %s patch names its key: %j', (type, body, error) => {
    expect(new Desk().errors(patch(type, body))).toEqual([error]);
  });

  test('a fact may be named once, and a retracted one may not be promoted', () => {
    const desk = new Desk();
    desk.fact('a', 'Likes tea');
    desk.fact('gone', 'Lives in Leeds', { status: 'retracted' });
    expect(desk.errors(patch('consolidation', { promote_fact_ids: ['a', 'gone'], retract_fact_ids: ['a'] }))).toEqual([
      expect.stringContaining('"gone" is retracted and cannot be promoted'),
      expect.stringContaining('"a" is already named at promote_fact_ids[0]'),
    ]);
    expect(desk.errors(patch('candidate-review', { retract_fact_ids: ['a'] }))).toEqual([
      expect.stringContaining('is active, not a candidate'),
    ]);
  });

  test('emptying a card takes explicit intent in every patch type', () => {
    const desk = new Desk();
    desk.setCard(['Cellist']);
    const empty = patch('card-review', { card_replace: [] });
    const migration = patch('honcho-migration-review', { candidate_patch: PAIR, card_patch: empty });
    for (const body of [empty, patch('consolidation', { card_replace: [] }), migration]) {
      expect(desk.errors(body)).toEqual([expect.stringContaining('"allow_empty": true')]);
      expect(compilePatch(desk.store, { ...body, allow_empty: true }).changes).toMatchObject([{ items: [] }]);
    }
  });

  test('a card past its line limit is refused with both numbers', () => {
    const desk = new Desk();
    desk.setCard(Array.from({ length: 199 }, (_, index) => `Line ${index}`));
    expect(desk.errors(patch('candidate-review', { card_additions: ['A', 'B'] }))).toEqual([
      expect.stringMatching(/201 lines.*limit is 200/),
    ]);
  });

  test('too many changes are refused by count', () => {
    const body = patch('consolidation', { retract_fact_ids: Array.from({ length: 10_001 }, String) });
    expect(failureOf(() => new Desk().propose(body))).toMatchObject({
      code: 'too_large',
      message: expect.stringContaining('10,000') as string,
    });
  });

  test('an unknown key that resembles nothing is only a warning', () => {
    const { warnings, queued } = new Desk().propose(patch('card-review', { card_replace: ['A'], commentary: 'hi' }));
    expect({ queued, warnings }).toEqual({ queued: true, warnings: ['The unknown key "commentary" was ignored.'] });
  });
});

describe("a patch's type", () => {
  test('comes from the schema, then the caller, then the keys', () => {
    const { store } = new Desk();
    expect(compilePatch(store, patch('card-review', { card_replace: ['A'] }), 'reflection').type).toBe('card-review');
    expect(compilePatch(store, { ...PAIR, card_replace: ['A'] }, 'consolidation').type).toBe('consolidation');
    expect(compilePatch(store, { ...PAIR, schema: null, card_additions: ['A'] }).type).toBe('candidate-review');
    expect(compilePatch(store, { human_prompts: [] }).type).toBe('peer-review');
  });

  test('is never guessed', () => {
    const desk = new Desk();
    expect(desk.errors({ ...PAIR, card_replace: ['A'] })).toEqual([
      expect.stringContaining('(consolidation, card-review)'),
    ]);
    expect(desk.errors({ schema: 'other.v9' })).toEqual([expect.stringContaining('"other.v9" is not a patch schema')]);
    expect(desk.errors({})).toEqual([expect.stringContaining('fit no patch type')]);
    expect(desk.errors([])).toEqual([expect.stringContaining('one JSON object')]);
    const wrong = failureOf(() => compilePatchAs(desk.store, patch('candidate-review', {}), 'consolidation'));
    expect(wrong.message).toContain('schema must be hermes-local-memory.consolidation-patch.v1');
  });
});

describe('what a patch says is kept', () => {
  test("a new fact's confidence and evidence", () => {
    const desk = new Desk();
    const message = desk.say('ada', 'I think I like tea');
    const { id, changes } = desk.propose(
      patch('consolidation', {
        new_facts: [{ content: 'Likes tea', confidence: 0.4, evidence_message_ids: [message] }],
      }),
    );
    desk.approve(id);
    const factId = changes[0]?.op === 'add_fact' ? changes[0].fact_id : '';
    expect(getFact(desk.store, factId)).toMatchObject({
      confidence: 0.4,
      evidence_message_ids: [message],
      source: 'agent-consolidation',
    });
  });

  test('the order of its changes', () => {
    const desk = new Desk();
    desk.fact('a', 'Likes tea');
    const body = patch('consolidation', {
      new_facts: [{ content: 'Rows' }],
      retract_fact_ids: ['a'],
      card_replace: ['Rower'],
    });
    expect(desk.propose(body).changes.map(({ op }) => op)).toEqual(['add_fact', 'set_fact_status', 'replace_card']);
  });

  test("a migration's card additions, and its candidates from any source", () => {
    const desk = new Desk();
    desk.fact('doc', 'Keeps hens', { status: 'candidate', source: 'honcho-document' });
    const candidate_patch = { ...PAIR, promote_fact_ids: ['doc'], card_additions: ['X'] };
    desk.apply(patch('honcho-migration-review', { candidate_patch, card_patch: { ...PAIR, card_replace: ['Y'] } }));
    expect(desk.card()).toEqual(['Y', 'X']);
    expect(desk.facts()).toEqual(['Keeps hens']);
  });

  test('a fact that takes over from duplicates that the same patch supersedes', () => {
    const desk = new Desk();
    const ids = [desk.fact('a', 'likes tea'), desk.fact('b', 'Likes tea.')];
    desk.approve(
      desk.propose(patch('consolidation', { supersede_fact_ids: ids, new_facts: [{ content: 'Likes tea' }] })).id,
    );
    expect(desk.facts()).toEqual(['Likes tea']);
  });

  test("the errors of a migration's inner patches, under their keys", () => {
    const body = {
      candidate_patch: { ...PAIR, promote_fact_ids: ['nope'] },
      card_patch: { ...PAIR, subject_peer_id: 'ben', card_replace: ['A'] },
    };
    expect(new Desk().errors(patch('honcho-migration-review', body))).toEqual([
      expect.stringMatching(/^card_patch: subject_peer_id and observer_peer_id must match/),
      expect.stringMatching(/^candidate_patch: promote_fact_ids\[0\]/),
    ]);
  });
});

describe('a peer review patch', () => {
  const withStrays = (): Desk => new Desk().peer('telegram-8').peer('telegram-9').alias('user', 'ada', true);

  test('may name its target by alias', () => {
    const desk = withStrays();
    desk.apply(patch('peer-review', { peer_merges: [{ from_peer_id: 'telegram-8', to_peer_id: 'user' }] }));
    expect(resolvePeer(desk.store, 'telegram-8')?.id).toBe('ada');
  });

  test('may chain merges in any order, but not in a cycle', () => {
    const desk = withStrays();
    const merge = (from_peer_id: string, to_peer_id: string): object => ({ from_peer_id, to_peer_id });
    const cycle = [merge('telegram-8', 'telegram-9'), merge('telegram-9', 'telegram-8')];
    expect(desk.errors(patch('peer-review', { peer_merges: cycle }))[0]).toContain(
      'cycle (telegram-8 → telegram-9 → telegram-8)',
    );
    const chain = patch('peer-review', {
      peer_merges: [merge('telegram-9', 'ben'), merge('telegram-8', 'telegram-9')],
    });
    desk.apply(chain);
    expect(resolvePeer(desk.store, 'telegram-8')?.id).toBe('ben');
    expect(desk.propose(chain).status).toBe('obsolete');
  });

  test('may not reassign a verified person', () => {
    const body = {
      peer_merges: [{ from_peer_id: 'ada', to_peer_id: 'ben' }],
      alias_moves: [{ alias: 'telegram:1', to_peer_id: 'ben' }],
    };
    expect(withStrays().errors(patch('peer-review', body))).toEqual([
      expect.stringContaining('"ada" is verified'),
      expect.stringContaining('"ada" is verified'),
    ]);
  });

  test('has its questions stored on arrival, once, and they outlive a rejection', () => {
    const desk = withStrays();
    const prompt = { peer_id: 'telegram-8', question: 'Is this Ada?', suggested_aliases: ['ada'] };
    const body = patch('peer-review', {
      human_prompts: [prompt],
      peer_merges: [{ from_peer_id: 'telegram-9', to_peer_id: 'ben' }],
    });
    const first = desk.propose(body);
    desk.reject(first.id);
    expect(desk.propose(body).question_ids).toEqual(first.question_ids);
    expect(listQuestions(desk.store, 'open', { limit: 1 }).items).toMatchObject([
      { id: first.question_ids[0], status: 'open', ...prompt },
    ]);
  });
});
