import type { Change, ChangeOf, NewFactChange } from '../../shared/changes.ts';
import { type Findings, type Flag, flagCodeSchema } from '../../shared/proposals.ts';
import { isLive, type Pair } from '../../shared/rows.ts';
import { isRepoShare } from '../../shared/sharing.ts';
import { similarFacts } from '../recall/similar.ts';
import { rejectionStamp } from '../store/asks.ts';
import { getFact } from '../store/facts.ts';
import { getMessages } from '../store/messages.ts';
import { nameOf } from '../store/peers.ts';
import type { Store } from '../store/store.ts';
import { evidenceFor } from './evidence.ts';
import { cardLossFlags } from './flags/card-loss.ts';
import { type Claim, evidenceFlags } from './flags/evidence.ts';
import { likenessFlags, stillOnCardFlags } from './flags/likeness.ts';
import { relativeDateFlags, safetyFlags } from './flags/text.ts';
import { previewMerge } from './ops/merge.ts';
import { newReaders } from './sharing/readers.ts';

const NOTHING: Findings = { flags: [], evidence: [], similar: [], moves: null, new_readers: [] };

const WIDER_SHARING: Flag = { code: 'wider_sharing', message: 'It shares the fact more widely.' };

/** Taking a note out of its repository lets its observer use it everywhere. */
function widensSharing(change: Change): boolean {
  if (change.op === 'share_fact') return change.grant.length > 0 || change.revoke.some(isRepoShare);
  return change.op === 'add_fact' && Boolean(change.shares?.length) && !change.shares_by_default;
}

/** 0 for the gravest kind of flag, and more for each lesser one. */
export function mildnessOf({ code }: Flag): number {
  return flagCodeSchema.options.indexOf(code);
}

/** What a person should know before deciding on a change. It only reads, and calls no model. */
export function findingsFor(store: Store, change: Change): Findings {
  // A merge's counts include messages, whose arrival does not count as a change to memory.
  if (change.op === 'merge_peers') return { ...NOTHING, moves: previewMerge(store, change) };
  return store.untilMemoryChanges(`findings ${rejectionStamp(store)} ${JSON.stringify(change)}`, () => {
    const findings = { ...NOTHING, ...examine(store, change), new_readers: newReaders(store, change) };
    const flags = [...findings.flags, ...(widensSharing(change) ? [WIDER_SHARING] : [])];
    return { ...findings, flags: flags.toSorted((a, b) => mildnessOf(a) - mildnessOf(b)) };
  });
}

function examine(store: Store, change: Exclude<Change, { op: 'merge_peers' }>): Partial<Findings> {
  switch (change.op) {
    case 'add_fact':
    case 'replace_fact':
      return examineNewFact(store, change);
    case 'set_fact_status':
      return examineStatus(store, change);
    case 'replace_card': {
      const added = change.items.filter((line) => !change.base.includes(line));
      const loss = cardLossFlags(change, nameOf(store, change.subject_peer_id));
      return { flags: [...safetyFlags(added), ...relativeDateFlags(added.join('\n'), undefined), ...loss] };
    }
    case 'add_summary':
      return { flags: safetyFlags([change.content, change.model ?? '']) };
    case 'edit_fact':
      return { flags: safetyFlags([change.content, change.kind]) };
    case 'share_fact':
      return { flags: change.grant.length > 0 ? safetyFlags([change.base.content]) : [] };
    case 'receive_fact':
      return examineReceived(store, change);
    case 'add_peer':
      return { flags: safetyFlags([change.display_name, change.peer_id]) };
    case 'add_team':
    case 'edit_team':
    case 'edit_profile':
    case 'edit_peer':
    case 'answer_question':
      return {};
    case 'move_alias':
      return { flags: safetyFlags([change.alias]) };
  }
}

function examineNewFact(store: Store, change: NewFactChange): Partial<Findings> {
  const ownIds = change.op === 'replace_fact' ? [change.fact_id, change.new_fact_id] : [change.fact_id];
  const findings = examineClaim(store, change, change.evidence_message_ids, ownIds);
  const flags = [...findings.flags, ...safetyFlags([change.content, change.kind, change.source])];
  if (!change.basis && findings.evidence.every(({ message }) => message === null))
    flags.push({ code: 'no_evidence', message: 'No evidence: it cites no stored message.' });
  if (change.op === 'replace_fact') flags.push(...stillOnCardFlags(store, change, change.base.content));
  return { ...findings, flags };
}

/** Its evidence stays in the store that sent it, so having none says nothing. */
function examineReceived(store: Store, change: ChangeOf<'receive_fact'>): Partial<Findings> {
  if (change.event !== 'shared') return { flags: stillOnCardFlags(store, change, change.content) };
  const similar = similarFacts(store, change, change.content, [change.fact_id]);
  const flags = [
    ...safetyFlags([change.content, change.kind]),
    ...likenessFlags(store, change, change.content, similar),
  ];
  return { flags, similar };
}

function examineStatus(store: Store, change: ChangeOf<'set_fact_status'>): Partial<Findings> {
  const fact = getFact(store, change.fact_id);
  const cited = fact?.evidence_message_ids ?? [];
  if (!isLive(change.status)) {
    const flags = change.status === 'retracted' ? stillOnCardFlags(store, change, change.content) : [];
    return { flags, evidence: evidenceFor(store, cited) };
  }
  const findings = examineClaim(store, change, cited, [change.fact_id, change.replaces?.id ?? '']);
  return {
    ...findings,
    flags: [...findings.flags, ...safetyFlags([change.content, fact?.kind ?? '', fact?.source ?? ''])],
  };
}

function examineClaim(
  store: Store,
  claim: Claim & Pair,
  cited: number[],
  ownIds: string[],
): Omit<Findings, 'moves' | 'new_readers'> {
  const messages = getMessages(store, cited);
  const similar = similarFacts(store, claim, claim.content, ownIds);
  const flags = [
    ...evidenceFlags(store, claim, messages),
    ...relativeDateFlags(claim.content, messages.at(-1)),
    ...likenessFlags(store, claim, claim.content, similar),
  ];
  return { flags, evidence: evidenceFor(store, cited), similar };
}
