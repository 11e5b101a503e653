import Database from 'better-sqlite3';
import { program, type Sandbox } from '../../support/sandbox.ts';
import { AGENTS, MAIN_AGENT } from '../generator/cast.ts';
import { measuredMemdesk } from '../serving.ts';

/** Puts the agents in a team, shares a tenth of the facts with it and a hundredth with everyone, and sets a recall profile. */
export async function shareFacts(sandbox: Sandbox, db: string): Promise<void> {
  const memdesk = program(sandbox, process.execPath, ...measuredMemdesk('--db', db));
  await memdesk.output(['teams', 'create', 'all', ...AGENTS.map(({ id }) => id)]);
  await memdesk.output(['teams', 'profile', MAIN_AGENT.id, 'decision=1.5']);
  new Database(db)
    .exec(`INSERT INTO desk_grants SELECT id, 'team:all' FROM facts WHERE rowid % 10 < 2 AND rowid % 20 < 10
           UNION ALL SELECT id, 'global' FROM facts WHERE rowid % 200 IN (4, 5)`)
    .close();
  await memdesk.output(['index']);
}
