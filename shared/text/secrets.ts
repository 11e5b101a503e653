import { framedCredentialsIn } from './credentials/frames.ts';
import { labelledCredentialsIn } from './credentials/labelled.ts';
import { privateKeysIn } from './credentials/private-keys.ts';
import { tokensIn } from './credentials/tokens.ts';
import { credentialsInUrls } from './credentials/urls.ts';
import { isObject } from './read-json.ts';
import { normalised } from './text.ts';

const FINDERS = [privateKeysIn, tokensIn, credentialsInUrls, labelledCredentialsIn, framedCredentialsIn];
/** Every finder needs one of these. Most texts have none, and this is many times quicker than asking each finder. */
const MAY_HOLD_ONE =
  /[\w+/=-]{20}|[-_.][\w-]{10}|:\/\/|=|key|token|secret|pass|pwd|credential|authorization|bearer|private-lines|curl|mysql|mariadb|identified| -[ap] /i;
const MARKER = '[redacted]';

/** What kind of credential the text seems to hold, if any. */
export function secretIn(text: string): string | null {
  if (!MAY_HOLD_ONE.test(text)) return null;
  for (const find of FINDERS) for (const { kind } of find(text)) return kind;
  return null;
}

/** The text with each credential that `secretIn` would find replaced by a marker. */
export function redactSecrets(text: string): string {
  return replaceSecrets(text, () => MARKER);
}

/** The same, but a key's line breaks stay, so that each later line keeps its number. */
export function redactKeepingLines(text: string): string {
  return replaceSecrets(text, (secret) => MARKER + secret.replace(/[^\n]+/g, ''));
}

/** Without the hidden and look-alike characters that would get a phrase past a pattern. */
export function undisguised(text: string): string {
  return normalised(text, 'NFKC').replace(/\p{Cf}/gu, '');
}

/** The `secret` flag sees through hidden and look-alike characters, so this does too. */
export function redactEvenDisguised(text: string): string {
  const clean = redactSecrets(text);
  const plain = undisguised(clean);
  return plain !== clean && secretIn(plain) ? redactSecrets(plain) : clean;
}

/** Parsed JSON with each value redacted, or the very same value if it holds no credential. */
export function redactWithin(value: unknown, key = ''): unknown {
  if (typeof value === 'string' || typeof value === 'number') {
    // A key such as `password` may be all that gives its value away.
    const label = `${key}: `;
    const redacted = redactEvenDisguised(label + value);
    return redacted === label + value ? value : redacted.slice(redacted.startsWith(label) ? label.length : 0);
  }
  if (!isObject(value) && !Array.isArray(value)) return value;
  const entries: [string, unknown][] = Object.entries(value);
  const values = entries.map(([name, inner]) => redactWithin(inner, isObject(value) ? name : key));
  if (entries.every(([, inner], index) => inner === values[index])) return value;
  return isObject(value) ? Object.fromEntries(entries.map(([name], index) => [name, values[index]])) : values;
}

function replaceSecrets(text: string, replacement: (secret: string) => string): string {
  if (!MAY_HOLD_ONE.test(text)) return text;
  const spans = FINDERS.flatMap((find) => [...find(text)]).sort((a, b) => a.start - b.start || b.end - a.end);
  let [kept, done] = ['', 0];
  for (const { start, end } of spans) {
    if (start >= done) kept += text.slice(done, start) + replacement(text.slice(start, end));
    done = Math.max(done, end);
  }
  return kept + text.slice(done);
}
