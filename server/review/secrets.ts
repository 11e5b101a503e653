/** A value that holds both a letter and a digit or symbol, which an ordinary word does not. */
const NOT_A_WORD = String.raw`(?=[^\s"',;]{0,200}[a-z])(?=[^\s"',;]{0,200}[\d!@#$%^&*])`;

/** In each pattern, the whole match is the secret and what identifies it is in a look-behind. */
const PATTERNS: readonly { kind: string; pattern: RegExp }[] = [
  { kind: 'a private key', pattern: /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]*(?:-----END [A-Z ]{0,20}KEY-----)?/g },
  {
    kind: 'an API key',
    pattern:
      /\b(?:sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{12,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|xox[abprs]-[\w-]{10,}|A[KS]IA[A-Z\d]{16}|AIza[\w-]{30,}|hf_\w{30,}|npm_\w{30,})/g,
  },
  { kind: 'an access token', pattern: /\beyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]{8,}|(?<=\bBearer )[\w.~+/-]{20,}=*/g },
  { kind: 'a password in a URL', pattern: /(?<=:\/\/[^\s:/@]{0,100}:)(?!\d+\/)[^\s"']{3,200}(?=@[\w[])/g },
  {
    kind: 'a password',
    pattern:
      /(?<=Authorization: Basic )[\w+/]{8,}=*|(?<=\bcurl\b[^\n]{0,200}? (?:-u|--user) ['"]?[^\s:]{1,100}:)[^\s'"]+|(?<=\bmysql\w*\b[^\n]{0,200}? -p)\S{3,}/g,
  },
  {
    kind: 'a password or key',
    pattern: new RegExp(
      String.raw`(?<=(?:pass(?:word|wd|phrase|code)|secret|token|(?:api|access|private|secret)[_ -]?key)["']?(?: ?[:=] ?| is )["']?)${NOT_A_WORD}[^\s"',;]{6,}`,
      'gi',
    ),
  },
];

/** What kind of credential the text seems to hold, if any. */
export function secretIn(text: string): string | null {
  return PATTERNS.find(({ pattern }) => text.search(pattern) >= 0)?.kind ?? null;
}

/** The text with each credential that `secretIn` would find replaced by a marker. */
export function redactSecrets(text: string): string {
  return PATTERNS.reduce((rest, { pattern }) => rest.replace(pattern, '[redacted]'), text);
}
