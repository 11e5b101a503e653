// Hermes files more than speech under the roles `user` and `assistant`. What is stored as said must have been said.

const OPENING_TAG = String.raw`<\s*memory-context\s*>`;
const CLOSING_TAG = String.raw`<\s*/\s*memory-context\s*>`;
const RECALL_NOTE = String.raw`\[System note:\s*The following is recalled memory context[^\]]{0,500}\]`;
/** An unclosed block starts a line, or runs straight into its content. Any other lone tag is somebody naming the tag. */
const BLOCK_START = [
  String.raw`\n[ \t]*${OPENING_TAG}`,
  String.raw`^${OPENING_TAG}(?![ \t]+\p{L}|\?)`,
  String.raw`${OPENING_TAG}(?=[\p{L}\p{N}#]|\s*${RECALL_NOTE})`,
].join('|');

const RECALLED = [
  `${OPENING_TAG}(?:(?!${OPENING_TAG})[^])*?${CLOSING_TAG}`,
  `(?:${BLOCK_START})[^]*?(?:${CLOSING_TAG}|$)`,
  RECALL_NOTE,
].map((pattern) => new RegExp(pattern, 'giu'));

/** Without the memory that was recalled into it, which would otherwise be learned again as speech. */
export function withoutRecalledContext(text: string): string {
  const rest = RECALLED.reduce((kept, pattern) => kept.replace(pattern, ''), text);
  return rest === text ? text : rest.trim();
}

const SUMMARY_OPENINGS = ['[CONTEXT COMPACTION', '[CONTEXT SUMMARY]', '[PRIOR CONTEXT'];

const MACHINE_OPENINGS = [
  ...SUMMARY_OPENINGS,
  '[ASYNC DELEGATION ',
  '[Continuing toward ',
  '[IMPORTANT: Background process ',
  '[IMPORTANT: MCP servers ',
  '[IMPORTANT: The following skill',
  '[IMPORTANT: The user has invoked the ',
  '[IMPORTANT: The user launched ',
  '[IMPORTANT: You are running as a scheduled cron job',
  '[Session was just handed off ',
  '[System: ',
  '[SYSTEM: ',
  '[Your active task list',
  'You just executed tool calls but returned an empty response',
  "You've reached the maximum number of tool-calling iterations",
];

/** Notes that Hermes puts in front of what a person typed. */
const LEADING_NOTES = /^(?:\s*\[(?:System note:|Note: model was just switched)[^\]]*\])+\s*/;

function opensWith(text: string, openings: readonly string[]): boolean {
  const start = text.trimStart();
  return openings.some((opening) => start.startsWith(opening));
}

/** Whether Hermes wrote the message itself: a notice, a nudge, a skill's body or a summary. */
export function isMachineText(text: string): boolean {
  const rest = text.replace(LEADING_NOTES, '');
  return (rest === '' && text !== '') || opensWith(rest, MACHINE_OPENINGS);
}

/** Whether it is the summary that stands for the turns which compression took out. */
export function isCompressionSummary(text: string): boolean {
  return opensWith(text, SUMMARY_OPENINGS);
}

/** Where a person's words sit inside machine text: beside a skill or a bundle of them, and before or after a summary. */
const WRAPPED_SPEECH = [
  /^\[IMPORTANT: The user has invoked the (?=[^\n]* skill bundle,)[^]*?\nUser instruction: ([^]*?)(?:\n\n\[Loaded as part of the |$)/,
  /^\[IMPORTANT: The user has invoked the [^]*instruction alongside the skill invocation: ([^]*?)(?:\n\n\[Runtime note:|$)/,
  /^\[PRIOR CONTEXT[^\]]*\]([^]*?)\[END OF PRIOR CONTEXT/,
  /^\[CONTEXT [^]*--- END OF CONTEXT SUMMARY[^\n]*---([^]*)/,
];

/** Other people's earlier messages, which a gateway puts before the new one. */
const CHANNEL_HISTORY =
  /^\[(?:Recent channel messages|Observed Telegram group context)[^]*?\n\[(?:New message|Current addressed message)[^\]]{0,500}\]/;
const TRAILING_TASK_LIST = /\n\[Your active task list was preserved[^]*/;

/** What the speaker said, without all that Hermes added. Empty if nothing is left. */
export function speechIn(text: string): string {
  const own = withoutRecalledContext(text).replace(LEADING_NOTES, '').trim();
  const speech = isMachineText(own) ? WRAPPED_SPEECH.map((pattern) => pattern.exec(own)?.[1]).find(Boolean) : own;
  return (speech ?? '').replace(CHANNEL_HISTORY, '').replace(TRAILING_TASK_LIST, '').trim();
}
