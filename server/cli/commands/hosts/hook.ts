import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { isCodingHost } from '../../../../shared/coding-hosts.ts';
import { MemdeskError, messageOf } from '../../../../shared/errors.ts';
import { decodeText } from '../../../../shared/text/decode-text.ts';
import type * as Alone from '../../../hosts/coding/hook/alone.ts';
import type { HookOutput, Outcome } from '../../../hosts/coding/hook/answer.ts';
import { type HookEvent, readEvent, type Whose } from '../../../hosts/coding/hook/event.ts';
import { askServer, bytesFrom } from '../../../hosts/coding/hook/relay.ts';
import { storePath } from '../../../store/connection/location.ts';
import type { Installation } from '../../command.ts';

// A host erases the prompt if its hook exits with 2, as other commands do on wrong usage, and every prompt waits for it.
// So this command reads its own flags, loads little, and ends the same way whatever happens.

const TEXT = { type: 'string' } as const;
const FLAGS = { agent: TEXT, user: TEXT, db: TEXT, json: { type: 'boolean' } } as const;
const EXAMPLE = 'It is run by a host, as "memdesk hook --agent claude-code". "memdesk connect" sets that up.';
/** Under the timeout that `connect` sets, so that there is time to keep the event. */
const DEADLINE_MS = 8_000;

function whoseIn(args: string[]): Whose {
  const wrongUsage = (cause: string): MemdeskError => new MemdeskError('invalid', `${cause} ${EXAMPLE}`);
  const { tokens } = parseArgs({ args, options: FLAGS, strict: false, tokens: true });
  const given: Record<string, string | undefined> = {};
  for (const token of tokens) {
    if (token.kind === 'positional' && token.value !== 'hook') throw wrongUsage(`The hook takes no "${token.value}".`);
    if (token.kind !== 'option' || token.name === 'json') continue;
    if (!Object.hasOwn(FLAGS, token.name)) throw wrongUsage(`The hook has no flag ${token.rawName}.`);
    if (!token.value?.trim() || token.value.startsWith('--')) throw wrongUsage(`${token.rawName} needs a value.`);
    given[token.name] = token.value;
  }
  if (!given.agent) throw wrongUsage('The hook needs --agent.');
  if (process.stdin.isTTY) throw wrongUsage('The hook was given no event.');
  return { agent: given.agent, user: given.user };
}

async function readInput(): Promise<string> {
  return decodeText(await bytesFrom(process.stdin), { file: "The hook's input", option: null });
}

async function answerAlone(script: string, db: string, event: HookEvent): Promise<Outcome> {
  const { exports, saveCompiled } = (await import('./compiled-script.ts')).loadCompiled<typeof Alone>(script);
  const outcome = await exports.answerAlone(db, event);
  // A prompt runs the most code, and is what has to be quick.
  if (event.kind === 'prompt' && 'output' in outcome) saveCompiled();
  return outcome;
}

async function timeUp(): Promise<never> {
  await sleep(DEADLINE_MS);
  throw new MemdeskError('busy', `The hook gave up after ${DEADLINE_MS / 1_000} seconds. Run "memdesk doctor".`);
}

async function giveUp(db: string, agent: unknown, event: HookEvent | null, cause: string): Promise<void> {
  const [{ logFailure }, { keepEvent }] = await Promise.all([
    import('../../../hosts/coding/hook/failures.ts'),
    import('../../../hosts/coding/hook/kept.ts'),
  ]);
  if (event) keepEvent(db, event);
  logFailure(db, event?.host ?? (typeof agent === 'string' && isCodingHost(agent) ? agent : null), cause);
}

async function outputFor(args: string[], { hookScript }: Installation): Promise<HookOutput> {
  const { values } = parseArgs({ args, options: FLAGS, strict: false });
  const db = storePath(typeof values.db === 'string' ? values.db : undefined);
  let event: HookEvent | null = null;
  async function answer(): Promise<Outcome> {
    const whose = whoseIn(args);
    event = readEvent(await readInput(), whose);
    if (!event) return { output: {} };
    // A server would put an empty store in the place of a lost one, and nobody would hear of it.
    const relayed = existsSync(db) ? await askServer(db, event) : undefined;
    return relayed ?? answerAlone(hookScript, db, event);
  }
  const outcome = await Promise.race([answer(), timeUp()]).catch((error: unknown) => ({ failure: messageOf(error) }));
  if ('output' in outcome) return outcome.output;
  process.stderr.write(`memdesk hook: ${outcome.failure}\n`);
  await giveUp(db, values.agent, event, outcome.failure);
  return {};
}

/** Prints one JSON object and exits with 0. `args` is the whole command line. */
export async function hook({ args, ...installation }: Installation & { args: string[] }): Promise<void> {
  // The host may have stopped listening.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  const output = await outputFor(args, installation).catch((error: unknown) => {
    process.stderr.write(`memdesk hook: ${messageOf(error)}\n`);
    return {};
  });
  process.stdout.write(`${JSON.stringify(output)}\n`, () => process.exit(0));
}
