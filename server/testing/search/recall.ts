import { buildContext } from '../../recall/context/context.ts';
import { find } from '../../recall/find.ts';
import { operatorScope } from '../../recall/scope.ts';
import { indexNextBatch } from '../../recall/search/indexer.ts';
import type { Store } from '../../store/store.ts';
import { Desk, PAIR } from '../desk.ts';

export function indexed(desk: Desk): Desk {
  while (indexNextBatch(desk.store));
  return desk;
}

/** An indexed store with these facts, oldest first. */
export function deskWith(...facts: string[]): Desk {
  const desk = new Desk();
  for (const [at, content] of facts.entries()) desk.fact(`f${String(at).padStart(4, '0')}`, content);
  return indexed(desk);
}

/** The ids of the facts that a turn brings into the prompt. */
export function retrieved(desk: Desk, query: string): string[] {
  return buildContext(desk.store, PAIR, { query }).lines.flatMap(({ section, fact_id }) =>
    section === 'retrieved' && fact_id ? [fact_id] : [],
  );
}

/** The texts of the best facts for a search. */
export function found(store: Store, text: string): string[] {
  return find(store, operatorScope(store), { in: 'facts', text, limit: 5 }).hits.map(({ row }) => row.content);
}
