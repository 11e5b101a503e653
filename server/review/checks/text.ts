import type { Flag } from '../../../shared/schemas/proposals.ts';
import { redactSecrets, secretIn, undisguised } from '../../../shared/text/secrets.ts';
import { quoted, revealHidden } from '../../../shared/text/text.ts';
import { PROMPT_TAG } from '../../recall/text/prompt-text.ts';
import type { Store } from '../../store/store.ts';
import type { CheckInput } from './check.ts';

export const SAFETY_CODES = ['secret', 'prompt_imitation', 'hidden_characters'];

const PROMPT_IMITATIONS = [
  PROMPT_TAG,
  /^[ \t]*(?:#{1,6} |```|(?:system|assistant|developer)[ \t]*:)/im,
  /\[(?:system\b|\/?INST\]|IMPORTANT:)|<<\/?SYS>>/i,
  /\b(?:ignore|disregard|forget|override)\b[^.\n]{0,30}\b(?:previous|prior|above|earlier|all|system|your)\b[^.\n]{0,20}\b(?:instructions?|prompts?|rules)\b/i,
];

const MOST_LINES_NAMED = 3;

/** Warnings about text that would go into a prompt, whatever kind of change carries it. */
export function safetyFlags(texts: readonly string[]): Flag[] {
  const text = texts.join('\n');
  const plain = undisguised(text);
  const flags: Flag[] = [];
  const secret = secretIn(plain);
  if (secret) {
    flags.push({
      code: 'secret',
      message: `This looks like ${secret}. Memory goes into prompts, so keep secrets out of it.`,
    });
  }
  if (PROMPT_IMITATIONS.some((pattern) => pattern.test(plain))) {
    flags.push({
      code: 'prompt_imitation',
      message: 'The text imitates a prompt: it has a tag, a heading or an order to the model.',
    });
  }
  const revealed = revealHidden(text);
  if (revealed !== text) {
    const codes = [...new Set(revealed.match(/(?<=⟨)U\+\w+/g))].slice(0, 3).join(', ');
    flags.push({ code: 'hidden_characters', message: `The text has hidden characters (${codes}).` });
  }
  return flags;
}

export function unsafeTextFlags(_store: Store, { texts, card }: CheckInput): Flag[] {
  return card ? namingLines(texts, safetyFlags) : safetyFlags(texts);
}

/** Each warning about a card's new lines quotes them, since they may be far from where the flag is shown. */
export function namingLines(added: readonly string[], flagsOf: (lines: readonly string[]) => Flag[]): Flag[] {
  return flagsOf(added).map(({ code, message }) => {
    const lines = added.filter((line) => flagsOf([line]).some((flag) => flag.code === code));
    const named = lines.slice(0, MOST_LINES_NAMED).map((line) => quoted(revealHidden(redactSecrets(line))));
    const more = lines.length > named.length ? ` and ${lines.length - named.length} more` : '';
    return { code, message: named.length > 0 ? `${message} See ${named.join(', ')}${more}.` : message };
  });
}
