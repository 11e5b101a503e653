// What Hermes' gateway, its adapters and its terminal put around a person's words. Each note is known by its wording and
// its place, so that brackets which the person typed stay.

interface Note {
  pattern: RegExp;
  /** What stands in its place. `$1` is the pattern's group. */
  leaves: string;
}

const { raw } = String;
const LINE_END = raw`(?=\n|$)`;
/** The rest of a note that fills one line. A path or a name in it may hold brackets. */
const CLOSE = raw`[^\n]*\]${LINE_END}`;
const FILE_NAME = raw`([^'\]\n]{1,255})`;
const IMAGE_HINT = raw`\n\[(?:If you need a closer look|You can examine it)${CLOSE}`;
const IMAGE_PATH = raw`(?:What do you see in this image\?\n\n)?\[Image attached(?: at)?: ${CLOSE}`;
const SKILL_FOOTER = [
  raw`\n\[Skill directory: [^\n]*\nResolve any relative paths[^\n]*`,
  raw`(?:\n\n\[Skill config [^]*?\n\])?`,
  raw`(?:\n\n\[Skill setup note: [^]*?\]${LINE_END})?`,
  raw`(?:\n\n\[This skill has supporting files:\][^]*?\nLoad any of these [^\n]*)?`,
].join('');

type Wording = [source: string, leaves?: string];

/** These may also follow the words, since adapters append some, and join messages that arrive together. */
const ANY_LINE: Wording[] = [
  [raw`\[The user sent (?:a|an animated) sticker[^\n~]*~ [^\n]*\]${LINE_END}`, '[sticker]'],
  [raw`\[User sent (?:an? )?(image|audio|video|file): ${CLOSE}`, '[$1]'],
  [raw`\[(image|audio|video|document) '[^\n]{1,255}' saved at: ${CLOSE}`, '[$1]'],
  [raw`\[(?:The user attempted to send a|Observed Telegram attachment) ${CLOSE}`, '[attachment]'],
  [raw`\[Replied-to \w+ '[^\n]{1,255}' saved at: ${CLOSE}`],
  // The image itself is a part of the message. That has a marker already, except in Hermes' history.
  [raw`${IMAGE_PATH}(?:\n\[screenshot\])+`, '[image]'],
  [IMAGE_PATH],
];

/** No two of those that span lines may open alike: one that fails has read to the end, and must not do so again. */
const BEFORE: Wording[] = [
  [raw`\[(?:System note:|Note: model was just switched|Voice input — respond concisely)[^\]]*\]`],
  [raw`\[USER INITIATED SKILLS RELOAD:[^]*?\nUse skills_list to see the updated catalog\.\]`],
  [raw`\[IMPORTANT: The "[^\n]{1,255}" skill is auto-loaded\.[^]*?(?:${SKILL_FOOTER}|$)`],
  [raw`\[[A-Z][a-z]{2} \d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?: [\w+/:-]+)?\]`],
  [raw`\[(?:Triggering message id:|Slack app context:|Mentioned:) ${CLOSE}`],
  [raw`\[Thread context — [^]*?\n\[End of thread context\]`],
  [raw`\[Slack attachment notice\](?:\n- [^\n]*)+`, '[attachment]'],
  [
    raw`\[(?:Recent channel messages\]|Context around the replied-to message\]|Messages prefixed with \[unverified\]|Observed Telegram group context)[^]*?\n\[(?:New message|Current addressed message)[^\]]{0,500}\]`,
  ],
  // Nothing marks the end of QQ's quote, so only the last paragraph is surely the person's.
  [raw`\[Quoted message\]:(?: \(image\)|\n(?:[^]*\n\n|[^]*))`],
  // Nor of a file's text. Its own last newline makes a second blank line before a caption.
  [raw`\[Content of ${FILE_NAME}\]:\n(?:[^]*\n\n\n(?=[^\n]+$)|[^]*)`, '[file: $1]'],
  [raw`\[The user (?:sent an image~|attached an image[.:])[^]*?\]${IMAGE_HINT}`, '[image]'],
  [raw`\[The user (?:sent|attached) an image but [^]*?\]${LINE_END}(?:${IMAGE_HINT})?`, '[image]'],
  [raw`\[User attached image: ${CLOSE}`, '[image]'],
  [raw`\[User attached (?:file|PDF): ${CLOSE}`, '[file]'],
  [
    raw`\[The user sent an? (?:(?:text )?document|(?:audio file|video) attachment): '${FILE_NAME}'${CLOSE}`,
    '[file: $1]',
  ],
  [raw`\[The user sent a voice message~ Here's what they said: "([^]*?)"\]${LINE_END}`, '$1'],
  [
    raw`\[(?:The user sent a voice message(?::| but) ${CLOSE}|voice message could not be transcribed\])`,
    '[voice message]',
  ],
  [raw`\[Photon \w+ received: ${CLOSE}`, '[attachment]'],
  [raw`\[The user shared a location pin\.\][^]*?\nAsk what they'd like to find nearby[^\n]*`, '[location]'],
  [raw`\(The user sent a message with no text content\)`],
  ...ANY_LINE,
  // A sticker's description may have several lines.
  [raw`\[The user sent a sticker[^\n~]*~ It shows: "[^]*?" \(=\^\.w\.\^=\)\]`, '[sticker]'],
];

const AFTER: Wording[] = [
  [raw`(?:^|\n\n)--- (?:Context Warnings ---\n- |Attached Context ---\n\n)[^]*`, ' [attachment]'],
  [raw`(?:^|\n\n)\[Slack Block Kit payload for this message\]\n[^]*`],
  // Slack's previews of links.
  [raw`\n\n📎 (?:\[[^\n]{1,500}\]\()?https?://[^]*`],
  [raw`(?<=\n\n)User correction/guidance after interrupt: `],
  ...ANY_LINE.map(([source, leaves = '']): Wording => [raw`(?<=\n)${source}`, leaves]),
];

const LEADING = BEFORE.map(([source, leaves = '']): Note => ({ pattern: new RegExp(`^${source}`), leaves }));
const TRAILING = AFTER.map(([source, leaves = '']): Note => ({ pattern: new RegExp(source, 'g'), leaves }));

const REPLY_OPENING = /^\[Replying to(?: your previous message)?: "/;
const REPLY_CLOSING = /"\](?=\n\n|\s*$)/;
/** Where Hermes cuts a quote, in code points. */
const QUOTE_LENGTH = 500;

/**
 * How much of the text, which follows a reply's opening, is the quote and its closing. Hermes escapes nothing, so the
 * quote and the words after it may both hold a closing. The real one is the last that closes no bracket of theirs.
 */
function quoteEnd(text: string): number | undefined {
  let [at, count, depth] = [0, 0, 0];
  let end: number | undefined;
  for (const character of text) {
    const closes =
      character === '"' && (text.startsWith(']\n\n', at + 1) || (text[at + 1] === ']' && at + 2 === text.length));
    if (closes && (depth === 0 || (count === QUOTE_LENGTH && end === undefined))) end = at + 2;
    if (character === '[') depth += 1;
    if (character === ']' && depth > 0) depth -= 1;
    at += character.length;
    count += 1;
    if (count > QUOTE_LENGTH) break;
  }
  if (end !== undefined) return end;
  const first = text.search(REPLY_CLOSING);
  return first < 0 ? undefined : first + 2;
}

function firstNote(text: string): { length: number; marker: string } | undefined {
  const opening = REPLY_OPENING.exec(text)?.[0];
  if (opening) {
    const end = quoteEnd(text.slice(opening.length));
    return end === undefined ? undefined : { length: opening.length + end, marker: '' };
  }
  for (const { pattern, leaves } of LEADING) {
    const match = pattern.exec(text);
    if (match) return { length: match[0].length, marker: leaves.replace('$1', () => match[1] ?? '') };
  }
  return undefined;
}

/** Takes the notes off the front. An attachment leaves a marker, and a voice message its transcript. */
export function splitLeadingNotes(text: string): { markers: string[]; rest: string } {
  const markers: string[] = [];
  let rest = text.trimStart();
  for (let note = firstNote(rest); note; note = firstNote(rest)) {
    if (note.marker) markers.push(note.marker);
    rest = rest.slice(note.length).trimStart();
  }
  return { markers, rest };
}

export function withoutTrailingNotes(text: string): string {
  return TRAILING.reduce((kept, { pattern, leaves }) => kept.replace(pattern, leaves), text);
}
