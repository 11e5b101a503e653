/** Input past these is refused. Stored rows past them still open and display. */
export const LIMITS = {
  bodyBytes: 5 * 1024 * 1024,
  /** A file that a command imports. */
  importBytes: 64 * 1024 * 1024,
  /** A file that the dashboard imports, which as base64 must fit a request's body. */
  uploadBytes: 3 * 1024 * 1024,
  /** On the pipe of the bridge or the MCP server. Two whole messages fit, however they are escaped. */
  requestLineBytes: 32 * 1024 * 1024,
  jsonValues: 250_000,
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
