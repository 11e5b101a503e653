import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Op } from '../../shared/changes/changes.ts';
import { MemdeskError } from '../../shared/errors.ts';
import { setSetting } from '../store/tables/settings.ts';
import { Desk } from '../testing/desk.ts';
import { seedTargets, TRIALS, type Trial, withDates } from '../testing/op-trials.ts';
import { type Scenario, scenario, seed } from '../testing/scenarios.ts';
import { OPERATOR, REVIEWER } from './draft.ts';
import { approve, reopen } from './proposals/decide.ts';
import { isNewInQueue, submit } from './submit.ts';

const RUNS = {
  seed: Number(process.env.MEMDESK_SEED ?? 20_260_310),
  numRuns: Number(process.env.MEMDESK_RUNS ?? (process.env.MEMDESK_LONG === '1' ? 40 : 5)),
};
const AGENT = { actor: 'sage', via: 'test' };
const RIVAL_TEXT = 'Written by a rival';
const OWN_MEMORY = [
  'grants',
  'teams',
  'members',
  'recall_weights',
  'received',
  'received_validity',
  'questions',
  'peer_marks',
  'distinct_peers',
  'summary_observers',
];

/** Every row of memory, in the Python package's tables and in ours. */
function memory(desk: Desk): string[] {
  const own = OWN_MEMORY.map(
    (name) =>
      [
        name,
        desk.other
          .prepare(`SELECT * FROM desk_${name}`)
          .all()
          .map((row) => JSON.stringify(row)),
      ] as const,
  );
  return [...Object.entries(desk.rows()), ...own]
    .flatMap(([table, rows]) => rows.map((row) => `${table} ${row}`))
    .sort();
}

/** Runs the rival, and gives a test of whether what it wrote is still there. */
function interfere(desk: Desk, { rival }: Trial): () => boolean {
  const before = memory(desk);
  desk.other.exec(rival.replaceAll('@text', `'${RIVAL_TEXT}'`));
  const written = memory(desk).filter((row) => !before.includes(row));
  expect(written).not.toEqual([]);
  // Its text may rightly end up in a row that has had another column or line changed.
  if (rival.includes('@text')) return () => memory(desk).some((row) => row.includes(RIVAL_TEXT));
  return () => written.every((row) => memory(desk).includes(row));
}

function isRefused(act: () => unknown): boolean {
  try {
    act();
    return false;
  } catch (error) {
    if (error instanceof MemdeskError && error.code === 'conflict') return true;
    throw error;
  }
}

function forRandomChanges(op: Op, property: (desk: Desk, id: string, trial: Trial, given: Scenario) => void): void {
  fc.assert(
    fc.property(scenario, (given) => {
      const desk = new Desk();
      try {
        seed(desk, given);
        seedTargets(desk);
        const trial = withDates(TRIALS[op](desk, given), given);
        const { proposal_id, status } = submit(desk.store, { type: 'test', changes: [trial.change] }, AGENT, 'propose');
        fc.pre(status === 'pending_review');
        property(desk, proposal_id, trial, given);
      } finally {
        desk.close();
      }
    }),
    RUNS,
  );
}

describe.each(Object.keys(TRIALS) as Op[])('for any store and any %s change', (op) => {
  test('approval writes what the preview showed, undo takes back exactly that, and a redo writes it again', () => {
    forRandomChanges(op, (desk, id) => {
      const [before, { context }] = [memory(desk), desk.view(id)];
      const historyId = desk.approve(id);
      const after = memory(desk);
      expect(after).not.toEqual(before);
      for (const effect of context ?? []) expect(desk.context({}, effect)).toBe(effect.after);

      desk.time = new Date('2026-04-01T00:00:00Z');
      const undone = desk.undo(historyId);
      expect(memory(desk)).toEqual(before);
      desk.undo(undone.id);
      expect(memory(desk)).toEqual(after);
    });
  });

  test("another writer's change before the approval is not lost", () => {
    forRandomChanges(op, (desk, id, trial) => {
      const seen = desk.view(id);
      const survives = interfere(desk, trial);
      const [before, { stale }] = [memory(desk), desk.view(id)];
      const refused = isRefused(() => approve(desk.store, id, { revision: seen.revision }, REVIEWER));
      expect(refused).toBe(stale);
      if (refused) expect(memory(desk)).toEqual(before);
      expect(survives()).toBe(true);
    });
  });

  test("another writer's change after the approval is not lost by an undo, even of the rest", () => {
    forRandomChanges(op, (desk, id, trial) => {
      const historyId = desk.approve(id);
      const survives = interfere(desk, trial);
      const before = memory(desk);
      if (isRefused(() => desk.undo(historyId))) {
        expect(memory(desk)).toEqual(before);
        isRefused(() => desk.undo(historyId, { skip_conflicts: true }));
      }
      expect(survives()).toBe(true);
    });
  });

  test('nothing but the person applies it while it waits or once it is rejected, under any policy', () => {
    forRandomChanges(op, (desk, id, { change }) => {
      const draft = { type: 'test', changes: [change] };
      const before = memory(desk);
      const resend = (reason: string): void => {
        for (const policy of ['strict', 'balanced', 'auto'] as const) {
          setSetting(desk.store, 'review.policy', policy);
          const { dropped = [] } = submit(desk.store, draft, AGENT, 'policy');
          expect(new Set(dropped.map((drop) => `${drop.reason} ${drop.proposal_id}`))).toEqual(
            new Set([`${reason} ${id}`]),
          );
        }
        expect(isNewInQueue(submit(desk.store, draft, AGENT, 'propose'))).toBe(false);
      };
      resend('already_pending');
      desk.reject(id, 'No');
      resend('already_rejected');
      submit(desk.store, { ...draft, suggested: true }, OPERATOR, 'apply');
      expect([memory(desk), desk.queue()]).toEqual([before, []]);

      reopen(desk.store, id);
      desk.approve(id);
      expect(memory(desk)).not.toEqual(before);
    });
  });
});
