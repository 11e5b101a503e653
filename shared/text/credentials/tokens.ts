import { matchesOf, type Span, spanOf } from './span.ts';
import { isWords, standsIn } from './stand-ins.ts';

// Credentials that their own shape gives away, wherever they stand.

/** No word or name begins like these. */
const OWN_PREFIXES = String.raw`gh[pousr]_ github_pat_ glpat- xox[abeprs]- xapp-\d{1,4}- [sr]k_(?:live|test)_ bb_live_
  do[opr]_v1_ gsk_ whsec_ shp(?:at|ss|ca)_ dckr_pat_ lin_api_ GOCSPX- AGE-SECRET-KEY-`;
/** Names in code begin like these too, as `npm_config_cache` and `sk-learn-pipeline` do. */
const SHARED_PREFIXES = String.raw`sk[-_] pplx- fal_ fc- hf_ r8_ npm_ pypi- am_ tvly- exa_ syt_ retaindb_ hsk- mem0_ brv_
  xai- ntn_ fw[-_] fpk_ nvapi- sbp_ hvs\. ya29\.`;

const anyOf = (prefixes: string): string => `(?:${prefixes.split(/\s+/).join('|')})`;
/** In JSON or a URL, what comes before a token may be an escape that ends in a letter. */
const START = String.raw`(?:(?<![A-Za-z\d_-])|(?<=\\[nrt]|%[\dA-F]{2}))`;
const shape = (source: string): RegExp => new RegExp(START + source, 'g');

const isRandom = (body: string): boolean => !isWords(body) && !standsIn(body);
const isNotBlank = (body: string): boolean => !standsIn(body);

/** The whole match is the secret, if its first group passes the test. */
const SHAPES: [kind: string, pattern: RegExp, test: (body: string) => boolean][] = [
  ['an API key', shape(String.raw`${anyOf(OWN_PREFIXES)}([\w-]{10,})`), isNotBlank],
  ['an API key', shape(String.raw`${anyOf(SHARED_PREFIXES)}([\w-]{10,})`), isRandom],
  ['an API key', shape(String.raw`(A[KS]IA[A-Z\d]{16}\b|AIza[\w-]{30,}|gAAAA[\w-]{20,}=*)`), isNotBlank],
  ['an API key', shape(String.raw`SG\.([\w-]{10,}(?:\.[\w-]{10,})?)`), isRandom],
  ['an access token', shape(String.raw`(eyJ[\w-]{8,}(?:\.[\w-]{4,}){1,4})`), isRandom],
  // Telegram's. The same shape with a hash after the colon is a date and a commit.
  ['a bot token', /(?<!\d)\d{8,12}:([\w-]{30,})/g, (body) => isRandom(body) && !/^(?:[\da-f]{8})+$/.test(body)],
  // Discord's.
  ['a bot token', shape(String.raw`([\w-]{23,28}\.[\w-]{6,7}\.[\w-]{27,})`), isRandom],
  [
    "a webhook's secret",
    /(?<=\/)(?<=hooks\.slack\.com\/services\/\w{1,20}\/\w{1,20}\/|discord(?:app)?\.com\/api\/webhooks\/\d{1,24}\/)([\w-]{16,})/g,
    isRandom,
  ],
];

export function* tokensIn(text: string): Generator<Span> {
  for (const [kind, pattern, test] of SHAPES) {
    for (const { 0: token, 1: body = '', index } of matchesOf(pattern, text)) {
      if (test(body)) yield spanOf(token, index, kind);
    }
  }
}
