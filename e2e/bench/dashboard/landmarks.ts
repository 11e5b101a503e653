import type { Page, PageQuery } from '../../../shared/schemas/paging.ts';
import type { Server } from '../../support/server.ts';
import { OWNER } from '../generator/cast.ts';

interface Walked {
  ids: string[];
  /** From the second half of the list. */
  deepCursors: string[];
}

export type Landmarks = Record<
  'facts' | 'ownerFacts' | 'sessions' | 'summaries' | 'history' | 'proposals' | 'questions',
  Walked
> & { messageCount: number };

/** Pages through every list to its end, for ids to open and cursors to resume from. */
export async function findLandmarks(server: Server): Promise<Landmarks> {
  return {
    facts: await walk((query) => server.api('listFacts', { query: { ...query, status: 'all' } })),
    ownerFacts: await walk((query) => server.api('listFacts', { query: { ...query, peer: OWNER.id } })),
    sessions: await walk((query) => server.api('listSessions', { query })),
    summaries: await walk((query) => server.api('listSummaries', { query })),
    history: await walk((query) => server.api('listHistory', { query }), 50),
    proposals: await walk((query) => server.api('listProposals', { query })),
    questions: await walk((query) => server.api('listQuestions', { query })),
    messageCount: (await server.api('status')).counts.messages,
  };
}

async function walk(list: (query: PageQuery) => Promise<Page<{ id: string }>>, limit = 200): Promise<Walked> {
  const ids: string[] = [];
  const cursors: string[] = [];
  for (let page = await list({ limit }); ; page = await list({ limit, cursor: page.next })) {
    ids.push(...page.items.map(({ id }) => id));
    if (page.next === null) return { ids, deepCursors: cursors.slice(cursors.length / 2) };
    cursors.push(page.next);
  }
}
