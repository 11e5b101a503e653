import { execFileSync } from 'node:child_process';

/** One that has ended and waits to be reaped has no arguments, so it is left out. */
function modelProcesses(): { pid: number; parent: number }[] {
  return execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter((words) => words.at(-1)?.endsWith('model-process.js'))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

/** The ids of the built-in model's processes that `parent` started, and that still run. */
export function modelProcessesOf(parent: number): number[] {
  return modelProcesses()
    .filter((one) => one.parent === parent)
    .map(({ pid }) => pid);
}

export function isRunning(pid: number): boolean {
  return modelProcesses().some((one) => one.pid === pid);
}
