import { findNodeAtLocation, getNodeValue, type JSONPath, type Node, type ParseError, parseTree } from 'jsonc-parser';

// Edits to a settings file that move none of its other characters, so that taking an entry out restores the file.

const endOf = ({ offset, length }: Node): number => offset + length;
const lineStart = (text: string, offset: number): number => text.lastIndexOf('\n', offset) + 1;

/** The line of its first fault, if it has one. */
export function faultyLine(text: string, allowsComments: boolean): number | undefined {
  const errors: ParseError[] = [];
  parseTree(text, errors, { disallowComments: !allowsComments });
  return errors[0] && text.slice(0, errors[0].offset).split('\n').length;
}

function nodeAt(text: string, path: JSONPath): Node | undefined {
  const root = parseTree(text);
  return root && findNodeAtLocation(root, path);
}

export function valueAt(text: string, path: JSONPath): unknown {
  const node = nodeAt(text, path);
  // The parser's objects have no prototype, and so would equal no other.
  return node && JSON.parse(JSON.stringify(getNodeValue(node)));
}

/** In the file's own indentation and line ends, for a line that starts with `indent`. */
function layOut(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentStep(text)).replaceAll('\n', lineEnd(text) + indent);
}

const lineEnd = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
const indentStep = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? '';

/** Sets a value, and makes the objects above it. An index past the end of a list appends. */
export function withValue(text: string, path: JSONPath, value: unknown): string {
  const node = nodeAt(text, path);
  if (node)
    return text.slice(0, node.offset) + layOut(text, value, indentAt(text, node.offset)) + text.slice(endOf(node));
  const [above, key = ''] = [path.slice(0, -1), path.at(-1)];
  const parent = nodeAt(text, above);
  if (!parent) return withValue(text, above, typeof key === 'number' ? [value] : { [key]: value });

  const outer = indentAt(text, parent.offset);
  const indent = outer + indentStep(text);
  const entry = `${lineEnd(text)}${indent}${typeof key === 'number' ? '' : `${JSON.stringify(key)}: `}${layOut(text, value, indent)}`;
  const last = parent.children?.at(-1);
  if (last) return `${text.slice(0, endOf(last))},${entry}${text.slice(endOf(last))}`;
  const comments = text.slice(parent.offset + 1, endOf(parent) - 1).trimEnd();
  return text.slice(0, parent.offset + 1) + entry + comments + lineEnd(text) + outer + text.slice(endOf(parent) - 1);
}

/** Takes a value out, and with it the lists and objects that held nothing else. */
export function withoutValue(text: string, path: JSONPath): string {
  const node = nodeAt(text, path);
  const entry = node?.parent?.type === 'property' ? node.parent : node;
  const siblings = entry?.parent?.children;
  if (!entry?.parent || !siblings) return text;
  const place = siblings.indexOf(entry);
  const [previous, next] = [siblings[place - 1], siblings[place + 1]];
  if (!previous && !next && path.length > 1) return withoutValue(text, path.slice(0, -1));

  // Comments beside the entry stay.
  const [from, to] = [previous ? endOf(previous) : entry.parent.offset + 1, next?.offset ?? endOf(entry.parent) - 1];
  const [before, after] = [text.slice(from, entry.offset), text.slice(endOf(entry), to)];
  const gap = previous ? before.replace(/^\s*,/, '').trimEnd() + after : before.trimEnd() + after.replace(/^\s*,/, '');
  return text.slice(0, from) + (previous || next || gap.trim() ? gap : '') + text.slice(to);
}
