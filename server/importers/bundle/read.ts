import type { z } from 'zod';
import { MemdeskError } from '../../../shared/errors.ts';
import { describeIssues, plainWords } from '../../../shared/text/issues.ts';
import { excessIn, isObject } from '../../../shared/text/read-json.ts';
import { plural, quoted } from '../../../shared/text/text.ts';
import { BUNDLE_SCHEMA, type Bundle, DATED_SCHEMA, type Header, headerSchema, lineSchema } from './format.ts';

interface NumberedLine {
  number: number;
  text: string;
}

function refusal(cause: string, advice = 'Copy or export it again.'): MemdeskError {
  return new MemdeskError('invalid', `Nothing was imported: ${cause}. ${advice}`);
}

function jsonIn(text: string): unknown {
  try {
    return excessIn(text) ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

function parseLine<T>(schema: z.ZodType<T>, { number, text }: NumberedLine): T {
  const value = jsonIn(text);
  if (!isObject(value)) throw refusal(`line ${number} is not a whole JSON object`);
  const result = schema.safeParse(value, { error: plainWords });
  if (result.success) return result.data;
  throw refusal(`on line ${number}, ${describeIssues(result.error, '')[0]?.slice(1)}`);
}

function readHeader(line: NumberedLine): Header {
  const value = jsonIn(line.text);
  const schema = isObject(value) && typeof value.schema === 'string' ? value.schema : '';
  if (schema === BUNDLE_SCHEMA || schema === DATED_SCHEMA) return parseLine(headerSchema, line);
  if (/^memdesk\.bundle\.v[1-9]\d*$/.test(schema))
    throw refusal(`line ${line.number} says ${quoted(schema)}, which is a newer version`, 'Update Memdesk.');
  const found = schema ? `has the schema ${quoted(schema)}, not ${BUNDLE_SCHEMA}` : 'is not the start of a bundle';
  throw refusal(`line ${line.number} ${found}`, 'Make a bundle with "memdesk export FILE --share team:ID".');
}

/** The whole bundle, or an error that says where it is damaged. */
export function readBundle(written: string): Bundle {
  const [first, ...rest] = written
    .split('\n')
    .flatMap((text, index) => (text.trim() === '' ? [] : { number: index + 1, text: text.trim() }));
  if (!first) throw refusal('the file is empty');
  const bundle: Bundle = { header: readHeader(first), peers: new Map(), facts: new Map() };
  const lines = rest.map((line) => ({ number: line.number, line: parseLine(lineSchema, line) }));
  const expected = bundle.header.lines;
  if (lines.length !== expected) {
    const end = `the file ends at line ${(rest.at(-1) ?? first).number} with ${lines.length}`;
    const cause = lines.length < expected ? 'it was cut short' : 'something was added';
    throw refusal(`the header promises ${plural(expected, 'more line')}, and ${end}, so ${cause}`);
  }
  for (const { number, line } of lines) {
    if (bundle[line.type === 'peer' ? 'peers' : 'facts'].has(line.id))
      throw refusal(`line ${number} repeats the id ${quoted(line.id)}`);
    if (line.type === 'peer') bundle.peers.set(line.id, line);
    else bundle.facts.set(line.id, line);
  }
  for (const { number, line } of lines) {
    const named = line.type === 'fact' ? [line.subject_peer_id, line.observer_peer_id] : [];
    const unknown = named.find((id) => !bundle.peers.has(id));
    if (unknown) throw refusal(`line ${number} names the peer ${quoted(unknown)}, which has no line`);
  }
  return bundle;
}
