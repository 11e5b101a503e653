import type { Host } from '../../shared/coding-hosts.ts';
import type { Launch } from '../../shared/schemas/connections.ts';
import { isInNpxCache } from './own-command.ts';

export interface FileEdit {
  path: string;
  before: string;
  after: string;
}

/** What connecting or disconnecting a host would write. Making one only reads. */
export interface Plan {
  host: Host;
  /** Whether the host has anything of Memdesk's already. */
  wasConnected: boolean;
  agent: string;
  edits: FileEdit[];
  /** A folder of Memdesk's own to install or remove, which needs no backup. */
  plugin?: { path: string; write: () => void } | undefined;
  warnings: string[];
  nextStep: string;
}

/** What holds for any host. `earlierStore` is the one that it uses now. */
export function installWarnings({ script, db }: Launch, earlierStore: string | undefined): string[] {
  return [
    earlierStore &&
      earlierStore !== db &&
      `This takes it away from the store ${earlierStore}, whose memory it will no longer have.`,
    isInNpxCache(script) &&
      "This Memdesk is in npx's cache, which npm may clear. Install it for good and connect again.",
  ].filter((warning) => typeof warning === 'string');
}
