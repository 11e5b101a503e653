import { LIMITS } from '../../../shared/limits.ts';
import type { ContextLine } from '../../../shared/schemas/context.ts';
import { estimateTokens } from '../text/prompt-text.ts';
import { HEADINGS, OVER_BUDGET, type Section, TITLE } from './layout.ts';

const ALWAYS_HEADED: Section[] = ['card', 'durable'];
const FRAME = [TITLE, ...ALWAYS_HEADED.map((section) => `\n${HEADINGS[section]}\n${OVER_BUDGET}`)].join('\n');

export function costOf(text: string): number {
  return estimateTokens(`${text}\n`);
}

/** The budget of one context, as lines take it up. A heading is paid for by its first line. */
export class Room {
  readonly lines = new Set<ContextLine>();
  private readonly headed = new Set<Section | undefined>(ALWAYS_HEADED);
  private tokens = estimateTokens(FRAME);
  private characters = FRAME.length;

  constructor(private readonly budget: number) {}

  get left(): number {
    return this.budget - this.tokens;
  }

  /** Takes the lines that fit in `allowance` tokens, in order, and gives back those that do not. */
  admit(lines: readonly ContextLine[], allowance = this.left): ContextLine[] {
    const most = this.tokens + allowance;
    return lines.filter((line) => !this.take(line, most - this.tokens));
  }

  take(line: ContextLine, allowance: number): boolean {
    const { section } = line;
    const text = section && !this.headed.has(section) ? `\n${HEADINGS[section]}\n${line.text}` : line.text;
    const [cost, characters] = [costOf(text), this.characters + text.length + 1];
    if (cost > allowance || characters >= LIMITS.contextCharacters) return false;
    this.lines.add(line);
    this.headed.add(section);
    this.tokens += cost;
    this.characters = characters;
    return true;
  }
}
