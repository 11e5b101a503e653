import type { Peer } from '../../../shared/schemas/rows.ts';
import { plainForm } from '../../../shared/text/plain-form.ts';
import { isUnspaced, wordsOf } from '../../recall/text/analyse.ts';
import { formerNames } from '../../store/ledger/provenance.ts';
import type { Store } from '../../store/store.ts';
import { aliasesOf, allPeers } from '../../store/tables/peers.ts';

export type TextTest = (text: string) => boolean;

/** What programs call a peer that nobody has named. */
const PLACEHOLDERS = ['user', 'ai', 'assistant', 'default', 'unknown'];
const EVERYDAY_NAMES = 'april art bill dawn faith grace hope joy june mark max may pat rose sue summer will'.split(' ');
/** A name this long is no part of another word by chance, so it is found inside one too, as in a hashtag. */
const UNMISTAKABLE = 8;
const SHORTEST_PASSAGE = 12;
const LONGEST_PASSAGE = 200;

function patternFor(needle: string): string {
  const words = needle.split(/\s+/).map((word) => word.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&'));
  const pattern = words.join(String.raw`\s+`);
  if (needle.length >= UNMISTAKABLE || isUnspaced(needle)) return pattern;
  // Chinese and Japanese put no space around a Latin name.
  const letter = /^[a-z\d]/.test(needle) ? String.raw`[\p{sc=Latin}\p{N}]` : String.raw`[\p{L}\p{N}]`;
  return `(?<!${letter})${pattern}s?(?!${letter})`;
}

/** Whether a text has any of the needles, in any case and with any accents. */
export function mentionOf(needles: readonly string[]): TextTest {
  if (needles.length === 0) return () => false;
  const pattern = new RegExp(needles.map(patternFor).join('|'), 'u');
  return (text) => pattern.test(plainForm(text));
}

/** Russian and Greek decline names: Анна, Анну, Анной. Another word may begin alike, so a match is never sure. */
export function declensionOf(needles: readonly string[]): TextTest {
  const stems = needles
    .filter((needle) => /^[\p{sc=Cyrillic}\p{sc=Greek}]{4,}$/u.test(needle))
    .map((needle) => needle.replace(/[аяиь]$|[αηο][σς]?$/, ''));
  if (stems.length === 0) return () => false;
  const pattern = new RegExp(String.raw`(?<!\p{L})(?:${stems.join('|')})\p{L}{0,3}(?!\p{L})`, 'u');
  return (text) => pattern.test(plainForm(text));
}

/** A text long enough to be known when it is quoted. */
export function passageOf(text: string): string[] {
  const passage = plainForm(text)
    .trim()
    .slice(0, LONGEST_PASSAGE)
    .replace(/[\s.!?。\ud800-\udbff]+$/, '');
  return passage.length >= (isUnspaced(passage) ? SHORTEST_PASSAGE / 3 : SHORTEST_PASSAGE) ? [passage] : [];
}

/** "Iris Vermeer" is also called "Iris", whereas "telegram group 12" is not called "group". */
function partsOf(name: string): string[] {
  const isPersonal = /^\p{Lu}[\p{L}\p{M}.'’-]*(?: [\p{L}\p{M}.'’-]+){1,4}$/u.test(name);
  const capitalised = isPersonal ? name.split(' ').filter((part) => /^\p{Lu}[^.]{2,}$/u.test(part)) : [];
  return capitalised.filter((part) => wordsOf(part).length > 0);
}

export interface Names {
  /** Every id and alias that has stood for the peer. */
  ids: string[];
  sure: string[];
  /** Names that another peer has too, so that a mention may be of either. */
  shared: string[];
  /** Names such as Will and Al, which are everyday words too. */
  everyday: string[];
}

export function namesOfPeer(store: Store, peer: Peer): Names {
  const former = formerNames(store, peer.id);
  const aliases = aliasesOf(store, peer.id).map(({ alias }) => alias);
  const accounts = aliases.map((alias) => alias.slice(alias.indexOf(':') + 1)).filter(({ length }) => length >= 4);
  const names = [peer.display_name, ...former.names].map(String);
  const all = [
    ...former.ids,
    ...aliases,
    ...accounts,
    ...names,
    ...(peer.kind === 'human' ? names.flatMap(partsOf) : []),
  ];
  const needles = [...new Set(all.map((name) => plainForm(name).trim()))].filter(
    (needle) => needle.length >= 2 && !PLACEHOLDERS.includes(needle),
  );
  // "Iris's mother" is named after Iris, and is no namesake.
  const others = allPeers(store)
    .filter(({ id }) => id !== peer.id)
    .map(({ display_name }) => String(display_name).replace(/^.*['’]s /, ''));
  const shared = needles.filter((needle) => others.some(mentionOf([needle])));
  const everyday = needles.filter(
    (needle) => EVERYDAY_NAMES.includes(needle) || /^[a-z\d]{2}$/.test(needle) || wordsOf(needle).length === 0,
  );
  return {
    ids: [...former.ids, ...aliases.filter((alias) => !PLACEHOLDERS.includes(alias))],
    sure: needles.filter((needle) => !shared.includes(needle) && !everyday.includes(needle)),
    shared,
    everyday,
  };
}
