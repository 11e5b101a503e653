/** Input past these is refused. Stored rows past them still open and display. */
export const LIMITS = {
  bodyBytes: 5 * 1024 * 1024,
  changes: 10_000,
  nesting: 32,
  lineCharacters: 4_000,
  cardLines: 200,
  summaryCharacters: 20_000,
  labelCharacters: 200,
  messageCharacters: 1024 * 1024,
  contextCharacters: 10_000,
  searchResults: 500,
} as const;
