import { vi } from 'vitest';
import { runProgram } from '../cli/program.ts';

export interface Ran {
  code: number;
  stdout: string;
  stderr: string;
}

/** The real command line on a store, in this process. */
export async function runCommand(db: string, ...args: string[]): Promise<Ran> {
  const printed = { stdout: '', stderr: '' };
  const spies = (['stdout', 'stderr'] as const).map((stream) =>
    vi.spyOn(process[stream], 'write').mockImplementation((text) => {
      printed[stream] += String(text);
      return true;
    }),
  );
  try {
    await runProgram([...args, '--db', db], { webRoot: '', hookScript: '' });
    return { code: Number(process.exitCode ?? 0), ...printed };
  } finally {
    for (const spy of spies) spy.mockRestore();
    process.exitCode = undefined;
  }
}
