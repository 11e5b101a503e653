import type { GoldenCase } from '../../../shared/schemas/golden.ts';
import { cached } from '../cached.ts';
import { parseOwn } from '../query.ts';
import type { Store } from '../store.ts';

/** Oldest first. */
export const storedCases = cached('any write', (store): GoldenCase[] =>
  store.column<string>('SELECT case_json FROM desk_golden_cases ORDER BY seq').map(parseOwn<GoldenCase>),
);

export function saveCase(store: Store, goldenCase: GoldenCase): void {
  store.run(
    `INSERT INTO desk_golden_cases (id, case_json) VALUES (?, ?)
     ON CONFLICT (id) DO UPDATE SET case_json = excluded.case_json`,
    goldenCase.id,
    JSON.stringify(goldenCase),
  );
}

/** Returns the case, if there was one. */
export function deleteCase(store: Store, id: string): GoldenCase | undefined {
  const [json] = store.column<string>('DELETE FROM desk_golden_cases WHERE id = ? RETURNING case_json', id);
  return json === undefined ? undefined : parseOwn<GoldenCase>(json);
}
