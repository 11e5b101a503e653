import { EPISODIC } from '../../shared/schemas/rows.ts';
import { shorten } from '../../shared/text/text.ts';
import { withoutScaffolding } from '../importers/conversation-text.ts';
import { newFactChange } from '../review/edits-in-place.ts';
import { SUBAGENT_SOURCE } from '../review/forget/lineage.ts';
import { submit } from '../review/submit.ts';
import type { Store } from '../store/store.ts';
import { getPeer } from '../store/tables/peers.ts';
import { getSetting } from '../store/tables/settings.ts';
import { type Caller, enrol } from './caller.ts';
import { storable } from './storable.ts';

const TASK_LENGTH = 300;
const RESULT_LENGTH = 900;

/** Keeps what a subagent was asked and what it found, as a note that search finds and no prompt carries by default. */
export function noteEpisode(store: Store, caller: Caller, { task, result }: { task: string; result: string }): void {
  // On one line, since the headings of an ordinary report would be taken for an imitation of a prompt.
  const brief = (text: string, length: number): string =>
    shorten(storable(store, withoutScaffolding(text)).replace(/\s+/g, ' '), length);
  if (!getSetting(store, 'episodes.enabled') || brief(result, RESULT_LENGTH) === '') return;
  store.write(() => {
    enrol(store, caller);
    const peer = getPeer(store, caller.user.id)?.id ?? caller.agentId;
    const content = `Task: ${brief(task, TASK_LENGTH)} Result: ${brief(result, RESULT_LENGTH)}`;
    const note = newFactChange(store, {
      peer,
      observer: caller.agentId,
      content,
      kind: EPISODIC,
      source: SUBAGENT_SOURCE,
    });
    submit(
      store,
      { type: 'episode', changes: [{ ...note, basis: 'episode', session_id: caller.session.id }] },
      { actor: caller.agentId, via: caller.via },
      'policy',
    );
  });
}
