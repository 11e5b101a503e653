import { labelledCredentialsIn } from './credentials/labelled.ts';
import { privateKeysIn } from './credentials/private-keys.ts';
import { tokensIn } from './credentials/tokens.ts';
import { credentialsInUrls } from './credentials/urls.ts';

const FINDERS = [privateKeysIn, tokensIn, credentialsInUrls, labelledCredentialsIn];
const MARKER = '[redacted]';

/** What kind of credential the text seems to hold, if any. */
export function secretIn(text: string): string | null {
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

function replaceSecrets(text: string, replacement: (secret: string) => string): string {
  const spans = FINDERS.flatMap((find) => [...find(text)]).sort((a, b) => a.start - b.start || b.end - a.end);
  let [kept, done] = ['', 0];
  for (const { start, end } of spans) {
    if (start >= done) kept += text.slice(done, start) + replacement(text.slice(start, end));
    done = Math.max(done, end);
  }
  return kept + text.slice(done);
}
