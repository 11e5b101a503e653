import { join } from 'node:path';
import type { CodingHost } from '../../../../shared/coding-hosts.ts';
import { isObject } from '../../../../shared/text/read-json.ts';
import { claudeHome, claudeStateFile, codexHome, geminiHome } from '../../../importers/memories/host-homes.ts';
import { type JsonFile, jsonHooks, jsonServer } from './json-parts.ts';
import { valueAt } from './json-text.ts';
import { type Part, readSettings, type ServerPart } from './settings-file.ts';
import { readToml, tomlServer } from './toml-server.ts';

/** Where a host keeps the settings of the user, which hold in every project. */
export interface HostSettings {
  hooks: Part;
  server: ServerPart;
  /** The setting that keeps all of its hooks from running, if that is set. */
  offSwitch: () => string | false;
  /** What the person has to do once it is connected. */
  nextStep: string;
}

const TIMEOUT_SECONDS = 15;
const CLAUDE_EVENTS = { SessionStart: {}, UserPromptSubmit: {}, Stop: {} };
const GEMINI_EVENTS = { SessionStart: {}, BeforeAgent: {}, AfterAgent: {}, PreCompress: { matcher: 'manual' } };

function switchIn({ path }: JsonFile, key: string, off: boolean): string | false {
  return valueAt(readSettings(path), key.split('.')) === off && `${key} in ${path}`;
}

export const HOST_SETTINGS: Record<CodingHost, () => HostSettings> = {
  'claude-code'() {
    const settings = { path: join(claudeHome(), 'settings.json') };
    return {
      hooks: jsonHooks(settings, CLAUDE_EVENTS, TIMEOUT_SECONDS),
      server: jsonServer({ path: claudeStateFile() }),
      offSwitch: () => switchIn(settings, 'disableAllHooks', true),
      nextStep: 'Restart Claude Code. When it asks whether it may use a tool of Memdesk, allow it always.',
    };
  },
  codex() {
    const folder = codexHome();
    const config = join(folder, 'config.toml');
    return {
      hooks: jsonHooks({ path: join(folder, 'hooks.json') }, CLAUDE_EVENTS, TIMEOUT_SECONDS),
      server: tomlServer(config),
      offSwitch() {
        const { features } = readToml(config, readSettings(config));
        return isObject(features) && features.hooks === false && `features.hooks in ${config}`;
      },
      nextStep:
        'Restart Codex, and trust the three hooks of Memdesk when it asks, or in /hooks. It skips them until you do.',
    };
  },
  gemini() {
    const path = join(geminiHome(), 'settings.json');
    const settings: JsonFile = { path, allowsComments: true };
    return {
      hooks: jsonHooks(settings, GEMINI_EVENTS, TIMEOUT_SECONDS * 1_000),
      server: jsonServer(settings),
      offSwitch: () => switchIn(settings, 'hooksConfig.enabled', false),
      nextStep:
        'Restart Gemini CLI in a folder that you trust. When it asks whether it may use a tool of Memdesk, allow it always.',
    };
  },
};
