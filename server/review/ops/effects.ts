import { statementForm } from '../../../shared/text/text.ts';
import type { LineEdit } from './card-edits.ts';

// What a change brings about, in terms that are the same whichever kind of change does it.

export function says(text: string): string {
  return `says ${statementForm(text)}`;
}

export function spreads(text: string): string {
  return `shares ${statementForm(text)}`;
}

export function ends(factId: string): string {
  return `ends ${factId}`;
}

export function pins(factId: string): string {
  return `pins ${factId}`;
}

export function joins(a: string, b: string): string {
  return `joins ${JSON.stringify([a, b].sort())}`;
}

export function effectsOfLine({ from, to }: LineEdit): string[] {
  return [...(to === null ? [] : [says(to)]), ...(from === null ? [] : [`unsays ${statementForm(from)}`])];
}
