import type { Store } from '../store/store.ts';
import { type Claim, liveClaims } from '../store/tables/claims.ts';
import { nameOf } from '../store/tables/peers.ts';
import { isUnspaced, termOf, termsOf } from './text/analyse.ts';
import { queryWords } from './text/query.ts';
import { compoundsIn, splitAtSeams } from './text/word-parts.ts';
import type { Requester } from './visibility.ts';

/** They say what is being done, and not to what. */
const WORK_WORDS = new Set(
  'add bug change clean code debug file fix implement improve issue new refactor remove review rewrite task test update work write'
    .split(' ')
    .map(termOf),
);
/** Of a topic with more than two words, a text must have this share. */
const SHARE_NEEDED = 0.6;

/** A stemmer leaves "parser" apart from "parsing", and in work they are one topic. */
const activityOf = (term: string): string => term.replace(/(?<=^[a-z]{4,})(?:er|or|e)$/, '');

function keysOf(topic: string): string[] {
  const words = queryWords(splitAtSeams(topic));
  const pairs = words.filter(({ word }) => !isUnspaced(word) || word.length > 1);
  const telling = pairs.filter(({ isLight, term }) => !isLight && !WORK_WORDS.has(term));
  const chosen = [telling, pairs, words].find(({ length }) => length > 0) ?? [];
  // "risk-guard" also gives "riskguard", which a text that says "risk guard" does not have.
  const joined = new Set(
    topic.split(/\s+/).flatMap((word) => (word.slice(1, -1).includes('-') ? termsOf(word.replaceAll('-', '')) : [])),
  );
  return [
    ...new Set(
      chosen.filter(({ term }) => chosen.length === 1 || !joined.has(term)).map(({ term }) => activityOf(term)),
    ),
  ];
}

export function hasWords(topic: string): boolean {
  return keysOf(topic).length > 0;
}

export function topicTest(topic: string): (text: string) => boolean {
  const keys = keysOf(topic);
  const needed = keys.length <= 2 ? Math.max(keys.length, 1) : Math.ceil(keys.length * SHARE_NEEDED);
  return (text) => {
    const terms = new Set([...termsOf(text), ...compoundsIn(text).flatMap(termsOf)].map(activityOf));
    return keys.filter((key) => terms.has(key)).length >= needed;
  };
}

/** A claim with no repository is on the whole store, and an agent with none works on the whole store. */
export function claimsAround(store: Store, { repoId }: Requester): Claim[] {
  return liveClaims(store).filter(({ repo_id }) => !repoId || repo_id === '' || repo_id === repoId);
}

export interface ClaimNotice {
  topic: string;
  holder: string;
  lapses_at: string;
}

export function noticeOf(store: Store, { topic, agent_id, lapses_at }: Claim): ClaimNotice {
  return { topic, holder: nameOf(store, agent_id), lapses_at };
}

/** For one request: holds back what others have claimed, and remembers which claims it has to explain. */
export class Withholding {
  private readonly claims: { claim: Claim; matches: (text: string) => boolean; isMet: boolean }[];

  constructor(
    private readonly store: Store,
    private readonly requester: Requester,
    isOwn: (claim: Claim) => boolean,
  ) {
    const others = claimsAround(store, requester).filter((claim) => !isOwn(claim));
    this.claims = others.map((claim) => ({ claim, matches: topicTest(claim.topic), isMet: false }));
  }

  get isNeeded(): boolean {
    return this.claims.length > 0;
  }

  withholds(text: string): boolean {
    const met = this.claims.filter(({ matches }) => matches(text));
    for (const claim of met) claim.isMet = true;
    return met.length > 0;
  }

  /** The claims that withheld something, or that the query is about. What agents work on is for the owner's ears. */
  notices(query = ''): ClaimNotice[] {
    if (this.requester.audience.kind !== 'owner') return [];
    return this.claims
      .filter(({ isMet, matches }) => isMet || matches(query))
      .map(({ claim }) => noticeOf(this.store, claim));
  }
}
