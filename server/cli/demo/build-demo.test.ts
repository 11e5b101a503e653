import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PATCH_TYPES } from '../../../shared/patch-types.ts';
import type { Proposal } from '../../../shared/schemas/proposals.ts';
import { DAY_MS, parseTimestamp } from '../../../shared/time.ts';
import { viewFact } from '../../browse/facts.ts';
import { listFindings } from '../../browse/findings.ts';
import { listClaims, viewSharing } from '../../browse/sharing.ts';
import { REVIEWER } from '../../review/draft.ts';
import { listHistory, viewEntry } from '../../review/history/views.ts';
import { listQuestions } from '../../review/identity/question-views.ts';
import { approveMany } from '../../review/proposals/decide.ts';
import { listProposals, type ProposalFilter } from '../../review/proposals/list.ts';
import { viewProposal } from '../../review/proposals/views.ts';
import { statusOf } from '../../review/status.ts';
import { openForWriting } from '../../store/connection/open.ts';
import type { Store } from '../../store/store.ts';
import { listFacts } from '../../store/tables/facts.ts';
import { listInjections } from '../../store/tables/injections.ts';
import { getMessages } from '../../store/tables/messages.ts';
import { marksOf } from '../../store/tables/peers.ts';
import { scratchFolder } from '../../testing/desk.ts';
import { buildDemo } from './build-demo.ts';

const ALL = { limit: -1 };

async function openDemo(): Promise<Store> {
  const path = join(scratchFolder(), 'demo.sqlite');
  buildDemo(path);
  const store = await openForWriting(path);
  onTestFinished(() => store.close());
  return store;
}

function proposals(store: Store, filter: ProposalFilter): Proposal[] {
  return listProposals(store, filter, ALL).items.map(({ id }) => viewProposal(store, id));
}

test('a proposal of every type is waiting with a reason, and so is an identity question', async () => {
  const store = await openDemo();
  const waiting = proposals(store, 'pending');
  expect(new Set(waiting.map(({ type }) => type))).toEqual(new Set([...PATCH_TYPES, 'sharing']));
  expect(waiting.filter(({ reason, warnings }) => !reason || warnings.length > 0)).toEqual([]);
  expect(waiting.flatMap(({ changes }) => changes.map(({ op }) => op))).toContain('replace_fact');
  expect(listQuestions(store, 'open', { limit: -1 }).items.map(({ asked_by }) => asked_by)).toEqual(
    expect.arrayContaining(['rivet', 'memdesk']),
  );
});

test('one waiting proposal is stale, and another shows several kinds of flag', async () => {
  const waiting = proposals(await openDemo(), 'pending');
  expect(waiting.filter(({ stale }) => stale)).toMatchObject([{ type: 'card-review' }]);
  expect(waiting[0]?.changes.flatMap(({ flags }) => flags.map(({ code }) => code))).toEqual(
    expect.arrayContaining(['prompt_imitation', 'quoted_evidence', 'assistant_evidence', 'relative_date']),
  );
});

test('the rules find five typical mistakes, and a second look finds one that they miss', async () => {
  const changes = proposals(await openDemo(), 'pending').flatMap((proposal) => proposal.changes);
  const flagsOn = (words: string): unknown =>
    changes.find((change) => 'content' in change && change.content.includes(words))?.flags;
  expect(flagsOn('£75')).toMatchObject([{ code: 'unsupported', suggestion: expect.stringContaining('£50') }]);
  expect(flagsOn('coeliac')).toMatchObject([{ code: 'unsupported' }]);
  expect(flagsOn('moving to Lisbon')).toMatchObject([{ code: 'unsupported' }]);
  expect(flagsOn('is a vegetarian')).toMatchObject([{ code: 'repeats_fact' }]);
  expect(flagsOn('now plays chess')).toMatchObject([{ code: 'outdates_fact' }]);
  expect(flagsOn('teaching Teresa')).toMatchObject([{ code: 'unsupported', check: 'second_look' }]);
});

test('the clean proposals can be applied together', async () => {
  const store = await openDemo();
  const clean = proposals(store, 'pending').filter(({ stale, flag_count }) => !stale && flag_count === 0);
  expect(clean).toHaveLength(7);
  expect((await approveMany(store, clean, REVIEWER)).filter(({ history_id }) => history_id === null)).toEqual([]);
});

test('the history has every kind of entry and decision', async () => {
  const store = await openDemo();
  const entries = listHistory(store, {}, ALL).items.map(({ id }) => viewEntry(store, id));
  const decided = entries.flatMap(({ changes }) => changes);
  expect(new Set(entries.map(({ kind }) => kind))).toEqual(new Set(['approval', 'policy', 'edit', 'undo']));
  expect(decided.filter(({ proposed }) => proposed)).toHaveLength(1);
  expect(decided.filter(({ decision }) => decision === 'reject')).toHaveLength(1);
  expect(proposals(store, 'rejected')).toMatchObject([{ decision_reason: expect.stringContaining('a joke') }]);
});

test('the story covers more than three months, and none of it is in the future', async () => {
  const store = await openDemo();
  const rows = [...listHistory(store, {}, ALL).items, ...proposals(store, 'all')];
  const ages = rows.map(({ created_at }) => (Date.now() - parseTimestamp(created_at).getTime()) / DAY_MS);
  expect(Math.max(...ages)).toBeGreaterThan(92);
  expect(Math.min(...ages)).toBeGreaterThan(0);
  expect(statusOf(store).counts.sessions).toBeGreaterThanOrEqual(12);
});

test('every active fact rests on something that its subject said', async () => {
  const store = await openDemo();
  const facts = listFacts(store, { status: 'active' }, ALL).items;
  const speakers = facts.map((fact) => getMessages(store, fact.evidence_message_ids).map(({ peer_id }) => peer_id));
  expect(facts.length).toBeGreaterThan(20);
  expect(speakers).toEqual(facts.map(({ subject_peer_id }) => [subject_peer_id]));
});

test('there is an owner, a team with shared facts, a live claim, and past turns with their replies', async () => {
  const store = await openDemo();
  expect(marksOf(store, 'maren').owner).toBe(true);
  expect(viewSharing(store).teams).toMatchObject([{ members: ['juniper', 'rivet'], fact_count: 3 }]);
  expect(listClaims(store)).toMatchObject([{ agent_id: 'rivet' }]);
  const turns = listInjections(store, {}, ALL).items;
  expect(turns.length).toBeGreaterThan(3);
  expect(turns.filter(({ reply_id }) => reply_id === null)).toEqual([]);
});

test('one fact has ended, one was replaced, one is to come, one is pinned, and an end is waiting', async () => {
  const store = await openDemo();
  const facts = listFacts(store, { subject_peer_id: 'maren' }, ALL).items.map(({ id }) => viewFact(store, id));
  const saying = (words: string): unknown => facts.find(({ content }) => content.includes(words));
  expect(saying('crutches')).toMatchObject({ phase: 'ended', replaced: false });
  expect(saying('Canal Street')).toMatchObject({ phase: 'ended', replaced: true });
  expect(saying('Lagos')).toMatchObject({ phase: 'upcoming' });
  expect(saying('walnuts')).toMatchObject({ pinned: true });
  expect(saying('bookbinding')).toMatchObject({ phase: 'holds', pending_proposal_ids: [expect.any(String)] });
});

test('Health has a few findings, and nothing is left to scan', async () => {
  const { items, scanning } = listFindings(await openDemo(), {}, ALL);
  expect(scanning).toBe(false);
  expect(items.map(({ kind }) => kind).filter((kind) => kind !== 'unused')).toEqual([
    'conflict',
    'dated',
    'duplicate',
    'candidates',
  ]);
});
