import { parseAllDocuments } from 'yaml';
import { z } from 'zod';
import { MemdeskError, messageOf } from '../../shared/errors.ts';
import { describeIssues, plainWords } from '../../shared/text/issues.ts';
import { isObject } from '../../shared/text/read-json.ts';
import { parametersSchema } from '../models/parameters.ts';

const templateSchema = z.object({
  model: z.string().trim().optional(),
  base_url: z.string().trim().optional(),
  system: z.string().trim().optional(),
  tools: z.union([z.boolean(), z.stringbool()], 'must be true or false').optional(),
  parameters: parametersSchema,
});

export type Template = z.infer<typeof templateSchema> & { ignored: string[] };

export const NO_TEMPLATE: Template = { parameters: {}, ignored: [] };

/** Other programs' names for our keys. */
const SPELLINGS = new Map(
  Object.entries({
    model: ['model_name', 'base_model', 'from'],
    base_url: ['url', 'host', 'endpoint', 'api_base'],
    system: ['system_prompt', 'system_message', 'prompt', 'instructions'],
    parameters: ['options', 'params'],
    num_ctx: ['context_window', 'context_length', 'context_size', 'n_ctx'],
    num_predict: ['max_tokens'],
  }).flatMap(([key, others]) => others.map((other) => [other, key] as const)),
);

function entriesOf(map: Record<string, unknown>): [string, unknown][] {
  return Object.entries(map)
    .filter(([, value]) => value !== null)
    .map(([written, value]) => {
      const key = written
        .trim()
        .replace(/(?<=[a-z])(?=[A-Z])|[-\s]+/g, '_')
        .toLowerCase();
      return [SPELLINGS.get(key) ?? key, value];
    });
}

/** `model` may be a block of its own, with the name and any other key inside. */
function flattened(map: Record<string, unknown>): [string, unknown][] {
  return entriesOf(map).flatMap(([key, value]): [string, unknown][] =>
    key === 'model' && isObject(value)
      ? entriesOf(value).map(([inner, setting]) => [inner === 'name' ? 'model' : inner, setting])
      : [[key, value]],
  );
}

function parseYaml(text: string): unknown {
  const documents = parseAllDocuments(text, { merge: true, logLevel: 'silent' }).map((document) => {
    if (document.errors[0]) throw document.errors[0];
    return document.toJS() as unknown;
  });
  const [first = {}, ...others] = documents.filter((document) => document !== null);
  if (others.length > 0) throw new Error('it holds several documents');
  return first;
}

/** Reads a chat's YAML template. `name` is its file, for errors. */
export function readTemplate(text: string, name: string): Template {
  const unusable = (why: string): MemdeskError =>
    new MemdeskError('invalid', `The template ${name} cannot be used: ${why}. Fix that and try again.`);
  let document: unknown;
  try {
    // Text that was copied from a web page may have no-break spaces.
    document = parseYaml(text.replaceAll('\u00a0', ' '));
  } catch (error) {
    // The rest of the parser's message quotes the file, which may hold a key.
    throw unusable(messageOf(error).replace(/:?\n.*/s, ''));
  }
  if (!isObject(document)) throw unusable('it should hold keys such as "model: llama3.2"');

  const entries = flattened(document);
  const { parameters = {}, ...fields } = Object.fromEntries(entries);
  if (!isObject(parameters)) throw unusable('parameters should hold keys such as "num_ctx: 8192"');
  const isParameter = (key: string): boolean => Object.hasOwn(parametersSchema.shape, key);
  const loose = entries.filter(([key]) => isParameter(key));
  const parsed = templateSchema.safeParse(
    { ...fields, parameters: Object.fromEntries([...loose, ...entriesOf(parameters)]) },
    { error: plainWords },
  );
  if (!parsed.success)
    throw unusable(
      describeIssues(parsed.error, '')
        .join('; ')
        .replace(/(?<=^|; )\./g, ''),
    );
  const ignored = Object.keys(fields).filter((key) => !isParameter(key) && !Object.hasOwn(templateSchema.shape, key));
  return { ...parsed.data, ignored };
}
