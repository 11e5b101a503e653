import { MIRROR_SOURCE, type Pair } from '../../shared/schemas/rows.ts';
import { statementForm } from '../../shared/text/text.ts';
import { MEMORY_FILES, type MemoryFile } from '../importers/hermes/entries.ts';
import { memorySettings } from '../importers/hermes/settings.ts';
import type { HeldByHost } from '../recall/context/context.ts';
import { factsStating } from '../recall/similar.ts';
import { MARKDOWN_SOURCE } from '../review/identity/accounts.ts';
import type { Store } from '../store/store.ts';
import { entriesOf } from './mirror.ts';
import { storable } from './storable.ts';

// Hermes puts its own memory files in the prompt, so what was copied from them would be said twice.

const SWITCHES: Record<MemoryFile, string> = { 'USER.md': 'user_profile_enabled', 'MEMORY.md': 'memory_enabled' };

const isCopied = ({ source }: { source: string }): boolean => source === MIRROR_SOURCE || source === MARKDOWN_SOURCE;

function filesInPrompt(home: string): MemoryFile[] {
  const memory = memorySettings(home);
  return MEMORY_FILES.filter((file) => memory[SWITCHES[file]] === undefined || memory[SWITCHES[file]]);
}

export function heldByHermes(store: Store, hermesHome: string, pair: Pair): HeldByHost {
  let statements: Set<string> | undefined;
  const isEntry = (text: string): boolean => {
    statements ??= new Set(
      filesInPrompt(hermesHome)
        .flatMap((file) => entriesOf({ hermesHome }, file) ?? [])
        .map((entry) => statementForm(storable(store, entry))),
    );
    return statements.size > 0 && statements.has(statementForm(text));
  };
  return {
    fact: (fact) => isCopied(fact) && isEntry(fact.content),
    cardLine: (item) => isEntry(item) && factsStating(store, pair, item).some(isCopied),
  };
}
