// Honcho's OpenAPI file is not ours to ship. Where there is a copy, the mock's traffic is held to it.
import { existsSync, readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';

interface Operation {
  parameters?: { name: string; in: string }[];
  requestBody?: object;
}

const NAMED_FILE = process.env.MEMDESK_HONCHO_OPENAPI;
const FILE = NAMED_FILE || new URL('../../../shared/data/honcho-v3-openapi.json', import.meta.url);
const JSON_SCHEMA = 'content/application~1json/schema';

export const HAS_CONTRACT = existsSync(FILE);
if (NAMED_FILE && !HAS_CONTRACT)
  throw new Error(`MEMDESK_HONCHO_OPENAPI names ${NAMED_FILE}, which does not exist. Correct the path, or unset it.`);

const contract = HAS_CONTRACT
  ? (JSON.parse(readFileSync(FILE, 'utf8')) as { paths: Record<string, Record<string, Operation | undefined>> })
  : null;
const ajv = new Ajv2020({ strict: false, validateFormats: false, schemas: contract ? { honcho: contract } : {} });

function queryValue(text: string, name: string): unknown {
  return name === 'target' ? text : JSON.parse(text);
}

/** What is wrong with a request and its successful reply. Without the file nothing, and its own tests report a skip. */
export function contractBreaches(request: { method: string; url: URL; body: unknown }, reply: unknown): string[] {
  if (!contract) return [];
  const { url, body } = request;
  const method = request.method.toLowerCase();
  const call = `${request.method} ${url.pathname}`;
  const [path, operations] =
    Object.entries(contract.paths).find(
      ([template, methods]) =>
        methods[method] && new RegExp(`^${template.replace(/\{\w+\}/g, '[^/]+')}$`).test(url.pathname),
    ) ?? [];
  const operation = operations?.[method];
  if (!path || !operation) return [`${call} is no route`];

  const check = (part: string, value: unknown): string[] =>
    ajv.validate(`honcho#/paths/${encodeURIComponent(path.replaceAll('/', '~1'))}/${method}/${part}`, value)
      ? []
      : [`${call}, ${part}: ${ajv.errorsText()}`];
  return [
    ...[...url.searchParams].flatMap(([name, text]) => {
      const index = operation.parameters?.findIndex((known) => known.in === 'query' && known.name === name) ?? -1;
      return index < 0 ? [`${call} takes no ${name}`] : check(`parameters/${index}/schema`, queryValue(text, name));
    }),
    ...(operation.requestBody ? check(`requestBody/${JSON_SCHEMA}`, body) : []),
    ...check(`responses/200/${JSON_SCHEMA}`, reply),
  ];
}
