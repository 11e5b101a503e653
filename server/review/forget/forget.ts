import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import type { ForgetItem, ForgetPreview, ForgetReceipt, ForgetRequest, ForgetTarget } from '../../../shared/forget.ts';
import { quoted, shorten } from '../../../shared/text.ts';
import { indexNextBatch } from '../../recall/indexer.ts';
import { relinkFacts } from '../../recall/meaning/embedder.ts';
import { textKey } from '../../recall/meaning/vectors.ts';
import { insertEntry } from '../../store/history.ts';
import { digest } from '../../store/ids.ts';
import { resetIndex } from '../../store/index-upkeep.ts';
import { allPeers } from '../../store/peers.ts';
import { copiesOf, deleteCopies, noteScrubDue, scrub } from '../../store/safekeeping/scrub.ts';
import type { Store } from '../../store/store.ts';
import { deleteUnusedVectors } from '../../store/vectors.ts';
import type { Actor } from '../draft.ts';
import { makeCuts } from './cut.ts';
import { type Finding, findInMemory } from './memory.ts';
import { findRecords, sweepBookkeeping } from './records.ts';
import { resolveTarget, type Target } from './target.ts';
import { type TraceTest, traceTest } from './traces.ts';

const TEXT_LENGTH = 500;
/** A store of ordinary size is indexed again at once, and a large one in the background. */
const BATCHES_INDEXED = 50;

const WRITERS_WAIT = 'Forgetting has no undo. It rewrites the whole file, and other writers wait until it is done.';
const UNTOUCHED = [
  "Hermes' own transcripts and memory files (state.db, sessions/, memories/), and its backup archives",
  'Whatever it was imported from, and exports or backups that were saved elsewhere',
  'Conversations that are open now, and whatever has been sent to a model provider',
];
const INDEXES: ForgetItem = {
  key: 'index:all',
  kind: 'index',
  reason: 'copy',
  count: 1,
  text: 'The search indexes, which are built again, and the vectors of what goes',
  where: '',
  optional: false,
  ticked: true,
};

type Choices = Pick<ForgetRequest, 'keep' | 'also'>;

function choose(target: Target, findings: Finding[], { keep, also }: Choices): { going: Finding[]; trace: TraceTest } {
  const [unticked, ticked] = [new Set(keep), new Set(also)];
  const goes = ({ key, ...finding }: Finding): boolean => !unticked.has(key) && (finding.ticked || ticked.has(key));
  const going = findings.filter(goes);
  return {
    going,
    trace: traceTest(
      target,
      going,
      findings.filter((finding) => !goes(finding)),
    ),
  };
}

function survey(store: Store, named: ForgetTarget): { target: Target; findings: Finding[]; preview: ForgetPreview } {
  const target = resolveTarget(store, named);
  const findings = findInMemory(store, target);
  const records = findRecords(store, choose(target, findings, { keep: [], also: [] }).trace);
  const items = [
    ...findings.map(({ cuts, ...finding }) => ({
      ...finding,
      count: cuts.length,
      optional: finding.reason !== 'target',
    })),
    ...records.map(({ erase: _erase, ...record }) => ({
      ...record,
      ticked: true,
      optional: record.reason === 'mention',
    })),
    INDEXES,
  ].map((item) => ({ ...item, text: shorten(item.text, TEXT_LENGTH) }));
  const namedAfter = allPeers(store).filter(({ id }) => id !== target.peerId && target.isMention(id));
  const warnings = [
    ...target.warnings,
    ...namedAfter.map(
      ({ id }) =>
        `The id of the peer ${quoted(id)} has the name in it, and stays. Forget that peer too, or merge it first.`,
    ),
    WRITERS_WAIT,
  ];
  // More of the target's own rows are no surprise, but a new mention is something that the person has not seen.
  const seen = digest(target.title, ...items.filter(({ optional }) => optional).map(({ key }) => key));
  return { target, findings, preview: { title: target.title, items, warnings, backups: copiesOf(store.path), seen } };
}

/** It only reads. */
export function previewForget(store: Store, named: ForgetTarget): ForgetPreview {
  return store.read(() => survey(store, named).preview);
}

export function requireChoices({ items }: ForgetPreview, { keep, also }: Choices): void {
  const optional = new Set(items.filter((item) => item.optional).map(({ key }) => key));
  const unknown = [...keep, ...also].find((key) => !optional.has(key));
  if (unknown !== undefined)
    throw new MemdeskError(
      'invalid',
      `${quoted(unknown)} is not an item that can be ticked or unticked. Nothing was erased. The preview lists the keys.`,
    );
}

function erase(
  store: Store,
  request: ForgetRequest,
  actor: Actor,
): Pick<ForgetReceipt, 'history_id' | 'erased' | 'kept'> {
  const { target, findings, preview } = survey(store, request);
  if (request.seen !== undefined && request.seen !== preview.seen)
    throw new MemdeskError(
      'conflict',
      'The store has changed since the preview, so nothing was erased. Look at the preview again.',
    );
  requireChoices(preview, request);
  const { going, trace } = choose(target, findings, request);
  const traced = findRecords(store, trace);
  const records = traced.filter(({ key, reason }) => reason === 'copy' || !request.keep.includes(key));

  const cuts = going.flatMap((finding) => finding.cuts);
  makeCuts(store, cuts);
  for (const record of records) record.erase();
  sweepBookkeeping(store, trace);
  deleteUnusedVectors(store, textKey);
  resetIndex(store);
  noteScrubDue(store);

  const erased: ForgetReceipt['erased'] = {};
  const counted = [
    ...going.flatMap((finding) => finding.cuts.map(({ table }) => ({ kind: kindOf(finding, table), count: 1 }))),
    ...records,
  ];
  for (const { kind, count } of counted) erased[kind] = (erased[kind] ?? 0) + count;
  const history_id = insertEntry(store, {
    kind: 'forget',
    title: `Forgot a ${target.kind}`,
    ...actor,
    peers: [],
    changes: [],
  });
  return { history_id, erased, kept: findings.length - going.length + traced.length - records.length };
}

/** A session is one item, and its messages and summaries are counted as what they are. */
function kindOf({ kind }: Finding, table: string): ForgetItem['kind'] {
  if (kind !== 'session' || table === 'sessions') return kind;
  return table === 'messages' ? 'message' : 'summary';
}

/** Erases the target in one transaction, then rewrites the file so that none of its bytes are left. */
export async function forget(store: Store, request: ForgetRequest, actor: Actor): Promise<ForgetReceipt> {
  const outcome = store.write(() => erase(store, request, actor));
  const warnings: string[] = [];
  try {
    for (let batch = 0; batch < BATCHES_INDEXED && indexNextBatch(store); batch += 1);
    relinkFacts(store);
    await scrub(store);
  } catch (error) {
    warnings.push(
      `It is erased, but its bytes may still be in the file. ${messageOf(error)} Run "memdesk doctor --fix" to finish.`,
    );
  }
  const deleted_backups = request.delete_backups ? deleteCopies(store.path, copiesOf(store.path)) : [];
  return {
    ...outcome,
    complete: warnings.length === 0,
    warnings,
    backups: copiesOf(store.path),
    deleted_backups,
    untouched: UNTOUCHED,
  };
}
