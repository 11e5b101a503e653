import { isDeepStrictEqual } from 'node:util';
import { parse, TomlError } from 'smol-toml';
import { isObject } from '../../../../shared/text/read-json.ts';
import { cannotEdit, SERVER_NAME, type ServerEntry, type ServerPart } from './settings-file.ts';

// No TOML library keeps a file's comments, so Codex's is edited as text, and then parsed to see that only this changed.

const HEADER = `[mcp_servers.${SERVER_NAME}]`;
const OWN_TABLE = String.raw`^[ \t]*\[\s*mcp_servers\s*\.\s*["']?${SERVER_NAME}["']?\s*`;
/** Up to the last line before the next table that is neither blank nor a comment. */
const BODY = String.raw`.*(?:(?:\r?\n[ \t]*(?:#.*)?)*\r?\n[ \t]*[^\s#[].*)*`;
const MAIN_TABLE = new RegExp(String.raw`${OWN_TABLE}\]${BODY}`, 'm');
const EVERY_TABLE = new RegExp(String.raw`(?:(?<=\n)\r?\n)?${OWN_TABLE}[.\]]${BODY}(?:\r?\n)?`, 'gm');
const STRING = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'`;
const OWN_KEYS = new RegExp(
  String.raw`\r?\n[ \t]*(?:command\s*=\s*(?:${STRING})|args\s*=\s*\[(?:${STRING}|#.*|[^\]"'#])*\]).*`,
  'g',
);

export function readToml(path: string, text: string): Record<string, unknown> {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    throw cannotEdit(path, `is not valid TOML${error instanceof TomlError ? ` at line ${error.line}` : ''}`);
  }
}

function split(path: string, text: string): { own: object | undefined; rest: object } {
  const { mcp_servers, ...settings } = readToml(path, text);
  const { [SERVER_NAME]: own, ...servers } = isObject(mcp_servers) ? mcp_servers : {};
  return { own: isObject(own) ? { ...own } : undefined, rest: { settings, servers } };
}

function withServer(text: string, { command, args }: ServerEntry): string {
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  // TOML reads JSON's strings.
  const keys = `${eol}command = ${JSON.stringify(command)}${eol}args = [${args.map((arg) => JSON.stringify(arg)).join(', ')}]`;
  if (MAIN_TABLE.test(text))
    return text.replace(MAIN_TABLE, (table) => table.replace(OWN_KEYS, '').replace(/^.*/, (header) => header + keys));
  const gap = text === '' ? '' : text.endsWith('\n') ? eol : eol + eol;
  return `${text}${gap}${HEADER}${keys}${eol}`;
}

export function tomlServer(path: string): ServerPart {
  function gives(text: string, expected: ReturnType<typeof split>): boolean {
    try {
      return isDeepStrictEqual(split(path, text), expected);
    } catch {
      return false;
    }
  }
  return {
    path,
    entryIn: (text) => split(path, text).own,
    isIn: (text) => split(path, text).own !== undefined,
    edit(text, wiring) {
      const { own, rest } = split(path, text);
      const expected = { own: wiring ? { ...own, ...wiring.server } : undefined, rest };
      if (gives(text, expected)) return text;
      const edited = wiring ? withServer(text, wiring.server) : text.replace(EVERY_TABLE, '');
      if (gives(edited, expected)) return edited;
      throw cannotEdit(path, `has its MCP servers in another form than a table for each, such as ${HEADER}`);
    },
  };
}
