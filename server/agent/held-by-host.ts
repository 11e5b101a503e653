import { readFileSync } from 'node:fs';
import { type Fact, isLive, MIRROR_SOURCE, type Pair } from '../../shared/schemas/rows.ts';
import { idIn, isRepoShare } from '../../shared/schemas/sharing.ts';
import { decodeText } from '../../shared/text/decode-text.ts';
import { statementForm } from '../../shared/text/text.ts';
import { ENTRY_KINDS, MEMORY_FILES, type MemoryFile } from '../importers/hermes/entries.ts';
import { memorySettings } from '../importers/hermes/settings.ts';
import type { HeldByHost } from '../recall/context/context.ts';
import { factsStating } from '../recall/similar.ts';
import { type Requester, visiblePair } from '../recall/visibility.ts';
import { MARKDOWN_SOURCE } from '../review/identity/accounts.ts';
import { mergedInto } from '../review/ops/duplicates.ts';
import { cached } from '../store/cached.ts';
import type { Store } from '../store/store.ts';
import { provenanceOf } from '../store/tables/fact-notes.ts';
import { getFact } from '../store/tables/facts.ts';
import { grantsOf } from '../store/tables/grants.ts';
import { closedFactsFrom } from '../store/tables/prompt-facts.ts';
import { asItStands } from '../store/tables/validity.ts';
import { entriesOf } from './mirror.ts';
import { storable } from './storable.ts';

// A host puts its own memory files in the prompt, and Memdesk never writes to them. So what was copied from them would
// be said twice, and what the person has since ended or retracted would go on being said.

const SWITCHES: Record<MemoryFile, string> = { 'USER.md': 'user_profile_enabled', 'MEMORY.md': 'memory_enabled' };

/** The facts that are copies of each host's files. Claude Code's instructions are orders, which a copy does not overrule. */
const COPIES = {
  hermes: { kinds: Object.values(ENTRY_KINDS), sources: [MIRROR_SOURCE, MARKDOWN_SOURCE] },
  'claude-code': { kinds: ['user_profile', 'preference', 'project', 'note'], sources: ['claude-code'] },
};

const isCopied = ({ source }: Fact): boolean => COPIES.hermes.sources.includes(source);

const closedCopies = cached('memory changes', (store, host: keyof typeof COPIES, pair: Pair) =>
  closedFactsFrom(store, pair, COPIES[host].kinds, COPIES[host].sources),
);

/** The copies that may no longer hold, about the person and about the agent, as far as this audience may hear of them. */
function suspectCopies(store: Store, host: keyof typeof COPIES, pair: Pair, requester: Requester): Fact[] {
  const { subject_peer_id: person, observer_peer_id } = pair;
  return [person, observer_peer_id]
    .filter((subject) => visiblePair(requester, subject))
    .flatMap((subject_peer_id) => closedCopies(store, host, { subject_peer_id, observer_peer_id }));
}

/** A duplicate that was merged away is as true as it was. This reads history, so it is asked last. */
function hasFallen(store: Store, fact: Fact): boolean {
  const holds = (one: Fact | undefined): boolean => one !== undefined && isLive(asItStands(store, one).status);
  return !(
    holds(fact) ||
    factsStating(store, fact, fact.content).some(holds) ||
    holds(getFact(store, mergedInto(store, fact) ?? ''))
  );
}

function filesInPrompt(home: string): MemoryFile[] {
  const memory = memorySettings(home);
  return MEMORY_FILES.filter((file) => memory[SWITCHES[file]] === undefined || memory[SWITCHES[file]]);
}

export function heldByHermes(store: Store, hermesHome: string, pair: Pair, requester: Requester): HeldByHost {
  let statements: Set<string> | undefined;
  const isEntry = (text: string): boolean => {
    statements ??= new Set(
      filesInPrompt(hermesHome)
        .flatMap((file) => entriesOf({ hermesHome }, file) ?? [])
        .map((entry) => statementForm(storable(store, entry))),
    );
    return statements.size > 0 && statements.has(statementForm(text));
  };
  const suspects = suspectCopies(store, 'hermes', pair, requester);
  // The import put each entry on the card too, from where one that Hermes has since dropped would come back.
  const isFallen = (item: string): boolean => suspects.some((fact) => fact.content === item && hasFallen(store, fact));
  return {
    fact: (fact) => isCopied(fact) && isEntry(fact.content),
    cardLine: (item) => isFallen(item) || (isEntry(item) && factsStating(store, pair, item).some(isCopied)),
    outdated: suspects.filter((fact) => isEntry(fact.content) && hasFallen(store, fact)),
  };
}

function isStillInFile(store: Store, { id, content }: Fact): boolean {
  try {
    const file = String(provenanceOf(store, id)?.imported_from);
    return statementForm(decodeText(readFileSync(file), { file })).includes(statementForm(content));
  } catch {
    // Claude Code has no more of a file that is gone or unreadable.
    return false;
  }
}

/** Claude Code has only an index of its notes in the prompt, so none counts as told already. */
export function heldByClaudeCode(store: Store, pair: Pair, requester: Requester): HeldByHost {
  const isHere = ({ id }: Fact): boolean =>
    grantsOf(store, id).every((share) => !isRepoShare(share) || idIn(share, 'repo') === requester.repoId);
  const outdated = suspectCopies(store, 'claude-code', pair, requester).filter(
    (fact) => isHere(fact) && isStillInFile(store, fact) && hasFallen(store, fact),
  );
  return { fact: () => false, cardLine: () => false, outdated };
}
