import type { Change } from '../../../shared/changes/changes.ts';
import { MemdeskError } from '../../../shared/errors.ts';
import { FINDING_NAMES, type FindingKind } from '../../../shared/findings/kinds.ts';
import { type FixRequest, MOST_MENDED } from '../../../shared/findings/schemas.ts';
import { pairOf } from '../../../shared/schemas/rows.ts';
import { plural, quoted } from '../../../shared/text/text.ts';
import { countFindings, getFinding, listStoredFindings } from '../../store/findings/findings.ts';
import type { Journal } from '../../store/ledger/journal.ts';
import type { Store } from '../../store/store.ts';
import type { Actor } from '../draft.ts';
import { record } from '../record.ts';
import { type Queued, submit } from '../submit.ts';
import { checked, factText, invalid } from '../validation.ts';
import { type OpenFinding, opened } from './findings.ts';
import { combined, completed, fixesOf } from './fixes.ts';
import { IN_BULK, IN_HEALTH } from './health.ts';

// What a person does about a finding. A fix is ordinary changes, and a dismissal is a history entry too.

export function requireFinding(store: Store, id: string): OpenFinding {
  const stored = getFinding(store, id);
  const finding = stored && opened(store, stored);
  if (finding) return finding;
  throw new MemdeskError(
    'not_found',
    `There is no finding ${quoted(id)}. It has been decided, or one of its facts has changed. Pick one from the list.`,
  );
}

function chosenChanges(store: Store, finding: OpenFinding, { fix: name, content }: FixRequest): Change[] {
  const { editing, fixes, kind } = finding;
  if (content !== undefined && editing)
    return completed(store, finding, editing.changes(checked(factText, 'content', content)));
  const chosen = content === undefined && fixesOf(store, finding).find((fix) => fix.name === (name ?? fix.name));
  if (chosen) return chosen.changes;
  const choice = fixes.length > 0 ? `fix must be one of ${fixes.map((fix) => fix.name).join(', ')}` : noFixFor(kind);
  throw invalid('Nothing was saved', [choice]);
}

function noFixFor(kind: FindingKind): string {
  return kind === 'secret'
    ? 'a secret has no fix that can be undone: forget its fact, in Health or with "memdesk forget --fact"'
    : `a finding of the kind ${kind} has no fix`;
}

/** A reason would have to be erased with the facts that it quotes, so it names only kinds. */
function reasonFor(findings: readonly OpenFinding[]): string {
  const kinds = [...new Set(findings.map(({ kind }) => kind))];
  const counts = kinds.map((kind) =>
    plural(findings.filter((one) => one.kind === kind).length, ...FINDING_NAMES[kind]),
  );
  return `Health found ${new Intl.ListFormat('en-GB').format(counts)}.`;
}

export function applyFix(store: Store, id: string, request: FixRequest): string | null {
  return store.write(() => {
    const finding = requireFinding(store, id);
    const draft = { type: 'findings', changes: chosenChanges(store, finding, request), reason: reasonFor([finding]) };
    return submit(store, draft, IN_HEALTH, 'apply').history_id;
  });
}

/** Mends the safe findings of one kind. `seen` is how many the person was shown. */
export function mendSafe(store: Store, kind: FindingKind, seen: number): { history_id: string | null; mended: number } {
  const count = countFindings(store).safe[kind];
  if (Math.min(count, MOST_MENDED) > seen)
    throw new MemdeskError(
      'conflict',
      `There are now ${plural(count, ...FINDING_NAMES[kind])}, so nothing was written. Look at them again.`,
    );
  const { items } = listStoredFindings(store, { kind, safe: true }, { limit: MOST_MENDED });
  const { changes, mended } = store.read(() =>
    combined(
      store,
      items.flatMap((stored) => opened(store, stored) ?? []),
    ),
  );
  const { history_id } = submit(store, { type: 'findings', changes, reason: reasonFor(mended) }, IN_BULK, 'apply');
  return { history_id, mended: mended.length };
}

/** One proposal with the suggested fix of each finding that has one. */
export function proposeFixes(store: Store, ids: readonly string[], actor: Actor): Queued {
  const findings = store.read(() => [...new Set(ids)].map((id) => requireFinding(store, id)));
  const { changes, mended } = store.read(() => combined(store, findings));
  const unfixable = findings.filter(({ fixes }) => fixes.length === 0);
  const whyNot = [...new Set(unfixable.map(({ kind }) => noFixFor(kind)))];
  if (mended.length === 0) throw invalid('Nothing was proposed', whyNot.length > 0 ? whyNot : ['no finding was named']);
  const overlapping = findings.length - mended.length - unfixable.length;
  const warnings = [
    ...whyNot.map((why) => `Left out, since ${why}.`),
    ...(overlapping > 0
      ? [
          `Left out ${plural(overlapping, 'finding')} whose facts another of these fixes changes. Any that remain can be proposed afterwards.`,
        ]
      : []),
  ];
  return submit(store, { type: 'findings', changes, reason: reasonFor(mended), warnings }, actor, 'propose');
}

export function writeDismissal(
  journal: Journal,
  { id, fact_id, ...pair }: Pick<OpenFinding['stored'], 'id' | 'fact_id' | 'subject_peer_id' | 'observer_peer_id'>,
): void {
  journal.upsert('desk_dismissals', { id, fact_id, ...pairOf(pair) });
}

export function dismiss(store: Store, id: string): string {
  return store.write(() => {
    const { stored, kind, subject_peer_id } = requireFinding(store, id);
    const title = `Dismissed a finding: ${FINDING_NAMES[kind][0]}`;
    const journal = record(store, { kind: 'edit', title, peers: [subject_peer_id], ...IN_HEALTH });
    writeDismissal(journal, stored);
    return journal.historyId;
  });
}
