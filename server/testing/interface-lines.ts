// All that a script or an agent may rely on, one name a line, so that an addition changes no other line.
import { Option } from 'commander';
import { MORE } from '../agent/tools/more.ts';
import { RECORD_TURN, schemaOf, TOOLS, UNLISTED_TOOLS } from '../agent/tools/table.ts';
import { COMMANDS } from '../cli/command-table.ts';

interface Schema {
  properties?: Record<string, Schema>;
  items?: Schema;
  additionalProperties?: Schema | boolean;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  enum?: unknown[];
  const?: unknown;
}

interface Payload {
  content?: Record<string, { schema: Schema }>;
}

interface Operation {
  operationId: string;
  parameters?: { in: string; name: string; schema: Schema }[];
  requestBody?: Payload;
  responses: Record<string, Payload>;
}

export interface OpenApi {
  paths: Record<string, Record<string, Operation>>;
}

/** The path of every key, and every value that a key is limited to. */
function schemaLines(path: string, schema: Schema): string[] {
  const { properties = {}, items, additionalProperties: values, anyOf = [], oneOf = [], allOf = [] } = schema;
  const choices = schema.enum ?? ('const' in schema ? [schema.const] : []);
  return [
    path,
    ...choices.map((choice) => `${path} = ${String(choice)}`),
    ...Object.entries(properties).flatMap(([key, property]) => schemaLines(`${path}.${key}`, property)),
    ...(items ? schemaLines(`${path}[]`, items) : []),
    ...(typeof values === 'object' ? schemaLines(`${path}.*`, values) : []),
    ...[...anyOf, ...oneOf, ...allOf].flatMap((variant) => schemaLines(path, variant)),
  ];
}

function payloadLines(path: string, payload: Payload = {}): string[] {
  return Object.values(payload.content ?? {}).flatMap(({ schema }) => schemaLines(path, schema));
}

function routeLines({ paths }: OpenApi): string[] {
  return Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).flatMap(([method, { operationId, parameters = [], requestBody, responses }]) => {
      const route = `api ${operationId}`;
      const { default: failure, ...successes } = responses;
      return [
        `${route} ${method.toUpperCase()} ${path}`,
        ...parameters.flatMap(({ in: place, name, schema }) => schemaLines(`${route} ${place}.${name}`, schema)),
        ...payloadLines(`${route} body`, requestBody),
        ...Object.values(successes).flatMap((reply) => payloadLines(`${route} reply`, reply)),
        ...payloadLines('api failure', failure),
      ];
    }),
  );
}

function commandLines(): string[] {
  return COMMANDS.flatMap(({ name, args, flags = [], json }) => [
    `cli ${name}`,
    ...(args?.split(' ') ?? []).map((_, index) => `cli ${name} argument ${index + 1}`),
    ...(json === false ? [] : [`cli ${name} --json`]),
    ...flags.flatMap(({ usage, choices = [] }) => {
      const { short, long } = new Option(usage);
      return [short, long].flatMap((flag) => (flag ? schemaLines(`cli ${name} ${flag}`, { enum: [...choices] }) : []));
    }),
  ]);
}

function toolLines(): string[] {
  return [...TOOLS, RECORD_TURN, ...UNLISTED_TOOLS, MORE]
    .map(schemaOf)
    .flatMap(({ name, parameters }) => schemaLines(`tool ${name}`, parameters));
}

export function interfaceLines(openApi: OpenApi): string[] {
  return [...routeLines(openApi), ...commandLines(), ...toolLines()];
}
