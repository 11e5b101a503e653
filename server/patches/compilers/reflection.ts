import { z } from 'zod';
import type { Change, ChangeOf, NewFactChange } from '../../../shared/changes/changes.ts';
import { quoted } from '../../../shared/text/text.ts';
import { assess, batchOf } from '../../review/assess.ts';
import { asRepeat } from '../../review/proposals/repeats.ts';
import { labelText, summaryText } from '../../review/validation.ts';
import { newId } from '../../store/ids.ts';
import type { Reflector } from '../../store/tables/reflections.ts';
import { tookPart } from '../../store/tables/sessions.ts';
import { unknownSessionMessage } from '../../store/tables/unknown-names.ts';
import { type Entry, type PatchReader, peerName } from '../reader.ts';
import { type Compiled, messageIds, newFact, newFactShape, optionalText } from './parts.ts';
import { type NewFactEntry, withReplacements } from './replacements.ts';
import { type Window, windowFor } from './window.ts';

const factSchema = z.object({
  subject_peer_id: peerName,
  ...newFactShape('agent-reflection'),
  evidence_message_ids: messageIds.min(1, 'must cite at least one message'),
});

const summarySchema = z.object({
  content: summaryText,
  covered_from_message_id: z.int(),
  covered_to_message_id: z.int(),
  model: labelText.nullable().default(null),
  reason: optionalText.optional(),
});

function reflectorOf(reader: PatchReader): Reflector | undefined {
  const id = reader.field('session_id', peerName);
  const session =
    id === undefined ? undefined : (reader.session(id) ?? reader.fail(`session_id: ${unknownSessionMessage(id)}`));
  const observer = reader.peerField('observer_peer_id');
  return session && observer && { session_id: session.id, observer_peer_id: observer.id };
}

/** A patch that is sent twice cites messages that are now behind the checkpoint. That is no error: it adds nothing. */
function addsNothing(reader: PatchReader, change: Change): boolean {
  return assess(reader.store, change, batchOf([])).write === null || asRepeat(reader.store, change) !== null;
}

type FactEntry = Entry<z.infer<typeof factSchema>>;

function candidate(reader: PatchReader, { reflector }: Window, { at, value }: FactEntry): NewFactEntry[] {
  const { session_id, observer_peer_id } = reflector;
  const { replaces, ...fields } = value;
  const subject = reader.peer(`${at}.subject_peer_id`, value.subject_peer_id);
  if (!subject) return [];
  if (subject.id === observer_peer_id || !tookPart(reader.store, session_id, subject.id)) {
    reader.fail(
      `${at}.subject_peer_id: ${quoted(subject.id)} is not a subject of this session; use a participant other than the observer`,
    );
  }
  const added = newFact({ ...fields, subject_peer_id: subject.id, observer_peer_id, status: 'candidate' });
  return [{ at, added, replaces }];
}

function candidates(reader: PatchReader, window: Window, entries: FactEntry[]): NewFactChange[] {
  const sound = entries.flatMap((entry) => candidate(reader, window, entry));
  const changes = withReplacements(reader, sound);
  const changeAt = new Map(sound.map(({ at }, index) => [at, changes[index]]));
  for (const { at, value } of entries) {
    const change = changeAt.get(at);
    const isRepeat = change !== undefined && addsNothing(reader, change);
    for (const id of value.evidence_message_ids) {
      const why = window.objection(id, isRepeat);
      if (why) reader.fail(`${at}.evidence_message_ids: ${why}`);
    }
  }
  return changes;
}

function summary(reader: PatchReader, window: Window, value: z.infer<typeof summarySchema>): ChangeOf<'add_summary'> {
  const change = { op: 'add_summary' as const, summary_id: newId('summary'), ...window.reflector, ...value };
  const { covered_from_message_id: from, covered_to_message_id: to } = value;
  const isRepeat = addsNothing(reader, change);
  for (const key of ['covered_from_message_id', 'covered_to_message_id'] as const) {
    const why = window.objection(value[key], isRepeat);
    if (why) reader.fail(`session_summary.${key}: ${why}`);
  }
  if (from > to) {
    reader.fail(`session_summary.covered_from_message_id (${from}) must not be after covered_to_message_id (${to})`);
  } else if (!isRepeat && from > window.firstUnread) {
    reader.fail(
      `session_summary.covered_from_message_id: starting at ${from} would skip messages from ${window.firstUnread} on; start there`,
    );
  }
  return change;
}

export function compileReflection(reader: PatchReader): Compiled {
  const reflector = reflectorOf(reader);
  const factEntries = reader.list('new_candidate_facts', factSchema);
  const summaryFields = reader.field('session_summary', summarySchema.nullish());
  const window = reflector && windowFor(reader, reflector);
  if (!window) return { changes: [] };

  const facts = candidates(reader, window, factEntries);
  const summaries = summaryFields ? [summary(reader, window, summaryFields)] : [];
  const cited = facts.flatMap((fact) => fact.evidence_message_ids);
  return {
    changes: reader.inOrder<Change>({ new_candidate_facts: facts, session_summary: summaries }),
    window: window.reviewed(cited, summaryFields?.covered_to_message_id),
    observer: window.reflector.observer_peer_id,
  };
}
