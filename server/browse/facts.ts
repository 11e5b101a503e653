import type { z } from 'zod';
import type { Change } from '../../shared/changes/changes.ts';
import { factsOf } from '../../shared/changes/table.ts';
import { startOf } from '../../shared/dates.ts';
import type { FactDetail, FactOrder, factFilterSchema, ListedFact } from '../../shared/schemas/browse.ts';
import type { Page, PageQuery } from '../../shared/schemas/paging.ts';
import { checkNameSchema } from '../../shared/schemas/proposals.ts';
import type { Fact } from '../../shared/schemas/rows.ts';
import { toTimestamp } from '../../shared/time.ts';
import { operatorScope, scopeAt } from '../recall/scope.ts';
import { evidenceFor } from '../review/checks/excerpts.ts';
import { standingFlags } from '../review/checks/second-look.ts';
import { statementOf } from '../review/checks/statements.ts';
import { describeEdit } from '../review/history/diff.ts';
import { requireEntry, summariseEntry } from '../review/history/views.ts';
import { waitingChanges } from '../review/proposals/queue.ts';
import { labelled, readersOf } from '../review/sharing/readers.ts';
import { cached } from '../store/cached.ts';
import { contentsOf } from '../store/ledger/history.ts';
import { editsAroundFact, editsOfFact } from '../store/ledger/journal.ts';
import { mapPage } from '../store/query.ts';
import type { Store } from '../store/store.ts';
import { provenanceOf } from '../store/tables/fact-notes.ts';
import { type FactFilter, getFact, listFactsBy } from '../store/tables/facts.ts';
import { grantsOf } from '../store/tables/grants.ts';
import { nameOf } from '../store/tables/peers.ts';
import { optionalPeerId, requireFact } from '../store/tables/unknown-names.ts';
import { usesOf } from '../store/tables/uses.ts';
import { heldNow, heldOn, periodOf, validityOf, zoneOf } from '../store/tables/validity.ts';
import { linkTo, listedContent, pairNames } from './display.ts';

export type FactQuery = z.output<typeof factFilterSchema>;

export function factFilterOf(store: Store, query: FactQuery): FactFilter {
  const { peer, observer, status, kind, source, phase, since, until, pinned, used } = query;
  const { held } = scopeAt(store, operatorScope(store), query);
  // What held at another time is mostly superseded now, so the default status does not apply.
  const isAnyStatus = status === '' || status === 'all' || (status === 'active' && held.when !== 'now');
  const eve = since && toTimestamp(new Date(startOf(zoneOf(store), since) - 1_000));
  return {
    subject_peer_id: optionalPeerId(store, peer),
    observer_peer_id: optionalPeerId(store, observer),
    status: isAnyStatus ? undefined : status,
    kind: kind || undefined,
    source: source || undefined,
    held: held.when === 'now' ? undefined : held,
    phase: phase && { is: phase, at: heldNow(store) },
    begunAfter: eve ? heldOn(store, eve) : undefined,
    begunBy: until ? heldOn(store, until) : undefined,
    pinned,
    used,
  };
}

/** The facts whose place an entry gave to others. */
const replacedIn = cached('memory changes', (store, historyId: string): Set<string> => {
  const accepted = contentsOf(store, historyId).changes.filter(({ decision }) => decision === 'accept');
  const outgoing = (change: Change): string | undefined =>
    change.op === 'set_fact_status' && change.successor_id ? change.fact_id : factsOf(change).outgoing?.id;
  return new Set(accepted.flatMap(({ change }) => outgoing(change) ?? []));
});

function isReplaced(store: Store, { id, status }: Fact): boolean {
  if (status !== 'superseded') return false;
  // An undo, which names no changes, supersedes a fact again only by redoing what did so first.
  const superseding = editsOfFact(store, id).filter(({ after }) => after?.status === 'superseded');
  const entry = superseding.findLast(
    ({ before, historyId }) => before?.status !== 'superseded' && requireEntry(store, historyId).kind !== 'undo',
  );
  return entry !== undefined && replacedIn(store, entry.historyId).has(id);
}

export function listedFact(store: Store, fact: Fact): ListedFact {
  return {
    ...fact,
    ...listedContent(fact),
    ...pairNames(store, fact),
    shares: labelled(store, grantsOf(store, fact.id)),
    ...periodOf(store, fact.id),
    ...usesOf(store, fact.id),
    replaced: isReplaced(store, fact),
  };
}

export function browseFacts(store: Store, query: FactQuery & FactOrder & PageQuery): Page<ListedFact> {
  return mapPage(listFactsBy(store, factFilterOf(store, query), query, query), (fact) => listedFact(store, fact));
}

function concernsFact(change: Change, factId: string): boolean {
  const { heir, outgoing } = factsOf(change);
  return heir === factId || outgoing?.id === factId;
}

export function viewFact(store: Store, id: string): FactDetail {
  const fact = requireFact(store, id);
  const edits = editsAroundFact(store, id).map((edit) => ({
    ...edit,
    entry: summariseEntry(store, requireEntry(store, edit.historyId)),
  }));
  const standing = edits.filter(({ entry }) => entry.kind !== 'undo' && entry.undone_by === null);
  const inEffect = standing.filter(({ table }) => table === 'facts');
  // A replacement that starts later gives the old fact an end, and leaves its row alone.
  const applied = [...new Set(standing.map(({ historyId }) => historyId))]
    .flatMap((historyId) => contentsOf(store, historyId).changes)
    .filter(({ change, decision }) => decision === 'accept' && concernsFact(change, id));
  const successions = applied.map(({ change }) => factsOf(change)).filter(({ outgoing }) => outgoing);
  const link = (factId: string | undefined): FactDetail['replaces'] => {
    const linked = factId === undefined ? undefined : getFact(store, factId);
    return linked ? linkTo(linked) : null;
  };
  const wordings = [
    ...applied.flatMap(({ change, proposed }) =>
      factsOf(change).heir === id && proposed && 'content' in proposed ? [proposed.content] : [],
    ),
    ...edits.flatMap(({ before }) => (before?.content ? [String(before.content)] : [])),
  ];
  const statement = statementOf(store, fact);

  return {
    ...listedFact(store, fact),
    content: fact.content,
    shortened: false,
    stated: validityOf(store, id),
    readers: readersOf(store, fact.observer_peer_id, grantsOf(store, id)),
    evidence: evidenceFor(store, fact.evidence_message_ids),
    flags: checkNameSchema.options.flatMap((check) => standingFlags(store, statement, check)),
    origin: inEffect.findLast(({ before }) => before === null)?.entry ?? null,
    approval:
      inEffect.findLast(({ before, after }) => after?.status === 'active' && before?.status !== 'active')?.entry ??
      null,
    events: edits.flatMap(({ entry, ...edit }) => {
      const diff = describeEdit(store, edit, (peerId) => nameOf(store, peerId));
      return diff ? [{ entry, diff }] : [];
    }),
    provenance: provenanceOf(store, id),
    earlier_wordings: [...new Set(wordings)].filter((wording) => wording !== fact.content),
    replaces: link(successions.findLast(({ heir }) => heir === id)?.outgoing?.id),
    replaced_by: link(successions.findLast(({ outgoing }) => outgoing?.id === id)?.heir),
    pending_proposal_ids: [
      ...new Set(
        waitingChanges(store).flatMap(({ proposalId, change }) => (concernsFact(change, id) ? [proposalId] : [])),
      ),
    ],
  };
}
