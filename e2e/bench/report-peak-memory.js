// Loaded into the server with --import. Leaves its peak resident size, in kB, in the folder where it ran.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const STATUS = '/proc/self/status';

process.once('exit', () => {
  // On Linux, maxRSS starts at the size of the parent process.
  const ownPeak = existsSync(STATUS) && /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, 'utf8'))?.[1];
  writeFileSync('peak-memory', ownPeak || String(process.resourceUsage().maxRSS));
});
