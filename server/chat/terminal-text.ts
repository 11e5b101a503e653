import { revealHidden } from '../../shared/text/text.ts';

/** Enough of what came before to tell an emoji's joiner from a hidden character. */
const LOOK_BACK = 16;

/** Makes each piece of a stream safe to print: it keeps its lines, and can neither move the cursor nor restyle. */
export function terminalText(): (piece: string) => string {
  let [before, held] = ['', ''];
  return (piece) => {
    const whole = (held + piece).replaceAll('\r', '');
    // Half of a surrogate pair waits for the other, and a joiner for what it joins.
    const text = whole.replace(/[\ud800-\udbff]$|\u200c$|\u200d$/, '');
    const shown = revealHidden(before + text).slice(revealHidden(before).length);
    [before, held] = [(before + text).slice(-LOOK_BACK), whole.slice(text.length)];
    return shown;
  };
}
