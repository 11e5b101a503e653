import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PATCH_TYPES, type PatchType } from '../../shared/patch-types.ts';
import type { Proposal } from '../../shared/schemas/proposals.ts';
import { isObject } from '../../shared/text/read-json.ts';
import { setSetting } from '../store/tables/settings.ts';
import { Desk, failureOf } from '../testing/desk.ts';
import { patchFor, type Scenario, scenario, seed } from '../testing/scenarios.ts';

const RUNS = { seed: Number(process.env.MEMDESK_SEED ?? 20_260_310), numRuns: Number(process.env.MEMDESK_RUNS ?? 25) };

/** Checks `property` on random stores with a waiting proposal in which some changes are skipped or edited. */
function forRandomProposals(
  type: PatchType,
  property: (desk: Desk, proposal: Proposal, given: Scenario) => void,
): void {
  fc.assert(
    fc.property(scenario, (given) => {
      const desk = new Desk();
      try {
        seed(desk, given);
        let proposal: Proposal = desk.propose(patchFor(type, given));
        fc.pre(proposal.status === 'pending');
        for (const [index, change] of proposal.changes.entries()) {
          const die = given.dice.at(-1 - index);
          if (die === 5 && index > 0) proposal = desk.edit(proposal.id, change.id, { decision: 'reject' });
          if (die === 4 && change.op === 'add_fact')
            proposal = desk.edit(proposal.id, change.id, { content: `Edited ${index}` });
        }
        property(desk, proposal, given);
      } finally {
        desk.close();
      }
    }),
    RUNS,
  );
}

function ownRows(desk: Desk): unknown[] {
  const tables = [
    'desk_history',
    'desk_edits',
    'desk_proposals',
    'desk_changes',
    'desk_asks',
    'desk_windows',
    'desk_fact_docs',
  ];
  return tables.map((table) => desk.other.prepare(`SELECT * FROM ${table}`).all());
}

/** Each copy of a value that has one wrong part: a list for a text, number or flag, or an id that names nothing. */
function brokenCopies(value: unknown, key = ''): { key: string; broken: unknown }[] {
  if (Array.isArray(value))
    return value.flatMap((item, index) =>
      brokenCopies(item, key).map((copy) => ({
        ...copy,
        broken: value.map((other: unknown, at) => (at === index ? copy.broken : other)),
      })),
    );
  if (isObject(value))
    return Object.entries(value).flatMap(([name, inner]) =>
      brokenCopies(inner, name).map((copy) => ({ ...copy, broken: { ...value, [name]: copy.broken } })),
    );
  if (value === null) return [];
  const wrong = key.endsWith('peer_id') || key.endsWith('fact_ids') ? [[value], 'nobody'] : [[value]];
  return wrong.map((broken) => ({ key, broken }));
}

const bytesOf = ({ path }: Desk): Buffer => Buffer.concat([readFileSync(path), readFileSync(`${path}-wal`)]);

describe.each(PATCH_TYPES)('for any store and any %s patch', (type) => {
  test('the preview is the context after approval, however much later that comes', () => {
    forRandomProposals(type, (desk, { id, context, changes }, { dice }) => {
      fc.pre(changes.some(({ op }) => op !== 'add_summary'));
      expect(context?.length).toBeGreaterThan(0);
      for (const effect of context ?? []) expect(effect.before).toBe(desk.context({}, effect));
      desk.time = new Date(desk.time.getTime() + (dice[0] ?? 0) * 1000);
      desk.approve(id);
      for (const effect of context ?? []) expect(effect.after).toBe(desk.context({}, effect));
    });
  });

  test('undo restores every row, and undoing the undo restores the result', () => {
    forRandomProposals(type, (desk, { id }) => {
      const before = desk.rows();
      const historyId = desk.approve(id);
      fc.pre(historyId !== '');
      const after = desk.rows();
      desk.time = new Date('2026-04-01T00:00:00Z');

      const undone = desk.undo(historyId);
      expect(desk.rows()).toEqual(before);
      desk.undo(undone.id);
      expect(desk.rows()).toEqual(after);
      desk.other.exec(`INSERT INTO facts_fts (facts_fts, rank) VALUES ('integrity-check', 1)`);
    });
  });

  test('an apply that fails at any of its writes changes nothing', () => {
    forRandomProposals(type, (desk, { id }) => {
      const before = [desk.rows(), ownRows(desk)];
      let writesLeft = 0;
      desk.store.db.function('may_write', () => Number(writesLeft-- > 0));
      desk.store.db.exec(
        `CREATE TEMP TRIGGER fault AFTER INSERT ON desk_edits WHEN NOT may_write() BEGIN SELECT RAISE(FAIL, 'the disk failed'); END`,
      );
      const { revision } = desk.view(id);
      for (let allowed = 0; ; allowed += 1) {
        writesLeft = allowed;
        try {
          desk.approve(id);
          fc.pre(allowed > 0);
          return;
        } catch (error) {
          if (!String(error).includes('the disk failed')) throw error;
        }
        expect([desk.rows(), ownRows(desk)]).toEqual(before);
        expect(desk.view(id)).toMatchObject({ status: 'pending', revision });
      }
    });
  });

  test('sending the patch again asks and applies nothing, while it waits and once it is rejected', () => {
    forRandomProposals(type, (desk, { id }, given) => {
      expect(desk.propose(patchFor(type, given))).toMatchObject({ id, queued: false });
      desk.reject(id);
      expect(desk.propose(patchFor(type, given))).toMatchObject({ status: 'obsolete', queued: false });
      const before = desk.rows();
      setSetting(desk.store, 'review.policy', 'auto');
      desk.send(patchFor(type, given));
      expect([desk.queue(), desk.rows()]).toEqual([[], before]);
    });
  });

  test('with any one part broken it is refused by the name of that part, and no byte of the store changes', () => {
    fc.assert(
      fc.property(scenario, (given) => {
        const desk = new Desk();
        try {
          seed(desk, given);
          // Under this policy, whatever got past the checks would be written at once.
          setSetting(desk.store, 'review.policy', 'auto');
          const [valid, before] = [patchFor(type, given), bytesOf(desk)];
          for (const { key, broken } of brokenCopies(valid)) {
            const { details } = failureOf(() => desk.send(broken));
            expect(details?.errors?.join('\n')).toContain(key);
          }
          expect(bytesOf(desk).equals(before)).toBe(true);
          // The patch itself is accepted, so each refusal was for its broken part.
          desk.send(valid);
        } finally {
          desk.close();
        }
      }),
      RUNS,
    );
  });

  test('unrelated writes leave it fresh, and undo keeps them', () => {
    forRandomProposals(type, (desk, { id }) => {
      desk.peer('cleo').fact('unrelated', 'Plays chess', { subject_peer_id: 'cleo' });
      desk.fact('also-unrelated', 'Owns a kayak');
      expect(desk.view(id).stale).toBe(false);
      const historyId = desk.approve(id);
      fc.pre(historyId !== '');
      desk.fact('later', 'Runs on Sundays');
      desk.undo(historyId);
      expect(desk.facts()).toEqual(expect.arrayContaining(['Owns a kayak', 'Runs on Sundays']));
    });
  });
});
