import { z } from 'zod';
import { isCodingHost } from '../../../shared/coding-hosts.ts';
import { MemdeskError } from '../../../shared/errors.ts';
import { dateSchema } from '../../../shared/schemas/validity.ts';
import { buildContext } from '../../recall/context/context.ts';
import { reportOn } from '../../recall/meaning/meaning.ts';
import { scopeAt } from '../../recall/scope.ts';
import { cardChange } from '../../review/edits-in-place.ts';
import { submit } from '../../review/submit.ts';
import { cardLines } from '../../store/tables/cards.ts';
import { captureTurn } from '../turns.ts';
import { noteUses, toldIn } from '../uses.ts';
import { actorOf, factsFor, outcomeOf, pairFor, peer, toldTo, tool } from './tool.ts';

export const getCard = tool({
  name: 'memory_get_card',
  description: "Read a peer's card: the short profile that goes into every prompt.",
  input: z.object({ peer }),
  everyday: true,
  run(store, caller, input) {
    const pair = pairFor(store, caller, input.peer);
    return { peer: pair.subject_peer_id, card: cardLines(store, pair) };
  },
});

export const setCard = tool({
  name: 'memory_set_card',
  description: "Replace a peer's whole card. Read it first, and send every line that should stay.",
  input: z.object({
    peer,
    card: z.array(z.string()).describe('Every line of the new card'),
    allow_empty: z.boolean().default(false).describe('Needed to empty the card'),
  }),
  everyday: true,
  writes: () => true,
  run(store, caller, { card, allow_empty, ...input }, { scope }) {
    const pair = pairFor(store, caller, input.peer);
    const before = cardLines(store, pair);
    // The agent was not shown these, so leaving them out was not its choice.
    const after = [...card, ...before.filter((line) => !card.includes(line) && scope.withheld?.withholds(line))];
    if (card.length === 0 && !allow_empty) throw new MemdeskError('invalid', 'An empty card needs allow_empty: true.');
    const change = cardChange(store, {
      peer: pair.subject_peer_id,
      observer: pair.observer_peer_id,
      items: after,
      allow_empty,
    });
    const delivery = submit(store, { type: 'card-review', changes: [change] }, actorOf(caller), 'policy');
    const diff = {
      before,
      after,
      added: after.filter((line) => !before.includes(line)),
      removed: before.filter((line) => !after.includes(line)),
    };
    return { peer: pair.subject_peer_id, card: cardLines(store, pair), diff, ...outcomeOf(toldTo(caller, delivery)) };
  },
});

export const context = tool({
  name: 'memory_context',
  description:
    'Get all that memory would put in a prompt about a peer: pins, card, facts that match the query, and others.',
  input: z.object({
    query: z.string().optional().describe('What the conversation is about'),
    peer,
    as_of: dateSchema.optional().describe('What held on this date'),
  }),
  everyday: true,
  run(store, caller, { query, ...input }, call) {
    const { reader } = factsFor(store, call.scope, input.peer);
    const pair = { subject_peer_id: reader.subject_id ?? caller.user.id, observer_peer_id: caller.agentId };
    const scope = scopeAt(store, call.scope, input);
    const { text, lines } = buildContext(store, pair, { session: caller.session.id, query, ...call, scope });
    noteUses(store, toldIn(lines));
    return {
      context: text,
      meaning: reportOn(store, call.meaning, 'facts'),
    };
  },
});

export const recordTurn = tool({
  name: 'memory_record_turn',
  description:
    "Store one exchange word for word, so that it can be searched and cited. Call it after a turn worth keeping; it is also the evidence for that turn's conclusions.",
  input: z.object({
    user: z.string().describe("The user's message"),
    assistant: z.string().default('').describe('Your reply'),
  }),
  everyday: true,
  writes: () => true,
  run: (store, caller, turn) => ({
    session_id: caller.session.id,
    ...(isCodingHost(caller.via)
      ? { message_ids: [], message: 'This conversation is recorded for you, so there is no need to call this.' }
      : { message_ids: captureTurn(store, caller, turn) }),
  }),
});
