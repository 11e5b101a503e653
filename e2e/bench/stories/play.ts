import { setTimeout as sleep } from 'node:timers/promises';
import { patchSchemaName } from '../../../shared/patch-types.ts';
import type { ReviewedChange } from '../../../shared/schemas/proposals.ts';
import type { Server } from '../../support/server.ts';
import { writeStore } from '../generator/generate.ts';
import { untilIndexed } from '../serving.ts';
import type { Case, Story } from './read.ts';

export const PAIR = { subject_peer_id: 'subject', observer_peer_id: 'agent' };

export interface Outcome extends Case, Pick<ReviewedChange, 'flags' | 'similar' | 'checked'> {
  story: Story;
}

/** Each case has a session of its own, and messages numbered from a multiple of this. */
const MOST_TURNS = 100;

export function citedBy({ cites }: Case, index: number): number[] {
  return cites.map((turn) => (index + 1) * MOST_TURNS + turn);
}

export function writeStory(path: string, { subject, agent, known, cases }: Story): void {
  writeStore(path, (insert) => {
    insert('peers', { id: PAIR.subject_peer_id, display_name: subject, kind: 'human' });
    insert('peers', { id: PAIR.observer_peer_id, display_name: agent, kind: 'ai' });
    for (const { id, text, at } of known) insert('facts', { id, ...PAIR, content: text, created_at: `${at} 12:00:00` });
    for (const [index, { id, at, turns }] of cases.entries()) {
      insert('sessions', { id, profile_id: 'default' });
      for (const peer_id of Object.values(PAIR)) insert('session_peers', { session_id: id, peer_id });
      for (const [turn, [role, content]] of turns.entries()) {
        const peer_id = role === 'user' ? PAIR.subject_peer_id : PAIR.observer_peer_id;
        const place = { id: (index + 1) * MOST_TURNS + turn, session_id: id, created_at: `${at} 12:00:00` };
        insert('messages', { ...place, peer_id, role, content });
      }
    }
  });
}

/** Proposes each fact by itself. None is decided, so each meets the same memory. */
export async function proposeCases(server: Server, { cases }: Story): Promise<void> {
  await untilIndexed(server, 'facts');
  for (const [index, one] of cases.entries()) {
    const new_facts = [{ content: one.fact, evidence_message_ids: citedBy(one, index) }];
    await server.api('propose', { body: { schema: patchSchemaName('consolidation'), ...PAIR, new_facts } });
  }
}

/** Once no check is due. A fact that memory has word for word is never queued, and has no flag. */
export async function outcomesOf(server: Server, story: Story): Promise<Outcome[]> {
  const waiting = async () => (await server.api('listProposals', { query: { limit: -1 } })).items;
  while ((await waiting()).some(({ checking }) => checking)) await sleep(200);
  const changes: ReviewedChange[] = [];
  for (const { id } of await waiting()) changes.push(...(await server.api('proposal', { params: { id } })).changes);
  return story.cases.map((one) => {
    const {
      flags = [],
      similar = [],
      checked = [],
    } = changes.find((change) => 'content' in change && change.content === one.fact) ?? {};
    return { ...one, story, flags, similar, checked };
  });
}
