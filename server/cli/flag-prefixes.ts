import type { Flag } from './command.ts';
import { COMMANDS } from './command-table.ts';

const DB: Flag = { usage: '--db <path>', help: '' };
const EVERYWHERE: Flag[] = [
  { usage: '--json', help: '' },
  { usage: '--help', help: '' },
  { ...DB, own: true },
];

const nameOf = ({ usage }: Flag): string => usage.split(' ')[0] ?? '';

/** A flag that Memdesk added never makes a prefix ambiguous that the Python package took. */
function flagBegunBy(given: string, flags: Flag[]): Flag | undefined {
  const begun = flags.filter((flag) => nameOf(flag).startsWith(given));
  const tiers = [
    begun.filter((flag) => [nameOf(flag), flag.short].includes(given)),
    begun.filter(({ own }) => !own),
    begun,
  ];
  const [flag, rival] = tiers.find((tier) => tier.length > 0) ?? [];
  return rival ? undefined : flag;
}

/** Python's argparse takes any unambiguous start of a flag, and scripts written for it may rely on that. */
export function withFlagsSpeltOut(argv: string[]): string[] {
  const commandWords: string[] = [];
  let flags = [DB];
  let isValue = false;
  return argv.map((word, index) => {
    const wasValue = isValue;
    isValue = false;
    if (wasValue || argv.slice(0, index + 1).includes('--')) return word;
    if (!word.startsWith('--')) {
      commandWords.push(word);
      const command = COMMANDS.find(({ name }) => name === commandWords.join(' '));
      if (command) flags = [...(command.flags ?? []), ...EVERYWHERE];
      return word;
    }
    const [given = '', ...value] = word.split('=');
    const flag = flagBegunBy(given, flags);
    isValue = value.length === 0 && (flag?.usage.includes('<') ?? false);
    return flag ? [nameOf(flag), ...value].join('=') : word;
  });
}

/** An invocation always has a `db`. This tells whether the person gave it. */
export function namesStore(): boolean {
  return withFlagsSpeltOut(process.argv.slice(2)).some((word) => /^--db(=|$)/.test(word));
}
