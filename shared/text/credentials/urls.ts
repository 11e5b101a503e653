import { matchesOf, matchFrom, type Span, spanOf, withoutClosing } from './span.ts';
import { isWords, standsIn } from './stand-ins.ts';

/** What follows a scheme, as far as the next URL. */
const AFTER_SCHEME = /(?<=:\/\/)(?:(?!:\/\/)[^\s"'`]|(?<=\w)'(?=\w)){1,2000}/g;
const HOST_AND_PORT = /^(?:\[[\da-f:.]*\]|[^:@/?#]*)(?::(?:\d{1,5}|[$%{<:][^/@]*(?=\/)))?(?:[/?#,;]|\)(?!\w)|$)/i;
const SHORTEST_TOKEN = 8;
/** Without a digit it may be a surname. */
const SHORTEST_TOKEN_OF_LETTERS = 12;

/** People paste passwords unescaped, so one may hold any of `@/?#`. */
function userInfoOf(rest: string): string {
  if (HOST_AND_PORT.test(rest)) return '';
  const [authority = ''] = rest.split(/[/?#]/, 1);
  const at = authority.lastIndexOf('@');
  if (at >= 0 && !authority.slice(0, at).includes(':')) return rest.slice(0, at);
  const [beyond = ''] = (at < 0 ? /^[^@]*(?=@[\w[$])/ : /^[^@.=]*[^@.=/](?=@[\w[$])/).exec(rest.slice(at + 1)) ?? [];
  return rest.slice(0, beyond ? at + 1 + beyond.length : Math.max(at, 0));
}

function* userInfoIn(text: string): Generator<Span> {
  for (const { 0: rest, index } of matchesOf(AFTER_SCHEME, text)) {
    const info = rest.includes('@') ? userInfoOf(rest) : '';
    if (info === '') continue;
    const [user = ''] = /^(?:\$\{[^}]{0,100}\}|\$env:|[^:])*/i.exec(info) ?? [];
    const password = info.slice(user.length + 1);
    const isLong = user.length >= (/\d/.test(user) ? SHORTEST_TOKEN : SHORTEST_TOKEN_OF_LETTERS);
    const isToken = isLong && !/@|%40/.test(user) && !isWords(user) && !standsIn(user);
    if (isToken) yield spanOf(user, index, 'a token in a URL');
    const isExample = /^user(?:name)?:password$|:x-oauth-basic$/.test(info);
    if (!isExample && !standsIn(password)) yield spanOf(password, index + user.length + 1, 'a password in a URL');
  }
}

const PARAMETER = /(?:[?&#]|&amp;|;(?<==[^\s;]{1,200};))([\w.%[-]{1,60})\]?=(?!=)([^\s&#;"'`]+)/gi;
const SECRET_NAME =
  /(?:(?<!page|next|sync|continuation)(?<!(?:page|next|sync|continuation)[-_])token|secret|pass(?:word|wd|phrase|code)|(?:api|access|secret|private|auth|app|subscription)(?:[-_]|%5F|%2D)?key|signature)$|(?:^|[-_.[])(?:pass|pwd?|jwt|sig|credential)$/i;
/** As often a sort key, a country code or a talk's session. */
const DOUBTFUL_NAME = /^(?:key|code|session(?:_?id)?|sid|appid)$/i;
const AUTH_SETTING = /^(?:\d|yes|no|on|off|basic|bearer|digest|token|oauth2?|sso|required|failed|success)$/i;

function isSecretParameter(name: string, value: string): boolean {
  if (SECRET_NAME.test(name)) return true;
  if (/^auth(?:orization)?$/i.test(name)) return !AUTH_SETTING.test(value);
  if (!DOUBTFUL_NAME.test(name)) return false;
  const isMixed = /^[a-z\d]{6,}$/i.test(value) && /\d/.test(value) && /[a-z]/.test(value);
  return isMixed || (value.length >= 8 && !isWords(value));
}

function* parametersIn(text: string): Generator<Span> {
  let next = 0;
  for (let found = matchFrom(PARAMETER, text, next); found; found = matchFrom(PARAMETER, text, next)) {
    const [whole, name = '', written = ''] = found;
    const start = found.index + whole.length - written.length;
    next = start + written.length;
    const value = withoutClosing(written.split('</', 1).join(''));
    if (isSecretParameter(name, value) && !standsIn(value)) yield spanOf(value, start, 'a credential in a URL');
    // A parameter may hold a URL with parameters of its own.
    else if (written.length < 500) next = start;
  }
}

export function* credentialsInUrls(text: string): Generator<Span> {
  yield* userInfoIn(text);
  yield* parametersIn(text);
}
