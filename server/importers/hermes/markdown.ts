import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MemdeskError } from '../../../shared/errors.ts';
import type { ImportLists } from '../../../shared/schemas/imports.ts';
import type { Fact, Pair } from '../../../shared/schemas/rows.ts';
import { undecodableIn } from '../../../shared/text/decode-text.ts';
import { secretIn } from '../../../shared/text/secrets.ts';
import { quoted, statementForm } from '../../../shared/text/text.ts';
import { importedPeer, MARKDOWN_ALIAS_SOURCE, MARKDOWN_SOURCE } from '../../review/identity/accounts.ts';
import { statusChange } from '../../review/ops/facts.ts';
import { expandPath } from '../../store/connection/location.ts';
import type { Store } from '../../store/store.ts';
import { listFacts } from '../../store/tables/facts.ts';
import type { Encodings } from '../encodings.ts';
import { pairOf, peerRows } from '../peers.ts';
import type { ImportSource, Report } from '../source.ts';
import { ENTRY_KINDS, entryFactId, MEMORY_FILES, type MemoryFile, parseEntries, readMemoryFile } from './entries.ts';
import { chosenHome, DEFAULT_PROFILE, profileOf } from './homes.ts';

export interface MarkdownOptions {
  sourceDir?: string | undefined;
  profileHome?: string | undefined;
  userPeer?: string | undefined;
  assistantPeer?: string | undefined;
  userDisplayName?: string | undefined;
  assistantDisplayName?: string | undefined;
  sessionId?: string | undefined;
  encoding?: Encodings;
  /** Warns of a file that cannot be read, and imports the other, unless the file only needs its encoding named. */
  skipsUnreadable?: boolean | undefined;
}

/** The options with every default filled in. */
interface Plan extends MarkdownOptions {
  folder: string;
  profile: string;
  userPeer: string;
  assistantPeer: string;
  sessionId: string;
  pair: Pair;
}

interface ReadFile {
  name: MemoryFile;
  pair: Pair;
  entries: string[];
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function planOf(options: MarkdownOptions): Plan {
  const home = chosenHome(options.profileHome);
  const named = options.sourceDir ? expandPath(options.sourceDir) : join(home, 'memories');
  const profile = options.sourceDir && !options.profileHome ? DEFAULT_PROFILE : profileOf(home);
  const isDefault = profile === DEFAULT_PROFILE;
  const {
    userPeer = 'user',
    assistantPeer = isDefault ? 'assistant' : profile,
    sessionId = isDefault ? 'hermes-markdown-import' : `hermes-markdown-import-${profile}`,
  } = options;
  if (![userPeer, assistantPeer, sessionId].every((id) => id.trim()))
    throw new MemdeskError('invalid', 'A peer id or the session id is blank. Give one, or leave its flag out.');
  const folder = existsSync(named) && !isFolder(named) ? dirname(named) : named;
  return { ...options, folder, profile, userPeer, assistantPeer, sessionId, pair: pairOf({ userPeer, assistantPeer }) };
}

function readEntries({ folder, encoding, skipsUnreadable }: Plan, name: MemoryFile, report: Report): string[] {
  try {
    const text = readMemoryFile(join(folder, name), encoding);
    const entries = parseEntries(text ?? '');
    if (entries.length === 0)
      report.warn(`${name} ${text === null ? 'was not found' : 'has no entries'} in ${folder}.`);
    return entries;
  } catch (error) {
    if (!skipsUnreadable || !(error instanceof MemdeskError) || undecodableIn(error)?.has_nul === false) throw error;
    report.warn(error.message);
    return [];
  }
}

function readFile(plan: Plan, name: MemoryFile, report: Report): ReadFile {
  const entries = readEntries(plan, name, report);
  if (entries.length === 1 && /\n|§.*§/.test(entries[0] ?? ''))
    report.warn(`${name} was read as one entry. If it holds several, put a line with only § between them.`);
  for (const [index, entry] of entries.entries()) {
    const secret = secretIn(entry);
    if (secret) report.warn(`Entry ${index + 1} of ${name} seems to hold ${secret}, which is imported as [redacted].`);
  }
  const pair = name === 'USER.md' ? plan.pair : { ...plan.pair, subject_peer_id: plan.assistantPeer };
  return { name, pair, entries };
}

function sessionRows({ folder, profile, userPeer, assistantPeer, sessionId }: Plan): Partial<ImportLists> {
  const roles = [
    { alias: 'user', peer_id: userPeer },
    // `ai` stays free for the default profile's agent, whichever is imported first.
    ...(profile === DEFAULT_PROFILE ? [{ alias: 'ai', peer_id: assistantPeer }] : []),
  ];
  return {
    aliases: roles.map((role) => ({ ...role, source: MARKDOWN_ALIAS_SOURCE, confidence: 1, verified: true })),
    sessions: [
      {
        id: sessionId,
        profile_id: 'default',
        platform: MARKDOWN_SOURCE,
        external_id: folder,
        title: 'Hermes built-in markdown memory import',
        scope: 'migration',
        metadata: { source: MARKDOWN_SOURCE, path: folder },
      },
    ],
    session_peers: [
      { session_id: sessionId, peer_id: userPeer, role: 'participant' },
      { session_id: sessionId, peer_id: assistantPeer, role: 'observer' },
    ],
  };
}

function memoryRows({ name, pair, entries }: ReadFile): Partial<ImportLists> {
  return {
    cards: [{ ...pair, scope: 'global', scope_id: '', items: entries }],
    facts: entries.map((content, index) => ({
      id: entryFactId(name, pair, content),
      ...pair,
      kind: ENTRY_KINDS[name],
      content,
      confidence: 1,
      status: 'active',
      source: MARKDOWN_SOURCE,
      evidence_message_ids: [],
      metadata: { source_file: name, entry_index: index + 1 },
    })),
  };
}

/**
 * Active facts whose entries have left the file. A fact's id shows that it came from this file and these peers,
 * even after a merge, and that nobody has reworded it since.
 */
function departedFacts(store: Store, { name, pair, entries }: ReadFile): Fact[] {
  const statements = new Set(entries.map(statementForm));
  const { items } = listFacts(store, { source: MARKDOWN_SOURCE, status: 'active' }, { limit: -1 });
  return items.filter(
    ({ id, content }) => id === entryFactId(name, pair, content) && !statements.has(statementForm(content)),
  );
}

/** Hermes' built-in memory: `USER.md` and `MEMORY.md`. */
export function markdownSource(options: MarkdownOptions): ImportSource {
  const plan = planOf(options);
  const { folder } = plan;
  /** Only those with entries: a file that is missing or empty says nothing about what is still true. */
  let files: ReadFile[] = [];
  return {
    description: {
      kind: MARKDOWN_SOURCE,
      path: folder,
      files: Object.fromEntries(MEMORY_FILES.map((name) => [name, join(folder, name)])),
    },
    title: `Import from Hermes' memory files in ${folder}`,
    skipsKnownStatements: true,
    *read(report, store) {
      if (!isFolder(folder)) report.warn(`There is no folder ${folder}. Name the right one with --source-dir.`);
      files = MEMORY_FILES.map((name) => readFile(plan, name, report)).filter(({ entries }) => entries.length > 0);
      const user = store && importedPeer(store, plan.userPeer);
      if (user && user.id !== plan.userPeer)
        report.warn(`${quoted(plan.userPeer)} is an alias of ${user.id}, who gets USER.md. --user-peer names another.`);
      yield { peers: peerRows(plan, MARKDOWN_SOURCE, store), ...sessionRows(plan) };
      for (const file of files) {
        for (const { content } of store ? departedFacts(store, file) : [])
          report.warn(
            `${quoted(content)} is no longer in ${file.name}. Its fact stays until you approve retracting it.`,
          );
        yield memoryRows(file);
      }
    },
    leftToReview: (store) =>
      files.flatMap((file) => {
        const reason = `No longer in ${file.name}`;
        const changes = departedFacts(store, file).map((fact) => statusChange(fact, 'retracted', reason));
        return changes.length > 0 ? [{ type: 'consolidation', changes, reason }] : [];
      }),
  };
}
