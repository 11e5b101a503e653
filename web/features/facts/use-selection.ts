import { useRef, useState } from 'react';
import type { ListedFact } from '../../../shared/schemas/browse.ts';

export interface Selection {
  /** Only those still listed, so that a bulk edit never reaches a fact out of sight. */
  facts: ListedFact[];
  has: (id: string) => boolean;
  /** With `range`, every fact from the one toggled before follows it. */
  toggle: (id: string, range?: boolean) => void;
  toggleAll: () => void;
  clear: () => void;
}

export function useSelection(listed: ListedFact[]): Selection {
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  const lastId = useRef<string>(undefined);
  const ids = listed.map(({ id }) => id);
  const facts = listed.filter(({ id }) => chosen.has(id));

  return {
    facts,
    has: (id) => chosen.has(id),
    toggle(id, range) {
      const ends = [ids.indexOf(id), ids.indexOf(lastId.current ?? id)];
      const touched = range && !ends.includes(-1) ? ids.slice(Math.min(...ends), Math.max(...ends) + 1) : [id];
      const next = new Set(chosen);
      for (const each of touched) {
        if (chosen.has(id)) next.delete(each);
        else next.add(each);
      }
      lastId.current = id;
      setChosen(next);
    },
    toggleAll: () => setChosen(new Set(facts.length < ids.length ? ids : [])),
    clear: () => setChosen(new Set()),
  };
}
