import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { decodeText } from '../../../shared/text/decode-text.ts';
import { isObject } from '../../../shared/text/read-json.ts';

/** A home's `config.yaml`, in YAML 1.1 as Hermes reads it. Like Hermes, this takes a damaged one for none. */
export function hermesSettings(home: string): Record<string, unknown> {
  const file = join(home, 'config.yaml');
  try {
    const text = decodeText(readFileSync(file), { file });
    const settings: unknown = parse(text, { version: '1.1', uniqueKeys: false, logLevel: 'error' });
    return isObject(settings) ? settings : {};
  } catch {
    return {};
  }
}
