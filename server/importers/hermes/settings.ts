import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, parseDocument } from 'yaml';
import { decodeText } from '../../../shared/text/decode-text.ts';
import { isObject } from '../../../shared/text/read-json.ts';
import { expanded } from './variables.ts';

type Settings = Record<string, unknown>;

const MANAGED_FOLDER = '/etc/hermes';
export const YAML = { version: '1.1', uniqueKeys: false, logLevel: 'error' } as const;
const OUR_SECTIONS = /^(?:memory|honcho):.*(?:\n(?:[ \t#].*)?$)*/gm;
const MEANS_ON = ['on', 'true', 'yes', '1', 'approve', 'enabled'];

/** By file. Every turn asks, and parsing takes longer than the rest of it. */
const lastRead = new Map<string, { text: string; settings: Settings }>();

/** A home's `config.yaml`, in YAML 1.1. As in Hermes, a damaged one counts as what it last said, or as none. */
export function hermesSettings(home: string): Settings {
  const file = join(home, 'config.yaml');
  const last = lastRead.get(file);
  try {
    const text = decodeText(readFileSync(file), { file });
    if (text === last?.text) return last.settings;
    const document = parseDocument(text, YAML);
    // Hermes also takes some files that break YAML's rules, such as an unindented line in a quoted text.
    const parsed: unknown =
      document.errors.length === 0 ? document.toJS() : parse(text.match(OUR_SECTIONS)?.join('\n') ?? '', YAML);
    const settings = isObject(parsed) ? parsed : {};
    lastRead.set(file, { text, settings });
    return settings;
  } catch {
    return (existsSync(file) && last?.settings) || {};
  }
}

/** Where an administrator fixes settings for the whole machine. */
export function managedFolder(): string {
  return process.env.HERMES_MANAGED_DIR?.trim() || MANAGED_FOLDER;
}

/** Its `memory` section. What an administrator has fixed wins. */
export function memorySettings(home: string): Settings {
  const sections = [home, managedFolder()]
    .filter((folder) => existsSync(folder))
    .map((folder) => hermesSettings(folder).memory);
  return Object.fromEntries(sections.filter(isObject).flatMap(Object.entries));
}

/** Whether the person has told Hermes that nothing is to be remembered without their approval. */
export function needsApproval(home: string): boolean {
  const value = memorySettings(home).write_approval;
  return typeof value === 'string'
    ? MEANS_ON.includes(expanded(value, process.env).trim().toLowerCase())
    : value === true;
}
