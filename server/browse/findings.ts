import { peersOf } from '../../shared/changes/table.ts';
import type {
  EvidencedFact,
  Finding,
  FindingDetail,
  FindingFilter,
  FindingsPage,
  Learned,
  Today,
} from '../../shared/findings/schemas.ts';
import type { PageQuery } from '../../shared/schemas/paging.ts';
import { type Fact, pairOf } from '../../shared/schemas/rows.ts';
import { redactEvenDisguised } from '../../shared/text/secrets.ts';
import { shorten } from '../../shared/text/text.ts';
import { evidenceFor } from '../review/checks/excerpts.ts';
import { flagsOn } from '../review/checks/report.ts';
import { replacedBy } from '../review/checks/stored-facts.ts';
import { requireFinding } from '../review/findings/decide.ts';
import { type OpenFinding, opened } from '../review/findings/findings.ts';
import { fixesOf } from '../review/findings/fixes.ts';
import { decidedToday, healthOf, leftToday } from '../review/findings/health.ts';
import { presentVisit } from '../review/findings/learned.ts';
import { doubtsAmong, unseenFlags } from '../review/findings/unreviewed.ts';
import { statusChange } from '../review/ops/facts.ts';
import { previewContext } from '../review/proposals/preview.ts';
import { listStoredFindings, type StoredFinding, waitingProposalFor } from '../store/findings/findings.ts';
import { learnedAfter } from '../store/ledger/unreviewed.ts';
import type { Store } from '../store/store.ts';
import { factState } from '../store/tables/facts.ts';
import { namesOf } from '../store/tables/peers.ts';
import { optionalPeerId, requireFact } from '../store/tables/unknown-names.ts';
import { pairNames } from './display.ts';
import { listedFact } from './facts.ts';
import { olderOnTopic } from './same-topic.ts';

const EXCERPT_LENGTH = 300;
const MOST_SIDE_BY_SIDE = 6;
const MOST_LEARNED = 50;

const excerptOf = (text: string): string => shorten(redactEvenDisguised(text), EXCERPT_LENGTH);

function listedFinding(store: Store, finding: OpenFinding): Finding {
  const { stored, kind, facts, line, message } = finding;
  const text = line ?? facts[0]?.content ?? '';
  const reworded = finding.fixes[0]?.changes.find((change) => change.op === 'edit_fact');
  return {
    id: stored.id,
    kind,
    fact_ids: facts.map(({ id }) => id),
    message,
    excerpt: excerptOf(text),
    fix: finding.fixes[0]?.label ?? null,
    suggestion: reworded ? excerptOf(reworded.content) : null,
    ...pairOf(finding),
    ...pairNames(store, finding),
    check: stored.check,
    safe: stored.safe,
    proposal_id: waitingProposalFor(store, stored.id),
  };
}

function listed(store: Store, rows: StoredFinding[]): Finding[] {
  return rows.flatMap((stored) => opened(store, stored) ?? []).map((finding) => listedFinding(store, finding));
}

export function listFindings(store: Store, { kind, peer, safe }: FindingFilter, page: PageQuery): FindingsPage {
  return store.read(() => {
    const rows = listStoredFindings(store, { kind, safe, subject_peer_id: optionalPeerId(store, peer) }, page);
    return { ...healthOf(store), ...rows, items: listed(store, rows.items) };
  });
}

export function viewToday(store: Store): Today {
  return store.read(() => ({
    items: listed(store, leftToday(store)),
    decided: decidedToday(store),
    health: healthOf(store),
  }));
}

/** A candidate has the flags that its promotion would get in Review. */
function evidencedFact(store: Store, fact: Fact): EvidencedFact {
  const promotion = fact.status === 'candidate' ? flagsOn(store, statusChange(fact, 'active')) : undefined;
  return {
    ...listedFact(store, fact),
    evidence: evidenceFor(store, fact.evidence_message_ids),
    flags: promotion ?? doubtsAmong(unseenFlags(store, fact)),
  };
}

export function viewFinding(store: Store, id: string): FindingDetail {
  const { fixes, ...view } = store.read(() => {
    const finding = requireFinding(store, id);
    const offered = fixesOf(store, finding);
    return {
      ...listedFinding(store, finding),
      facts: finding.facts.slice(0, MOST_SIDE_BY_SIDE).map((fact) => evidencedFact(store, fact)),
      line: finding.line ?? null,
      fixes: offered,
      wording: finding.editing?.wording ?? null,
      names: namesOf(
        store,
        offered.flatMap(({ changes }) => changes.flatMap(peersOf)),
      ),
    };
  });
  return {
    ...view,
    fixes: fixes.map((fix) => ({ ...fix, context: previewContext(store, fix.changes, fix.changes) ?? null })),
  };
}

export function viewLearned(store: Store): Learned {
  return store.read(() => {
    const visit = presentVisit(store);
    const learned = learnedAfter(store, visit.since);
    const through = learned[0]?.entry ?? 0;
    const items = learned.slice(0, MOST_LEARNED).map(({ fact_id, history_id, learned_at }) => {
      const fact = requireFact(store, fact_id);
      const replaces = factState(store, replacedBy(store, fact_id) ?? '')?.content ?? null;
      const older = olderOnTopic(store, fact).map(({ id, content }) => ({ id, content }));
      return { ...evidencedFact(store, fact), history_id, learned_at, replaces, older };
    });
    return { items, total: learned.length, through, is_noted: through <= visit.through };
  });
}
