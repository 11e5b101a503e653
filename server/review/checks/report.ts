import type { Change } from '../../../shared/changes/changes.ts';
import { type CheckReport, type Flag, flagCodeSchema } from '../../../shared/schemas/proposals.ts';
import { isLive, type Pair } from '../../../shared/schemas/rows.ts';
import { isRepoShare } from '../../../shared/schemas/sharing.ts';
import { similarFacts } from '../../recall/similar.ts';
import { cached } from '../../store/cached.ts';
import { rejectionStamp } from '../../store/ledger/asks.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { getMessages, messageIdsAmong } from '../../store/tables/messages.ts';
import { nameOf } from '../../store/tables/peers.ts';
import { previewMerge } from '../ops/merge.ts';
import { rulesFor } from '../ops/table.ts';
import { cardLossFlags } from './card-loss.ts';
import { evidenceFlags, type Statement } from './evidence.ts';
import { evidenceFor } from './excerpts.ts';
import { likenessFlags, stillOnCardFlags } from './likeness.ts';
import { rejectedFlags } from './rejected.ts';
import { cardLineFlags, relativeDateFlags, safetyFlags } from './text.ts';

const NOTHING: CheckReport = { flags: [], evidence: [], similar: [], moves: null, new_readers: [] };

const WIDER_SHARING: Flag = { code: 'wider_sharing', message: 'It shares the fact more widely.' };
const NO_EVIDENCE: Flag = { code: 'no_evidence', message: 'No evidence: it cites no stored message.' };

/** Taking a note out of its repository lets its observer use it everywhere. */
function widensSharing(change: Change): boolean {
  if (change.op === 'share_fact') return change.grant.length > 0 || change.revoke.some(isRepoShare);
  return change.op === 'add_fact' && Boolean(change.shares?.length) && !change.shares_by_default;
}

/** 0 for the gravest kind of flag, and more for each lesser one. */
export function mildnessOf({ code }: Flag): number {
  return flagCodeSchema.options.indexOf(code);
}

export function gravestFirst(flags: Flag[]): Flag[] {
  return flags.toSorted((a, b) => mildnessOf(a) - mildnessOf(b));
}

const reportAgainstMemory = cached('memory changes', (store, change: Change, _rejectionStamp: string): CheckReport => {
  const own = lastingReportOn(store, change);
  const { flags = [], similar = [] } = compareWithMemory(store, change);
  return {
    ...own,
    flags: gravestFirst([...own.flags, ...flags, ...rejectedFlags(store, change)]),
    similar,
    new_readers: rulesFor(change).newReaders(store, change),
  };
});

/** What a person should know before deciding on a change. It only reads, and calls no model. */
export function reportOn(store: Store, change: Change): CheckReport {
  // A merge's counts include messages, whose arrival does not count as a change to memory.
  if (change.op === 'merge_peers')
    return { ...NOTHING, flags: rejectedFlags(store, change), moves: previewMerge(store, change) };
  return reportAgainstMemory(store, change, rejectionStamp(store));
}

/** What the change and its evidence say by themselves, which still holds once it is decided and memory has moved on. */
export function lastingReportOn(store: Store, change: Change): CheckReport {
  const report = { ...NOTHING, ...examine(store, change) };
  return { ...report, flags: gravestFirst([...report.flags, ...(widensSharing(change) ? [WIDER_SHARING] : [])]) };
}

function examine(store: Store, change: Change): Partial<CheckReport> {
  switch (change.op) {
    case 'add_fact':
    case 'replace_fact': {
      const { flags, evidence } = examineStatement(store, change, change.evidence_message_ids);
      const isBaseless = !change.basis && evidence.every(({ message }) => message === null);
      const safety = safetyFlags([change.content, change.kind, change.source]);
      return { flags: [...flags, ...safety, ...(isBaseless ? [NO_EVIDENCE] : [])], evidence };
    }
    case 'set_fact_status': {
      const fact = getFact(store, change.fact_id);
      const cited = fact?.evidence_message_ids ?? [];
      if (!isLive(change.status)) return { evidence: evidenceFor(store, cited) };
      // The agent is told these flags, and a stored fact may cite a message that it may not read.
      const heard = cited.length > 0 ? messageIdsAmong(store, cited, { heard_by: change.observer_peer_id }) : [];
      const { flags, evidence } = examineStatement(
        store,
        change,
        cited.filter((id) => heard.includes(id)),
      );
      const safety = safetyFlags([change.content, fact?.kind ?? '', fact?.source ?? '']);
      return {
        flags: [...flags, ...safety],
        evidence: heard.length < cited.length ? evidenceFor(store, cited) : evidence,
      };
    }
    case 'replace_card': {
      const added = change.items.filter((line) => !change.base.includes(line));
      const loss = cardLossFlags(change, nameOf(store, change.subject_peer_id));
      return { flags: [...cardLineFlags(added), ...loss] };
    }
    case 'add_summary':
      return { flags: safetyFlags([change.content, change.model ?? '']) };
    case 'edit_fact':
      return { flags: safetyFlags([change.content, change.kind]) };
    case 'share_fact':
      return { flags: change.grant.length > 0 ? safetyFlags([change.base.content]) : [] };
    case 'receive_fact':
      // Its evidence stays in the store that sent it, so having none says nothing.
      return { flags: change.event === 'shared' ? safetyFlags([change.content, change.kind]) : [] };
    case 'add_peer':
      return { flags: safetyFlags([change.display_name, change.peer_id]) };
    case 'move_alias':
      return { flags: safetyFlags([change.alias]) };
    case 'add_team':
    case 'edit_team':
    case 'edit_profile':
    case 'edit_peer':
    case 'answer_question':
    case 'merge_peers':
      return {};
  }
}

function examineStatement(
  store: Store,
  statement: Statement & Pair,
  cited: number[],
): Pick<CheckReport, 'flags' | 'evidence'> {
  const messages = getMessages(store, cited);
  const flags = [
    ...evidenceFlags(store, statement, messages),
    ...relativeDateFlags(statement.content, messages.at(-1)),
  ];
  return { flags, evidence: evidenceFor(store, cited) };
}

function compareWithMemory(store: Store, change: Change): Partial<Pick<CheckReport, 'flags' | 'similar'>> {
  const nearest = (statement: Pair & { content: string }, ownIds: string[]): Pick<CheckReport, 'flags' | 'similar'> => {
    const similar = similarFacts(store, statement, statement.content, ownIds);
    return { flags: likenessFlags(similar), similar };
  };
  switch (change.op) {
    case 'add_fact':
      return nearest(change, [change.fact_id]);
    case 'replace_fact': {
      const { flags, similar } = nearest(change, [change.fact_id, change.new_fact_id]);
      return { flags: [...flags, ...stillOnCardFlags(store, change, change.base.content)], similar };
    }
    case 'set_fact_status':
      if (isLive(change.status)) return nearest(change, [change.fact_id, change.replaces?.id ?? '']);
      return change.status === 'retracted' ? { flags: stillOnCardFlags(store, change, change.content) } : {};
    case 'receive_fact':
      if (change.event === 'shared') return nearest(change, [change.fact_id]);
      return { flags: stillOnCardFlags(store, change, change.content) };
    default:
      return {};
  }
}
