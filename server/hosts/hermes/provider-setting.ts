import { isDeepStrictEqual } from 'node:util';
import { type Document, isMap, isScalar, parseDocument } from 'yaml';
import { isObject } from '../../../shared/text/read-json.ts';
import { YAML } from '../../importers/hermes/settings.ts';
import { cannotEdit } from '../coding/connect/settings-file.ts';

/** The smallest edit of the text, where the usual layout allows one. Writing the document out would reflow all of it. */
function spliced(text: string, document: Document, provider: string): string | undefined {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const value = provider || "''";
  const memory = document.get('memory', true);
  if (memory === undefined)
    return `${text}${/[^\n]$/.test(text) ? newline : ''}memory:${newline}  provider: ${value}${newline}`;
  if (!isMap(memory) || !memory.range) return undefined;
  const current = memory.get('provider', true);
  if (isScalar(current) && current.range) return text.slice(0, current.range[0]) + value + text.slice(current.range[1]);
  const [start] = memory.range;
  const indent = text.slice(text.lastIndexOf('\n', start) + 1, start);
  return `${text.slice(0, start)}provider: ${value}${newline}${indent}${text.slice(start)}`;
}

function rewritten(document: Document, provider: string): string {
  if (isMap(document.get('memory', true))) document.setIn(['memory', 'provider'], provider);
  else document.set('memory', { provider });
  return document.toString({ lineWidth: 0 });
}

/** A `config.yaml` with `memory.provider` set, and every other setting as it was. */
export function withProvider(path: string, text: string, provider: string): string {
  const document = parseDocument(text, YAML);
  const [error] = document.errors;
  if (error) throw cannotEdit(path, `is not valid YAML at line ${error.linePos?.[0].line ?? 1}`);
  const settings: unknown = document.toJS() ?? {};
  if (!isObject(settings)) throw cannotEdit(path, 'holds no settings');
  const memory = isObject(settings.memory) ? settings.memory : {};
  if ((memory.provider ?? '') === provider) return text;

  const isRight = (edited: string): boolean => {
    const result = parseDocument(edited, YAML);
    return (
      result.errors.length === 0 && isDeepStrictEqual(result.toJS(), { ...settings, memory: { ...memory, provider } })
    );
  };
  const small = spliced(text, document, provider);
  const edited = small !== undefined && isRight(small) ? small : rewritten(document, provider);
  if (isRight(edited)) return edited;
  throw cannotEdit(path, 'has a memory section that cannot be edited alone');
}
