// Hermes files more than speech under the roles `user` and `assistant`. What is stored as said must have been said.

import { splitLeadingNotes, withoutTrailingNotes } from './gateway-notes.ts';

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

/**
 * Without what Hermes' agent loop added, which is all that a reply needs. Imported messages are known by a digest of
 * this, so a change to its result imports them again: strip anything new in `speechIn`.
 */
export function withoutScaffolding(text: string): string {
  const own = withoutRecalledContext(text).replace(LEADING_NOTES, '').trim();
  const speech = isMachineText(own) ? WRAPPED_SPEECH.map((pattern) => pattern.exec(own)?.[1]).find(Boolean) : own;
  return (speech ?? '').replace(CHANNEL_HISTORY, '').replace(TRAILING_TASK_LIST, '').trim();
}

/** More that Hermes sends in the user's role by itself. */
const PROMPTS = [
  /^\[The work looks complete/,
  /^\[IMPORTANT: Watch[ -]pattern/,
  /^\[CRITICAL — MESSAGE RECALLED\] /,
  /^\[A high-risk confirmation previously given here /,
  /^\[kanban\] [^\n]*\n[^\n]*\n[^\n@]*@/,
  /^\[Home Assistant\] [^\n]*: (?:(?:HVAC mode |alarm state )?changed from |turned o|triggered|cleared)/,
  /^\[\/learn\] The user wants you to learn /,
  /^Continue from the compressed conversation context above\. This marker /,
  /^Set up the '[^\n]*' automation for me \(automation blueprint /,
  /^Microsoft Graph change notification:\n/,
  /^Raft wake hint received\. /,
  /^reaction:(?:added|removed):\S+$/,
];
const LEARN_REQUEST =
  /^\[\/learn\] [^\n]*\n\nTHE REQUEST:\n(?!the workflow we just went through in this conversation — )([^]*?)\n\nThe request is open-ended/;

/** The words inside a message that Hermes wrote, which may be none. `null` if it did not write it. */
function wrappedSpeech(text: string): string | null {
  if (PROMPTS.some((pattern) => pattern.test(text))) return LEARN_REQUEST.exec(text)?.[1] ?? '';
  return isMachineText(text) ? withoutScaffolding(text) : null;
}

/** A sender's name in a shared chat, or a voice message's transcript. Both stay, and more notes may follow them. */
const NAME_OR_TRANSCRIPT = /^(?:\[[^\n]{1,200}?\](?: +|\n+)|"[^]*?"\n\n+)/;
const MOST_LAYERS = 8;

/** What a person said, without all that Hermes added. Empty if nothing is left. */
export function speechIn(text: string): string {
  let [front, rest] = ['', text];
  const marked = new Set<string>();
  for (let layer = 0; layer < MOST_LAYERS; layer += 1) {
    const split = splitLeadingNotes(rest);
    for (const marker of split.markers) {
      // A text file is announced twice.
      if (!marked.has(marker)) front += `${marker} `;
      marked.add(marker);
    }
    const wrapped = wrappedSpeech(split.rest);
    if (wrapped === '') return '';
    const kept = wrapped === null ? (NAME_OR_TRANSCRIPT.exec(split.rest)?.[0] ?? '') : '';
    // What is no note keeps the white space before it.
    if (split.rest === rest.trimStart()) front += rest.slice(0, rest.length - split.rest.length);
    front += kept;
    rest = wrapped ?? split.rest.slice(kept.length);
    if (wrapped === null && kept === '') break;
  }
  return withoutScaffolding(withoutTrailingNotes(front + rest));
}
