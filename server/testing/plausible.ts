import fc from 'fast-check';
import { z } from 'zod';
import { PATCH_TYPES, type PatchType } from '../../shared/patch-types.ts';
import { settingsSchema } from '../../shared/schemas/settings.ts';
import { encodeCursor } from '../store/query.ts';
import { Desk, patch } from './desk.ts';
import { junkNumber, junkText } from './junk.ts';

// Input that names what a furnished desk holds, so that junk made from it gets past the first check.

const CANDIDATES = patch('candidate-review', { promote_fact_ids: ['f2'], card_additions: ['Grows figs'] });
const CARD = patch('card-review', { card_replace: ['Potter', 'Cyclist'], base_card: ['Potter'], allow_empty: false });
const FACT = { content: 'Owns a kiln', kind: 'note', confidence: 0.9, evidence_message_ids: [1], quote: 'tea' };

export const PATCHES: Record<PatchType, object> = {
  consolidation: patch('consolidation', { supersede_fact_ids: ['f1'], new_facts: [FACT], reason: 'Moved on' }),
  reflection: patch('reflection', {
    new_candidate_facts: [{ subject_peer_id: 'ada', ...FACT }],
    session_summary: { content: 'Tea', covered_from_message_id: 1, covered_to_message_id: 2, model: 'small' },
    reviewed_window: { from: 1, to: 2 },
  }),
  'candidate-review': CANDIDATES,
  'card-review': CARD,
  'honcho-migration-review': patch('honcho-migration-review', { candidate_patch: CANDIDATES, card_patch: CARD }),
  'peer-review': patch('peer-review', {
    alias_moves: [{ alias: 'telegram:8', to_peer_id: 'ada', verified: true }],
    peer_merges: [{ from_peer_id: 'stray', to_peer_id: 'ada', keep_source_alias: true }],
    human_prompts: [{ peer_id: 'ben', question: 'Who is this?', suggested_aliases: ['telegram:8'] }],
  }),
};
export const anyPatch = fc.constantFrom(...PATCH_TYPES.map((type) => PATCHES[type]));

export const GOLDEN_CASE = {
  id: 'tea',
  query: 'tea',
  expected: ['tea'],
  forbidden: ['rum'],
  peer: 'ada',
  owner: 'sage',
  limit: 3,
  session: 'chat',
  in: 'facts',
};

/** A desk with something of every kind, and a proposal of every type. */
export function furnishedDesk(): Desk {
  const desk = new Desk().peer('stray').alias('telegram:7', 'stray').alias('telegram:8', 'ben');
  desk.say('ada', 'I like tea');
  desk.say('sage', 'Noted');
  desk.fact('f1', 'Likes tea', { evidence_message_ids: [1] });
  desk.fact('f2', 'Grows figs', { status: 'candidate' });
  desk.setCard(['Potter']);
  desk.apply(patch('consolidation', { new_facts: [{ content: 'Rides a bicycle' }] }));
  for (const body of Object.values(PATCHES)) desk.propose(body);
  return desk;
}

const cursor = fc.array(fc.oneof(junkText, junkNumber), { minLength: 1, maxLength: 3 }).map(encodeCursor);

const TEXTS_BY_KEY: [RegExp, fc.Arbitrary<string>][] = [
  [/^cursor$/, cursor],
  [/observer|agent|requester/, fc.constant('sage')],
  [/peer|subject|into|with|about/, fc.constantFrom('ada', 'ada', 'ben', 'stray', 'telegram:1')],
  [/session/, fc.constant('chat')],
  [/^ids?$|fact/, fc.constantFrom('f1', 'f2')],
  [/since|until|before|after/, fc.constant('2026-03-01')],
];

type JsonSchema = z.core.JSONSchema.JSONSchema;

function valuesOf(schema: z.core.JSONSchema._JSONSchema, key: string): fc.Arbitrary<unknown> {
  if (typeof schema === 'boolean') return anyPatch;
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return fc.oneof(...choices.map((choice) => valuesOf(choice, key)));
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.const !== undefined) return fc.constant(schema.const);
  switch (schema.type) {
    case 'string':
      return TEXTS_BY_KEY.find(([pattern]) => pattern.test(key))?.[1] ?? fc.oneof(fc.constant('tea'), junkText);
    case 'integer':
    case 'number':
      return fc.oneof(fc.constant(1), junkNumber);
    case 'boolean':
      return fc.boolean();
    case 'array':
      return fc.array(valuesOf([schema.items ?? {}].flat()[0] ?? {}, key), { maxLength: 3 });
    case 'object':
      return objectsOf(schema);
    default:
      return fc.oneof(anyPatch, fc.constant(GOLDEN_CASE));
  }
}

function objectsOf({ properties = {}, required = [] }: JsonSchema): fc.Arbitrary<unknown> {
  const fields = Object.entries(properties).map(([key, field]) => {
    const values = valuesOf(field, key);
    return [key, required.includes(key) ? values : fc.oneof(fc.constant(undefined), values)] as const;
  });
  return fields.length > 0
    ? fc.record(Object.fromEntries(fields))
    : fc.oneof(anyPatch, fc.constantFrom({}, settingsSchema.parse({})));
}

/** Values of the schema's shape. */
export function plausible(schema: z.ZodType): fc.Arbitrary<unknown> {
  return valuesOf(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }), '');
}
