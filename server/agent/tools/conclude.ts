import { z } from 'zod';
import type { NewFactChange } from '../../../shared/changes/changes.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { newFactChange } from '../../review/edits-in-place.ts';
import { invalid } from '../../review/validation.ts';
import type { Store } from '../../store/store.ts';
import { grantsOf } from '../../store/tables/grants.ts';
import type { Caller } from '../caller.ts';
import { pairToWrite, submitConclusion } from './conclusion.ts';
import { dateArgument, datesOfNewFact } from './dates.ts';
import { namedFact } from './named-fact.ts';
import { shareArgument, sharesFor } from './sharing.ts';
import { peer, tool } from './tool.ts';

/** A replacement is shared as the old fact was, so no default may widen one that was kept private. */
function sharesOf(
  store: Store,
  caller: Caller,
  { kind, share }: { kind: string; share: string | undefined },
  old: Fact | undefined,
): Pick<NewFactChange, 'shares' | 'shares_by_default'> {
  if (old && share === undefined) return {};
  if (old && share === 'private' && grantsOf(store, old.id).length > 0)
    throw invalid('Nothing was saved', [
      'a replacement is shared as the old fact is; make that private with memory_share first, or leave out share',
    ]);
  return sharesFor(store, caller, kind, share);
}

export const conclude = tool({
  name: 'memory_conclude',
  description:
    'Remember one fact that the user has told you. Write dates out in full, and no secrets. A plan has its date in the text, and only valid_until.',
  input: z.object({
    peer,
    content: z.string().describe('One self-contained claim'),
    kind: z.string().optional().describe('Such as preference, personal, identity or relation'),
    source: z.string().default('manual').describe('Where it came from'),
    share: shareArgument.optional(),
    replaces: z.string().trim().optional().describe('The id or exact text of the fact that it outdates'),
    valid_from: dateArgument('YYYY-MM-DD, if not now. It is not recalled before then.'),
    valid_until: dateArgument('YYYY-MM-DD, its last day'),
    pinned: z.boolean().optional().describe('Always recall it. Only if asked.'),
  }),
  everyday: true,
  writes: () => true,
  statements: ({ content }) => [content],
  run(store, caller, { content, source, share, replaces, pinned, ...input }, { scope }) {
    const pair = pairToWrite(store, caller, input.peer);
    const old = replaces ? namedFact(store, scope, pair, 'replaces', replaces) : undefined;
    const kind = input.kind ?? old?.kind ?? 'note';
    const change = newFactChange(store, {
      peer: pair.subject_peer_id,
      observer: pair.observer_peer_id,
      content,
      kind,
      source,
      replaces: old?.id,
      ...datesOfNewFact(store, input),
      // Models send false for what they leave out, which must not take the old fact's pin away.
      ...(pinned && { pinned }),
    });
    return submitConclusion(store, scope, { ...change, ...sharesOf(store, caller, { kind, share }, old) });
  },
});
