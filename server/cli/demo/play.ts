import { patchSchemaName } from '../../../shared/patch-types.ts';
import type { Pair } from '../../../shared/schemas/rows.ts';
import { callerOf, conversationSchema } from '../../agent/caller.ts';
import { captureMessage } from '../../agent/capture.ts';
import { injectionFor } from '../../agent/injection.ts';
import { compilePatch } from '../../patches/compile.ts';
import { secondLookPacket } from '../../patches/second-look/packet.ts';
import { applyVerdicts } from '../../patches/second-look/patch.ts';
import { OPERATOR, REVIEWER } from '../../review/draft.ts';
import { editDraft } from '../../review/edits-in-place.ts';
import { undo } from '../../review/history/undo.ts';
import type { Speaker } from '../../review/identity/whose-turn.ts';
import { editChange } from '../../review/proposals/amend.ts';
import { approve, reject } from '../../review/proposals/decide.ts';
import { requireProposal } from '../../review/proposals/queue.ts';
import { currentChanges } from '../../review/proposals/standing.ts';
import { changeId } from '../../review/proposals/summary.ts';
import { submit } from '../../review/submit.ts';
import type { Store } from '../../store/store.ts';
import { listFacts } from '../../store/tables/facts.ts';
import { attachReply } from '../../store/tables/injections.ts';
import { messagesAfter } from '../../store/tables/messages.ts';
import { CAST, type Name } from './cast.ts';
import type { Agent, Conversation, Edit, Fate, Lookup, Reflection, Scene, SecondLook, Upkeep } from './story.ts';
import type { StoryClock } from './story-clock.ts';

interface Stage {
  store: Store;
  clock: StoryClock;
}

const ALL = -1;
/** The first turn of each conversation this recent is logged. Later ones would add little that is new. */
const LOGGED_DAYS = 6;

/** Acts one scene out, through the same capture and write path as any agent. */
export function play(stage: Stage, scene: Scene): void {
  stage.clock.goTo(scene);
  if ('lines' in scene) converse(stage, scene);
  else if ('changes' in scene) edit(stage.store, scene);
  else if ('verdicts' in scene) lookAgain(stage.store, scene);
  else handIn(stage, upkeepPatch(stage.store, scene), scene.agent, scene.fate);
}

function converse(stage: Stage, { id, platform, title, agent, lines, reflection, daysAgo }: Conversation): void {
  const { store } = stage;
  const firstReply = lines.findIndex(([name]) => name === agent);
  for (const [index, [name, content]] of lines.entries()) {
    const messageId = captureMessage(store, {
      session: { id, platform, title },
      speaker: speakerOn(platform, name),
      content,
    });
    if (name === agent) attachReply(store, id, messageId);
    else if (daysAgo <= LOGGED_DAYS && index + 1 === firstReply) {
      const conversation = conversationSchema.parse({ session_id: id, platform, agent, user_id: CAST[name].handle });
      injectionFor(store, callerOf(store, conversation), content, false).record();
    }
    stage.clock.wait(1);
  }
  if (!reflection) return;
  stage.clock.wait(10);
  handIn(stage, reflectionPatch(stage.store, id, agent, reflection), agent, reflection.fate);
}

function speakerOn(platform: string, name: Name): Speaker {
  const { handle, ...peer } = CAST[name];
  return { id: name, ...peer, ...(handle && { alias: `${platform}:${handle}` }) };
}

function reflectionPatch(store: Store, sessionId: string, agent: Agent, reflection: Reflection): object {
  const messages = messagesAfter(store, sessionId, 0, ALL);
  return {
    schema: patchSchemaName('reflection'),
    reason: reflection.reason,
    session_id: sessionId,
    observer_peer_id: agent,
    new_candidate_facts: reflection.facts.map(({ about, ...fact }) => ({
      subject_peer_id: about,
      ...fact,
      evidence_message_ids: [theOneSaying(fact.quote, messages).id],
    })),
    session_summary: {
      content: reflection.summary,
      covered_from_message_id: messages.at(0)?.id,
      covered_to_message_id: messages.at(-1)?.id,
    },
  };
}

function upkeepPatch(store: Store, { type, reason, about, agent, patch }: Upkeep): object {
  const pair = about && { subject_peer_id: about, observer_peer_id: agent };
  return { schema: patchSchemaName(type), reason, ...pair, ...patch(lookupIn(store, pair)) };
}

function lookupIn(store: Store, pair?: Pair): Lookup {
  return {
    fact: (words) => theOneSaying(words, listFacts(store, pair ?? {}, { limit: ALL }).items).id,
    message: (sessionId, words) => theOneSaying(words, messagesAfter(store, sessionId, 0, ALL)).id,
  };
}

function edit(store: Store, { reason, changes, proposed }: Edit): void {
  const made = changes(store, lookupIn(store));
  if (proposed)
    submit(store, { type: proposed.as, changes: made, reason }, { actor: proposed.by, via: 'cli' }, 'propose');
  else submit(store, editDraft(made, reason), REVIEWER, 'apply');
}

function lookAgain(store: Store, { agent, verdicts }: SecondLook): void {
  const judge = { agentId: agent };
  const { items } = secondLookPacket(store, judge, { limit: ALL });
  const answers = verdicts.map(({ on, ...answer }) => ({ id: theOneSaying(on, items).id, ...answer }));
  applyVerdicts(store, judge, { verdicts: answers }, 'apply');
}

function handIn({ store, clock }: Stage, patch: object, author: Agent, fate: Fate): void {
  const draft = compilePatch(store, patch);
  const agent = { actor: author, via: 'cron' };
  if (fate.is === 'applied by the operator') {
    submit(store, draft, OPERATOR, 'apply');
  } else if (fate.is === 'applied by policy') {
    submit(store, draft, agent, 'policy');
  } else {
    const { proposal_id } = submit(store, draft, agent, 'propose');
    clock.wait(95);
    if (fate.is === 'rejected') reject(store, proposal_id, fate.because);
    if (fate.is === 'approved') review({ store, clock }, proposal_id, fate);
  }
}

function review({ store, clock }: Stage, id: string, fate: Extract<Fate, { is: 'approved' }>): void {
  const changes = currentChanges(store, id).flatMap(({ change, position }) =>
    'content' in change ? [{ id: changeId(position), content: change.content }] : [],
  );
  if (fate.reword) editChange(store, id, theOneSaying(fate.reword.from, changes).id, { content: fate.reword.to });
  if (fate.skip) editChange(store, id, theOneSaying(fate.skip, changes).id, { decision: 'reject' });
  const historyId = approve(store, id, requireProposal(store, id), REVIEWER);
  if (historyId && fate.undoneBecause) {
    clock.wait(200);
    undo(store, historyId, REVIEWER, { reason: fate.undoneBecause });
  }
}

function theOneSaying<Row extends { content: string }>(words: string, rows: readonly Row[]): Row {
  const [found, ...others] = rows.filter(({ content }) => content.includes(words));
  if (found && others.length === 0) return found;
  throw new Error(`The demo's story points at "${words}", which is in ${found ? 'several places' : 'no place'}.`);
}
