import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { MemdeskError } from '../../../../shared/errors.ts';
import { parseStored } from '../../../../shared/text/parse-stored.ts';
import { redactSecrets } from '../../../../shared/text/secrets.ts';
import { shellWord } from '../../../../shared/text/shell-word.ts';
import { shorten } from '../../../../shared/text/text.ts';
import type { PrivateChat } from '../../../store/tables/memos.ts';
import { targetOf } from './chat.ts';

export const SEND_MS = 120_000;
const IS_WINDOWS = process.platform === 'win32';
/** Our secrets, and what a running Hermes has said about its own turn or job. */
const NOT_PASSED_ON = /^(MEMDESK_|HERMES_(SESSION|CRON|KANBAN)_)/;

const replySchema = z.object({ success: z.boolean().optional(), error: z.string().optional() });

export interface Route {
  chat: PrivateChat;
  program: string;
}

/** A service has no shell's PATH, so the first place to look is beside the Python that Hermes ran on. */
export function routeTo(chat: PrivateChat): Route | MemdeskError {
  if (!existsSync(chat.home)) {
    return new MemdeskError(
      'unavailable',
      `Hermes' folder ${chat.home} is not there. Run Memdesk where Hermes runs, or write to your agent again if it has moved.`,
    );
  }
  const folders = [dirname(chat.python ?? ''), ...(process.env.PATH ?? '').split(delimiter)];
  const program = [...folders, join(homedir(), '.local', 'bin')]
    .filter(isAbsolute)
    .map((folder) => join(folder, IS_WINDOWS ? 'hermes.exe' : 'hermes'))
    .find(existsSync);
  if (program) return { chat, program };
  return new MemdeskError(
    'unavailable',
    'The hermes command was not found. Put its folder on the PATH that Memdesk is started with.',
  );
}

/** Given the default profile's home, Hermes would move on to whichever profile "hermes profile use" chose. */
function argumentsFor(chat: PrivateChat): string[] {
  const profile = existsSync(join(chat.home, 'active_profile')) ? ['--profile', 'default'] : [];
  return [...profile, 'send', '--to', targetOf(chat)];
}

/** The same send, for a person to try in a terminal. */
export function trialCommand({ chat, program }: Route): string {
  const words = [program, ...argumentsFor(chat), 'Test'].map((word) => shellWord(word, IS_WINDOWS)).join(' ');
  const home = shellWord(chat.home, IS_WINDOWS);
  return IS_WINDOWS ? `${words} (with HERMES_HOME set to ${home})` : `HERMES_HOME=${home} ${words}`;
}

/** Resolves to why it failed, or to `null`. The reason is kept in the store, so it names no chat and no secret. */
export function send({ chat, program }: Route, text: string, mostMs = SEND_MS): Promise<string | null> {
  const inherited = Object.entries(process.env).filter(([name]) => !NOT_PASSED_ON.test(name));
  const env = { ...Object.fromEntries(inherited), HERMES_HOME: chat.home };
  const options = { env, cwd: chat.home, timeout: mostMs, killSignal: 'SIGKILL', windowsHide: true } as const;
  return new Promise((resolve) => {
    const child = execFile(program, [...argumentsFor(chat), '--json'], options, (error, stdout, stderr) => {
      // A plugin may print before the reply does.
      const reply = replySchema.safeParse(parseStored(stdout.slice(Math.max(0, stdout.search(/^\{/m))))).data;
      if (reply?.success && !reply.error) return resolve(null);
      if (error?.killed) return resolve('Hermes did not answer in time, so the message may not have arrived.');
      const said = reply?.error || stderr.trim().split('\n').at(-1) || `It ended with ${error?.code ?? 'no reply'}.`;
      resolve(`Hermes could not send it: ${shorten(redactSecrets(said.replaceAll(chat.chat_id, '…')), 300)}`);
    });
    // It may end without reading.
    child.stdin?.on('error', () => {}).end(text);
  });
}
