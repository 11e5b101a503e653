import { isDeepStrictEqual } from 'node:util';
import type { JSONPath } from 'jsonc-parser';
import { isObject } from '../../../../shared/text/read-json.ts';
import { faultyLine, valueAt, withoutValue, withValue } from './json-text.ts';
import { cannotEdit, type Part, SERVER_NAME, type ServerPart } from './settings-file.ts';

export interface JsonFile {
  path: string;
  allowsComments?: true;
}

/** The events to hook, each with what its group of handlers needs besides them. */
export type HookedEvents = Record<string, { matcher?: string }>;

/** Wherever it was installed, and whether it was written by `connect` or by hand. */
const OWN_COMMAND = /(?:^|[\s/\\'"])memdesk(?:\.js)?['"]?(?: +--db[ =].+?)? +hook\s/;

/** A line that goes on to do more is the person's, and is neither rewritten nor removed. */
function isOwn(command: string): boolean {
  const unquoted = command.replace(/\\.|'[^']*'|"[^"]*"/g, '').replace(/\|\| true\s*$/, '');
  return OWN_COMMAND.test(command) && !/[;&|>\n]/.test(unquoted);
}

/** The file as an object whose `section`, if it has one, is an object too. */
function checked({ path, allowsComments }: JsonFile, given: string, section: string): string {
  const text = given.trim() === '' ? '{}\n' : given;
  const line = faultyLine(text, allowsComments ?? false);
  if (line !== undefined) throw cannotEdit(path, `is not valid JSON at line ${line}`);
  const settings = valueAt(text, []);
  if (!isObject(settings)) throw cannotEdit(path, 'does not hold a JSON object');
  if (settings[section] !== undefined && !isObject(settings[section]))
    throw cannotEdit(path, `has a "${section}" that is not an object`);
  // A host reads the last of two equal keys, and an edit would go to the first.
  if (!isDeepStrictEqual(settings[section], valueAt(text, [section]))) throw cannotEdit(path, `has "${section}" twice`);
  return text;
}

/** Keys that a person added to the entry stay. */
function withKeys(text: string, path: JSONPath, keys: object): string {
  if (!isObject(valueAt(text, path))) return withValue(text, path, keys);
  return Object.entries(keys).reduce(
    (edited, [key, value]) =>
      isDeepStrictEqual(valueAt(edited, [...path, key]), value) ? edited : withValue(edited, [...path, key], value),
    text,
  );
}

export function jsonServer(file: JsonFile): ServerPart {
  const place = ['mcpServers', SERVER_NAME];
  const entryIn: ServerPart['entryIn'] = (text) => valueAt(checked(file, text, 'mcpServers'), place) ?? undefined;
  return {
    path: file.path,
    entryIn,
    isIn: (text) => entryIn(text) !== undefined,
    edit: (text, wiring) =>
      wiring ? withKeys(checked(file, text, 'mcpServers'), place, wiring.server) : withoutValue(text, place),
  };
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Each is `['hooks', event, group, 'hooks', handler]`. */
function ownHandlers(text: string): JSONPath[] {
  return Object.entries(valueAt(text, ['hooks']) ?? {}).flatMap(([event, groups]) =>
    listOf(groups).flatMap((group, groupAt) =>
      listOf(isObject(group) && group.hooks).flatMap((handler, at) =>
        isObject(handler) && isOwn(String(handler.command)) ? [['hooks', event, groupAt, 'hooks', at]] : [],
      ),
    ),
  );
}

/** The last first, since taking one out moves those after it. A group goes with its only handler, matcher and all. */
function withoutHandlers(text: string, paths: JSONPath[]): string {
  return paths.reduceRight((edited, path) => {
    const isAlone = listOf(valueAt(edited, path.slice(0, -1))).length === 1;
    return withoutValue(edited, isAlone ? path.slice(0, -2) : path);
  }, text);
}

export function jsonHooks(file: JsonFile, events: HookedEvents, timeout: number): Part {
  function withHandler(text: string, event: string, command: string): string {
    const groups = valueAt(text, ['hooks', event]);
    if (groups !== undefined && !Array.isArray(groups))
      throw cannotEdit(file.path, `has a "hooks.${event}" that is not a list`);
    // One that is there keeps its place, by which Codex remembers that it is trusted.
    const [own, ...twins] = ownHandlers(text).filter((path) => path[1] === event);
    if (own) return withKeys(withoutHandlers(text, twins), own, { command });
    const group = { ...events[event], hooks: [{ type: 'command', command, timeout }] };
    return withValue(text, ['hooks', event, listOf(groups).length], group);
  }
  return {
    path: file.path,
    isIn: (text) => ownHandlers(checked(file, text, 'hooks')).length > 0,
    edit: (text, wiring) =>
      wiring
        ? Object.keys(events).reduce(
            (edited, event) => withHandler(edited, event, wiring.hook),
            checked(file, text, 'hooks'),
          )
        : withoutHandlers(text, ownHandlers(text)),
  };
}
