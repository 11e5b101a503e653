import { works } from './commands.js';

/**
 * What node-gyp runs: its name for a person, the variable that chooses it, and its usual commands.
 * @type {[name: string, chosen: string | undefined, ...usual: string[]][]}
 */
const TOOLS = [
  ['Python 3', process.env.npm_config_python || process.env.PYTHON, 'python3', 'python', 'py'],
  ['make', process.env.MAKE, 'make', 'gmake'],
  ['a C compiler', process.env.CC, 'cc'],
  ['a C++ compiler', process.env.CXX, process.platform === 'linux' ? 'g++' : 'c++'],
];

/** @type {Partial<Record<NodeJS.Platform, string>>} */
const HOW_TO_INSTALL = {
  linux: 'on Debian or Ubuntu: sudo apt install build-essential python3',
  darwin: 'xcode-select --install',
};

/**
 * A variable may hold a path with spaces, or a command with arguments.
 * @param {string} command
 * @returns {boolean}
 */
function answers(command) {
  const [program = '', ...args] = command.split(' ');
  return works(command, ['--version']) || (args.length > 0 && works(program, [...args, '--version']));
}

/**
 * Which of the tools that compile an addon do not run here, and how to get them. `null` if all do.
 * @returns {string | null}
 */
export function missingBuildTools() {
  // On Windows node-gyp uses Visual Studio, which is not on PATH.
  const needed = process.platform === 'win32' ? TOOLS.slice(0, 1) : TOOLS;
  const missing = needed
    .filter(([, chosen, ...usual]) => !(chosen ? [chosen] : usual).some(answers))
    .map(([name, chosen, usual]) => `${name} (${chosen || usual})`);
  if (missing.length === 0) return null;
  const how = HOW_TO_INSTALL[process.platform];
  return `This machine lacks ${new Intl.ListFormat('en').format(missing)}. Install what is missing${how ? ` (${how})` : ''}`;
}
