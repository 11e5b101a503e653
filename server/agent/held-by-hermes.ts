import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { MIRROR_SOURCE, type Pair } from '../../shared/schemas/rows.ts';
import { decodeText } from '../../shared/text/decode-text.ts';
import { isObject } from '../../shared/text/read-json.ts';
import { statementForm } from '../../shared/text/text.ts';
import { MEMORY_FILES, type MemoryFile } from '../importers/hermes/entries.ts';
import type { HeldByHost } from '../recall/context/context.ts';
import { factsStating } from '../recall/similar.ts';
import { MARKDOWN_SOURCE } from '../review/identity/accounts.ts';
import { cached } from '../store/cached.ts';
import type { Store } from '../store/store.ts';
import { entriesOf } from './mirror.ts';
import { storable } from './storable.ts';

// Hermes puts its own memory files in the prompt, so what was copied from them would be said twice.

const CONFIG = 'config.yaml';
const SWITCHES: Record<MemoryFile, string> = { 'USER.md': 'user_profile_enabled', 'MEMORY.md': 'memory_enabled' };

const isCopied = ({ source }: { source: string }): boolean => source === MIRROR_SOURCE || source === MARKDOWN_SOURCE;

/** Hermes reads YAML 1.1, in which `no` and `off` are false. */
const filesEnabledBy = cached('it is full', (_store, config: string): MemoryFile[] => {
  const settings: unknown = parse(config, { version: '1.1', uniqueKeys: false, logLevel: 'error' });
  const memory = isObject(settings) && isObject(settings.memory) ? settings.memory : {};
  return MEMORY_FILES.filter((file) => memory[SWITCHES[file]] === undefined || memory[SWITCHES[file]]);
});

function filesInPrompt(store: Store, home: string): readonly MemoryFile[] {
  try {
    return filesEnabledBy(store, decodeText(readFileSync(join(home, CONFIG)), { file: CONFIG }));
  } catch {
    // With no settings that it can read, Hermes uses both.
    return MEMORY_FILES;
  }
}

export function heldByHermes(store: Store, hermesHome: string, pair: Pair): HeldByHost {
  let statements: Set<string> | undefined;
  const isEntry = (text: string): boolean => {
    statements ??= new Set(
      filesInPrompt(store, hermesHome)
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
