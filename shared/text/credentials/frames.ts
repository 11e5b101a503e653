import { matchesOf, type Span, spanOf, withoutClosing } from './span.ts';
import { describesPassword, isWords, standsIn } from './stand-ins.ts';

// Credentials of any shape, which their place in a header, a command or a statement gives away.

const QUOTED = String.raw`(?<=')[^\s'\\][^\n']{0,200}?(?=\\?')|(?<=")[^\s"\\][^\n"]{0,200}?(?=\\?")`;
const ARGUMENT = String.raw`(?:\\?['"])?(${QUOTED}|[^\s'"\`-][^\s'"\`]*)`;
const LITERAL = String.raw`N?\\?['"](${QUOTED})`;
/** Only options, so that a later command's `-p`, or a sentence that goes on, is not taken for this one's. */
const OPTIONS = String.raw`(?:(?:-[\w-]{1,30}(?:[ =][^\s|;&-][^\s|;&]{0,100})?|[\w$"{][^\s|;&.:/]{0,60}[.:/][^\s|;&]{1,100}|\\\r?\n) {1,20}){0,8}?`;
const ACCOUNT = String.raw`\b(?:(?:create|alter) (?:user|role|login)(?: if(?: not)? exists)?|grant [^\n;]{1,100} to)\s{1,20}\S{1,100}\s{1,20}`;
const IDENTIFIED = String.raw`IDENTIFIED (?:WITH \S{1,40} )?BY (?:PASSWORD )?`;

const isGiven = (value: string): boolean => !describesPassword(value);
const isNotExample = (value: string): boolean => value !== 'password';
const command = (name: string, flag: string): RegExp =>
  new RegExp(String.raw`\b(?:${name}) ${OPTIONS}${flag}[ =]${ARGUMENT}`, 'g');

/** Each ends in a group, which is the secret if it passes the test. */
const FRAMES: [kind: string, pattern: RegExp, test: (value: string) => boolean][] = [
  ['an access token', /\bBearer ([\w.~+/-]{20,}=*)/g, (value) => !isWords(value) || /^[a-z]*\d[a-z\d]*$/i.test(value)],
  [
    'an access token',
    /\bAuthorization["']?: ?["']?(?:(?:Basic|Bearer|Token|Bot|Api-?Key) )?([\w.~+/-]{8,}=*)/gi,
    (value) => !isWords(value) || /^[a-z]+\d+$|=$/i.test(value),
  ],
  ...[
    /\bcurl\b(?:[^\n]|(?<=\\)\n){0,200}? (?:-u ?|--user[ =])['"]?[^\s:]{1,100}:([^\s'"`]+)/g,
    /\b(?:mysql|mariadb)\w{0,10} (?:(?:[^\n|;&]{0,200}?|[^\n|;&"']{0,100}(?:"[^\n"]{0,200}"|'[^\n']{0,200}')[^\n|;&]{0,100}?) )?-p['"]?([^\s'"`]{3,})/g,
    /\bsshpass -p ?['"]?([^\s'"`]+)/g,
  ].map((pattern): (typeof FRAMES)[number] => ['a password', pattern, isNotExample]),
  ...[
    command(
      '(?:docker|podman|buildah|skopeo|nerdctl|oras|registry|az|acr|oc|cf) login|mongo(?:sh|dump|restore|export|import)?',
      '-p',
    ),
    command('redis-cli', '-a'),
    command('sqlcmd', '-P'),
    // Prose is "identified by" things too, so it takes capitals or the start of the statement.
    new RegExp(String.raw`\b(?:${IDENTIFIED}|PASSWORD(?: = |[ (]))${LITERAL}`, 'g'),
    new RegExp(
      String.raw`${ACCOUNT}${IDENTIFIED}(?:N?\\?['"])?(${QUOTED}|[a-z][\w$#]{0,127}(?=;|\r?\n|$|\s(?:default|temporary|quota|profile|account|replace)\b))`,
      'gi',
    ),
    new RegExp(String.raw`(?:${ACCOUNT}|\b(?:with|login|encrypted) )password (?:= )?${LITERAL}`, 'gi'),
  ].map((pattern): (typeof FRAMES)[number] => ['a password', pattern, isGiven]),
];

export function* framedCredentialsIn(text: string): Generator<Span> {
  for (const [kind, pattern, test] of FRAMES) {
    for (const { 0: whole, 1: written = '', index } of matchesOf(pattern, text)) {
      const value = withoutClosing(written);
      if (!standsIn(value) && test(value)) yield spanOf(value, index + whole.length - written.length, kind);
    }
  }
}
