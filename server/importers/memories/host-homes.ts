import { join } from 'node:path';
import { homeOf } from './files.ts';

// Where the coding hosts keep their files. The importers read there, and `connect` writes there.

export const claudeHome = (): string => homeOf('CLAUDE_CONFIG_DIR', '.claude');
/** Its projects and MCP servers. The file is beside its folder, unless that has been moved. */
export const claudeStateFile = (): string => join(homeOf('CLAUDE_CONFIG_DIR', ''), '.claude.json');
export const codexHome = (): string => homeOf('CODEX_HOME', '.codex');
export const geminiHome = (): string => join(homeOf('GEMINI_CLI_HOME', ''), '.gemini');
