import { parseStored } from '../../../shared/text/parse-stored.ts';

/** Their values are Memdesk's own words. A message that reads "active" must not match every fact. */
const VOCABULARY =
  /^(?:op|status|scope|role|basis|section|schema|decision|outcome|table_name|type|side|date|valid_from|valid_until|\w+_at)$/;

/** Another program wrote it, so a name may be anywhere: in a key, under any key, or as an account's number. */
function anyMetadata(value: unknown, test: (value: unknown) => boolean): boolean {
  if (typeof value === 'string' || typeof value === 'number') return test(String(value));
  if (typeof value !== 'object' || value === null) return false;
  const parts: unknown[] = Array.isArray(value) ? value : Object.entries(value).flat();
  return parts.some((part) => anyMetadata(part, test));
}

/** Whether `test` holds for anything in a stored row, however deep in its JSON columns. */
export function anyValue(value: unknown, test: (value: unknown) => boolean, key = ''): boolean {
  if (VOCABULARY.test(key) && typeof value === 'string') return false;
  if (typeof value === 'string' && key === 'metadata_json') return anyMetadata(parseStored(value) ?? value, test);
  if (typeof value === 'string' && key.endsWith('_json')) return anyValue(parseStored(value) ?? value, test);
  if (Buffer.isBuffer(value)) return test(value.toString());
  if (test(value)) return true;
  return (
    typeof value === 'object' &&
    value !== null &&
    Object.entries(value).some(([name, inner]) => anyValue(inner, test, name))
  );
}

export function anyText(value: unknown, test: (text: string) => boolean): boolean {
  return anyValue(value, (inner) => typeof inner === 'string' && test(inner));
}
