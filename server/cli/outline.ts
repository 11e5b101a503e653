import { isObject } from '../../shared/text/read-json.ts';
import { paint, plain } from './output.ts';

/** A fact or a message reads best as one line: who or what, then the text. */
function asLine(value: unknown): string | null {
  if (!isObject(value)) return Array.isArray(value) ? null : plain(String(value));
  if (typeof value.content !== 'string') return null;
  const label = [value.id, value.peer_id ?? value.kind, value.peer_id && value.created_at]
    .filter(Boolean)
    .map(String)
    .join(', ');
  return `${paint('dim', plain(`[${label}]`))} ${plain(value.content)}`;
}

/** Any JSON as an indented outline, without its empty parts. */
export function outline(value: object): string[] {
  return Object.entries(value).flatMap(([key, inner]: [string, unknown]) => {
    if (inner === null || inner === undefined) return [];
    const label = Array.isArray(value) ? '-' : paint('bold', `${plain(key)}:`);
    const line = asLine(inner);
    if (line !== null) return [`${label} ${line}`];
    const lines = outline(inner);
    return lines.length > 0 ? [label, ...lines.map((nested) => `  ${nested}`)] : [];
  });
}
