import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { ENCODING_EXAMPLES, encodingNamed, splitChoice } from '../../shared/text/decode-text.ts';
import { storePath } from '../store/connection/location.ts';
import { type CommandSpec, commandIn, type Flag, type Installation } from './command.ts';
import { COMMANDS_BY_HEADING, GROUPS } from './command-table.ts';
import { namesStore, withFlagsSpeltOut } from './flag-prefixes.ts';
import { adviseAbout, reportFailure } from './output.ts';
import { ENCODING } from './tables/flags.ts';

const USAGE_EXIT_CODE = 2;

function wholeNumber(text: string): number {
  if (!/^[-+]?\d{1,15}$/.test(text.trim())) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

function anyNumber(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

function encodings(choice: string, earlier: string[] = []): string[] {
  if (!encodingNamed(splitChoice(choice).name))
    throw new InvalidArgumentError(`There is no such encoding. ${ENCODING_EXAMPLES}`);
  return [...earlier, choice];
}

function optionOf(flag: Flag): Option {
  const option = new Option(flag.usage, flag.help)
    .makeOptionMandatory(flag.required ?? false)
    .conflicts(flag.conflicts ?? []);
  if (flag.default !== undefined) option.default(flag.default);
  if (flag.choices) option.choices(flag.choices);
  if (flag === ENCODING) return option.argParser(encodings);
  if (flag.usage.endsWith('<x>')) return option.argParser(anyNumber);
  return flag.usage.endsWith('<n>') ? option.argParser(wholeNumber) : option;
}

function addCommand(program: Command, spec: CommandSpec, installation: Installation): void {
  const [first = '', second] = spec.name.split(' ');
  const group = (): Command =>
    program.commands.find((command) => command.name() === first) ??
    program.command(first).description(GROUPS[first] ?? '');
  const command = second ? group().command(second) : program.command(first);
  command.description(spec.summary).addHelpText('after', `\nExample:\n  memdesk ${spec.example}`);
  if (spec.args) command.arguments(spec.args);
  for (const flag of spec.flags ?? []) command.addOption(optionOf(flag));
  if (spec.json !== false) command.option('--json', 'print JSON');

  command.action(async () => {
    const { db, json = false, ...flags } = command.optsWithGlobals<{ db?: string; json?: boolean }>();
    let path = 'the store';
    try {
      path = storePath(db);
      adviseAbout(path);
      const run = await spec.load();
      await run({ ...flags, ...installation, args: command.args, db: path, json } as never);
    } catch (error) {
      reportFailure(error, path, json);
    }
  });
}

/** With no command named, the flags are for `serve`. A mistyped command stays an error. */
function withDefaultCommand(argv: string[]): string[] {
  if (commandIn(argv) !== null) return argv;
  // A store that was named and is not there is more likely a typo than a first run.
  const isNamed = namesStore() || Boolean(process.env.MEMDESK_DB);
  return ['serve', ...(isNamed ? [] : ['--demo-if-missing']), ...argv];
}

export async function runProgram(argv: string[], installation: Installation): Promise<void> {
  const program = new Command('memdesk')
    .description(manifest.description)
    .version(manifest.version)
    .option('--db <path>', "the store (default: MEMDESK_DB, else Hermes' memory/local_memory.sqlite)")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help for usage.')
    .exitOverride();
  for (const [heading, specs] of Object.entries(COMMANDS_BY_HEADING)) {
    program.commandsGroup(`${heading}:`);
    for (const spec of specs) addCommand(program, spec, installation);
  }
  try {
    await program.parseAsync(withDefaultCommand(withFlagsSpeltOut(argv)), { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : USAGE_EXIT_CODE;
  }
}
