import { join } from 'node:path';
import type { Change } from '../../shared/changes/changes.ts';
import { LIMITS } from '../../shared/limits.ts';
import { type Fact, MIRROR_SOURCE, type Pair } from '../../shared/schemas/rows.ts';
import { undecodableIn } from '../../shared/text/decode-text.ts';
import { keyForm, sameLines, shorten, statementForm } from '../../shared/text/text.ts';
import {
  ENTRY_KINDS,
  entryFactId,
  MEMORY_FILES,
  type MemoryFile,
  parseEntries,
  readMemoryFile,
} from '../importers/hermes/entries.ts';
import { factsStating } from '../recall/similar.ts';
import type { Actor } from '../review/draft.ts';
import { LOCAL_NAME, localUserId, MARKDOWN_SOURCE } from '../review/identity/accounts.ts';
import { statusChange } from '../review/ops/facts.ts';
import { submit } from '../review/submit.ts';
import { digest } from '../store/ids.ts';
import { forgottenTest } from '../store/ledger/forgotten.ts';
import type { Store } from '../store/store.ts';
import { getFact, listFacts } from '../store/tables/facts.ts';
import { getMemo, setMemo } from '../store/tables/memos.ts';
import { getSetting } from '../store/tables/settings.ts';
import { type Caller, enrol } from './caller.ts';
import { identify } from './capture.ts';
import { storable } from './storable.ts';

// Hermes' built-in memory files, kept as facts so that they can be searched, reviewed and shared with other clients.

/** A write as Hermes reports it. `old_text` is any part of the entry that goes. */
export interface BuiltInWrite {
  action: string;
  target: string;
  content: string;
  old_text?: string | undefined;
}

type Warn = (message: string) => void;

export function entriesOf({ hermesHome }: Pick<Caller, 'hermesHome'>, file: MemoryFile, warn?: Warn): string[] | null {
  try {
    const text = hermesHome ? readMemoryFile(join(hermesHome, 'memories', file)) : null;
    return text === null ? null : parseEntries(text);
  } catch (error) {
    // A file that Hermes cannot read either is no reason to fail a turn.
    const cause = undecodableIn(error)?.cause;
    if (cause) warn?.(`A memory file in ${hermesHome} is not mirrored. ${cause} Save it as UTF-8.`);
    return null;
  }
}

/** The files are shared by everyone who talks to the profile, so only a write seen in a private chat is about that person. */
function pairFor(store: Store, caller: Caller, file: MemoryFile, isReported: boolean): Pair {
  const { user, audience, isUnattended } = caller;
  const isPrivate = audience.kind !== 'nobody' && !isUnattended && user.kind === 'human';
  const person = isReported && isPrivate ? user.id : localUserId(store);
  return { subject_peer_id: file === 'USER.md' ? person : caller.agentId, observer_peer_id: caller.agentId };
}

function addition(store: Store, file: MemoryFile, pair: Pair, entry: string, isReported: boolean): Change[] {
  const fact_id = entryFactId(file, pair, entry);
  const stored = getFact(store, fact_id);
  if (stored)
    return isReported && stored.status === 'superseded' ? [{ ...statusChange(stored, 'active'), basis: 'mirror' }] : [];
  if (factsStating(store, pair, entry).some(({ status }) => status === 'retracted')) return [];
  const content = shorten(entry, LIMITS.lineCharacters);
  const isForgotten = forgottenTest(store);
  if (isForgotten?.('fact', fact_id) || isForgotten?.('claim', pair.subject_peer_id, statementForm(content))) return [];
  return [
    {
      op: 'add_fact',
      fact_id,
      ...pair,
      content,
      kind: ENTRY_KINDS[file],
      confidence: 1,
      status: 'active',
      source: MIRROR_SOURCE,
      evidence_message_ids: [],
      basis: 'mirror',
    },
  ];
}

/** Only facts that came from these files: never one that a person or a reflection made. */
function mirroredFacts(store: Store, { agentId }: Caller, file: MemoryFile): Fact[] {
  return [MIRROR_SOURCE, MARKDOWN_SOURCE].flatMap(
    (source) =>
      listFacts(store, { observer_peer_id: agentId, kind: ENTRY_KINDS[file], source, status: 'active' }, { limit: -1 })
        .items,
  );
}

/** A file's entries as last seen and as they are, by their keys, and the write that Hermes reported, if any. */
interface FileChange {
  file: MemoryFile;
  entries: string[];
  before: string[];
  now: string[];
  reported: BuiltInWrite | undefined;
}

function keyOf(entry: string): string {
  return digest(statementForm(entry));
}

function writtenBy(reported: BuiltInWrite | undefined): string {
  return reported && reported.action !== 'remove' ? reported.content.trim() : '';
}

/** The facts whose entries have left the file, and the one that a reported write names beyond doubt. */
function removals(facts: Fact[], { before, now, reported }: FileChange): Change[] {
  const part = (reported?.old_text || (reported?.action === 'remove' ? reported.content : '')).trim();
  const absent = facts.filter(({ content }) => !now.includes(keyOf(content)) && content !== writtenBy(reported));
  const named = absent.filter(({ content }) => part !== '' && content.includes(part));
  // Earlier releases remembered entries by a looser key.
  const wasThere = ({ content }: Fact): boolean =>
    before.includes(keyOf(content)) || before.includes(digest(keyForm(content)));
  return absent
    .filter((fact) => wasThere(fact) || (named.length === 1 && named[0] === fact))
    .map((fact) => ({ ...statusChange(fact, 'superseded'), basis: 'mirror' }));
}

function additions(
  store: Store,
  caller: Caller,
  facts: Fact[],
  { file, entries, before, reported }: FileChange,
): Change[] {
  const written = writtenBy(reported);
  const known = new Set([...before, ...[written, ...facts.map(({ content }) => content)].map(keyOf)]);
  const add = (entry: string, isReported: boolean): Change[] => {
    // Hermes reports a batch one entry at a time, after it has written them all.
    const pair = pairFor(store, caller, file, reported !== undefined);
    identify(store, { id: pair.subject_peer_id, display_name: LOCAL_NAME, kind: 'human' }, null);
    return addition(store, file, pair, entry, isReported);
  };
  const unreported = entries.filter((entry) => !known.has(keyOf(entry)));
  return [...(written ? add(written, true) : []), ...unreported.flatMap((entry) => add(entry, false))];
}

function mirrorFile(
  store: Store,
  caller: Caller,
  file: MemoryFile,
  reported: BuiltInWrite | undefined,
  warn?: Warn,
): void {
  const memo = `mirrored ${digest(caller.hermesHome ?? '', caller.agentId, file)}`;
  const before = getMemo<string[]>(store, memo) ?? [];
  // Facts are stored without credentials, so that is the form in which entries are compared with them.
  const entries = entriesOf(caller, file, warn)?.map((entry) => storable(store, entry));
  const change: FileChange = { file, entries: entries ?? [], before, now: entries?.map(keyOf) ?? before, reported };
  if (!reported && sameLines(change.now, before)) return;

  store.write(() => {
    enrol(store, caller);
    const facts = mirroredFacts(store, caller, file);
    const changes = [...removals(facts, change), ...additions(store, caller, facts, change)];
    const { agentId, via, audience, isGuest } = caller;
    // The files are about the owner, and whoever caused this write is not known to be them.
    const isStrangers = reported && (isGuest || (audience.kind === 'nobody' && audience.unknownPlatform));
    const author: Actor = { actor: agentId, via, ...(isStrangers && { alwaysWaits: true }) };
    if (changes.length > 0)
      submit(store, { type: 'mirror', changes, reason: `Hermes changed ${file}` }, author, 'policy');
    setMemo(store, memo, change.now);
  });
}

/** Follows a reported write, and whatever else has changed in the files: Hermes' background review reports nothing. */
export function mirrorBuiltIn(store: Store, caller: Caller, reported?: BuiltInWrite, warn?: Warn): void {
  if (!getSetting(store, 'mirror.enabled')) return;
  const target = reported && (reported.target === 'user' ? 'USER.md' : 'MEMORY.md');
  const write = reported && {
    ...reported,
    content: storable(store, reported.content),
    old_text: storable(store, reported.old_text ?? ''),
  };
  for (const file of MEMORY_FILES) mirrorFile(store, caller, file, file === target ? write : undefined, warn);
}
