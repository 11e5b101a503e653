import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Sandbox } from '../support/sandbox.ts';
import { measuredMemdesk } from './serving.ts';

/** Sets up search by meaning, and embeds the store to the end. */
export async function embedStore(
  sandbox: Sandbox,
  db: string,
  { url, model }: { url: string; model: string },
  ...flags: string[]
): Promise<void> {
  const commands = [
    ['config', 'set', 'embeddings.url', url],
    ['config', 'set', 'embeddings.model', model],
    ['embed', ...flags],
  ];
  for (const command of commands)
    await promisify(execFile)(process.execPath, measuredMemdesk('--db', db, ...command), {
      cwd: sandbox.folder,
      env: sandbox.env,
    });
}
