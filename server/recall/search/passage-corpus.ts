import {
  countPassages,
  getPassages,
  type Passage,
  passagesMatching,
  spanOfPassages,
} from '../../store/indexes/passages.ts';
import type { Store } from '../../store/store.ts';
import { zoneOf } from '../../store/tables/validity.ts';
import { searchTermsOf } from '../text/word-parts.ts';
import type { Corpus } from './corpus.ts';

const SHORT_HASH = 12;

export function sourceOf({ path, line, origin }: Passage): string {
  return path === null ? `commit ${origin.slice(0, SHORT_HASH)}` : `${path}:${line}`;
}

/** What a claim is matched against. */
export function claimableText({ path, heading, content }: Passage): string {
  return [path ?? '', heading, content].join('\n');
}

export interface PassageResult {
  kind: 'repository';
  content: string;
  source: string;
  heading?: string;
  committed_at?: string;
}

export function passageResult(passage: Passage): PassageResult {
  const { content, heading, committed_at } = passage;
  const about = { ...(heading && { heading }), ...(committed_at && { committed_at }) };
  return { kind: 'repository', content, source: sourceOf(passage), ...about };
}

/** A passage is indexed as it is stored. Its heading counts for less than its text, as a fact's evidence does. */
export function passageCorpus(store: Store, repoId: string): Corpus<Passage> {
  return {
    size: countPassages(store, repoId),
    docsMatching: (match, limit) => passagesMatching(store, repoId, match, limit),
    present: () => ({ zone: zoneOf(store), now: store.now() }),
    span: () => spanOfPassages(store, repoId),
    evidenceMarks: [],
    load: (ids) =>
      getPassages(store, ids).map((row) => ({
        row,
        peerId: '',
        createdAt: row.committed_at ?? '',
        fields: { own: searchTermsOf(row.content).join(' '), evidence: searchTermsOf(row.heading).join(' ') },
      })),
    unindexed: [],
    byRawWords: () => [],
    peersNamed: () => [],
  };
}
