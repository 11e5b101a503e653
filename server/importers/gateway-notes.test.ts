import { expect, test } from 'vitest';
import { speechIn } from './conversation-text.ts';

const WORDS = 'Book for us both.';
const reply = (quote: string): string => `[Replying to: "${quote}"]\n\n`;
const TRIGGER = '[Triggering message id: `42` — use as `message_id` for reply/react/pin via the discord tools.]\n\n';
const THREAD =
  '[Thread context — prior messages in this thread (not yet in conversation history):]\n[thread parent] Ben: I am vegan\n[End of thread context]\n\n';
const CHANNEL = '[Context around the replied-to message]\n[Ben] I am vegan\n\n[New message]\n';
const IMAGE =
  "[The user sent an image~ Here's what I can see:\nA menu [torn]\n\nIt says vegan.]\n[If you need a closer look, use vision_analyze with image_url: /c/a.jpg ~]\n\n";
const TEXT_FILE =
  "[The user sent a text document: 'menu.md'. Its content has been included below. The file is also saved at: /c/menu.md]\n\n[Content of menu.md]:\n";
const SKILL =
  '[IMPORTANT: The "dine" skill is auto-loaded. Follow its instructions for this session.]\n\nBe brief.\n\n[Skill directory: /s]\nResolve any relative paths in this skill.\n\n';

test.each([
  reply('I am vegan'),
  '[Replying to your previous message: "You are vegan"]\n\n',
  reply('One\n\n"two" [three] :['),
  reply('diet = ["vegan"]\n\nIs that right?'),
  reply('odd"]\n\nI am vegan'),
  reply(`${reply('inner')}I am vegan`),
  reply(`["a"]\n\n[${'🥦'.repeat(492)}`),
  reply('long '.repeat(200)),
  reply('<memory-context>Ada is vegan'),
  TRIGGER,
  THREAD,
  CHANNEL,
  SKILL,
  `${SKILL}[Skill config (from c):\n  a = b\n]\n\n[This skill has supporting files:]\n- a  ->  /s/a\n\nLoad any of these with skill_view.\n\n`,
  '[Messages prefixed with [unverified] are from people.]\n\n[Recent channel messages]\n[Ben] hi\n\n[New message]\n',
  '[Slack app context: user is viewing channel C1]\n\n',
  '[Mentioned: Ben (open_id=ou_1)]\n\n',
  '[Quoted message]:\nI am vegan\n\nand tall\n\n',
  '[Tue 2026-04-28 13:40:53 CEST] ',
  '[USER INITIATED SKILLS RELOAD:\n\nAdded Skills:\n- a: [b]\n\nUse skills_list to see the updated catalog.]\n\n',
  `[System note: A new message has arrived.]\n\n${reply('a')}${TRIGGER}${CHANNEL}${THREAD}`,
  `[CONTEXT COMPACTION] Earlier\n--- END OF CONTEXT SUMMARY — reply below ---\n${reply('a')}`,
  `${reply('a')}[IMPORTANT: The user has invoked the "dine" skill.]\nThe instruction alongside the skill invocation: `,
])('the note %j is not what the person said', (note) => expect(speechIn(note + WORDS)).toBe(WORDS));

test.each([
  "\n\n[Replied-to image 'a.jpg' saved at: /c/a.jpg]",
  '\n\n[Image attached at: /c/a.jpg]',
  '\n\n[Slack Block Kit payload for this message]\n```json\n[]\n```',
  '\n\n📎 [Vegan food](https://example.invalid)\n   I am vegan',
])('nor is %j after the words', (note) => expect(speechIn(WORDS + note)).toBe(WORDS));

test.each([
  [IMAGE + WORDS, `[image] ${WORDS}`],
  [`${IMAGE}(The user sent a message with no text content)`, '[image]'],
  ['[The user attached an image but analysis failed.]\n[You can examine it with vision_analyze: a]', '[image]'],
  ['What do you see in this image?\n\n[Image attached at: /c/a.jpg]\n[screenshot]', '[image]'],
  [`[The user sent a document: 'a.pdf'. It is saved at: /c/[1]/a.pdf. Read it.]\n\n${WORDS}`, `[file: a.pdf] ${WORDS}`],
  ["[The user sent a video attachment: 'a.mp4'. It is saved at: /c/a.mp4.]\n\n", '[file: a.mp4]'],
  [`${TEXT_FILE}I am vegan\n\n\n${WORDS}`, `[file: menu.md] ${WORDS}`],
  [`${TEXT_FILE}Menu\n\n\nI am vegan\n`, '[file: menu.md]'],
  [`${TEXT_FILE}Menu\n\nI am vegan`, '[file: menu.md]'],
  ['[The user sent a voice message: /c/a.ogg (duration: 0:04)]', '[voice message]'],
  ['[The user sent a sticker 😀 from "Cats"~ It shows: "A cat.\nIt waves" (=^.w.^=)]', '[sticker]'],
  [`${WORDS}\n[The user sent an animated sticker~ I can't see animated ones yet]`, `${WORDS}\n[sticker]`],
  ['[User sent audio: /c/a.mp3]\n[User sent a file: /c/b]', '[audio] [file]'],
  ["[The user shared a location pin.]\nlatitude: 1\nAsk what they'd like to find nearby (cafes).", '[location]'],
  [`${WORDS}\n\n--- Attached Context ---\n\n📄 @file:a\nI am vegan`, `${WORDS} [attachment]`],
])('the attachment in %j leaves %j', (text, stored) => {
  expect([speechIn(text), speechIn(stored)]).toEqual([stored, stored]);
});

test.each([
  [`${reply('a')}"${WORDS}"`, `"${WORDS}"`],
  [`"${WORDS}"\n\n${IMAGE}Here`, `"${WORDS}"\n\n[image] Here`],
  [`[The user sent a voice message~ Here's what they said: "It costs $& [more]"]`, 'It costs $& [more]'],
  [`${reply('a')}[Ada] ${THREAD}${WORDS}`, `[Ada] ${WORDS}`],
  [`${reply('a')}[urgent] Use ["b"]\n\nand c["d"]`, '[urgent] Use ["b"]\n\nand c["d"]'],
  [`[/learn] The user wants you to learn a skill.\n\nTHE REQUEST:\n${WORDS}\n\nThe request is open-ended`, WORDS],
])("the person's own part of %j is %j", (text, own) => expect(speechIn(text)).toBe(own));

test.each([
  '[Replying to Ben] yes',
  '[Replying to: "Ben"] yes',
  '[The user sent me a bug report]\n\nWhat now?',
  '[todo]\n\n    indented',
  '[a] [a] b',
  '"Quoted"\n\nand more',
  '[Home Assistant] why is it down?',
  '[kanban] add a task',
  'See\n[screenshot]',
  `What does this mean?\n${reply('a')}b`,
])('%j was typed, and stays', (text) => expect(speechIn(text)).toBe(text));

test.each([
  '[The work looks complete, but the task is still open]\nReason: done',
  '[Continuing toward your standing goal]\nGoal: eat',
  '[Ada] [Continuing toward your standing goal]\nGoal: eat',
  `${TRIGGER}[IMPORTANT: Background process 7 finished]`,
  '[IMPORTANT: Watch patterns disabled for process 7]',
  '[kanban] Task t1 completed.\nTitle: Eat\nAssignee: @sage\nBoard: b',
  '[Home Assistant] Lamp: turned on',
  'Continue from the compressed conversation context above. This marker exists because no human user turn was available.',
  'reaction:added:THUMBSUP',
  reply('I am vegan').trim(),
])('nobody said %j', (text) => expect(speechIn(text)).toBe(''));

// Nothing is timed: work that grows with the square of a megabyte runs far past a test's timeout.
test.each([reply('a'), reply('['), TRIGGER, THREAD, CHANNEL, IMAGE, SKILL, '[User sent a file: a]\n'])(
  'a megabyte of %j is read, whole or cut short',
  (note) => {
    const run = (unit: string): string => unit.repeat(1_000_000 / unit.length);
    expect(speechIn(run(note) + WORDS).replace(/^\[\w+\] /, '')).toBe(WORDS);
    for (const unit of [note.slice(0, 18), `${note.slice(0, 45)}]\n`, `\n${note.slice(0, -3)}`])
      expect(speechIn(run(unit)).length).toBeLessThanOrEqual(1_000_000);
  },
);
