import { execFileSync } from 'node:child_process';

/** The ids of the built-in model's processes that `parent` started, and that still run. */
export function modelProcessesOf(parent: number): number[] {
  return execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter((words) => Number(words[1]) === parent && words.at(-1)?.endsWith('model-process.js'))
    .map(([pid]) => Number(pid));
}
