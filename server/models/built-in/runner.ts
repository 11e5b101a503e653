import { type ChildProcess, fork } from 'node:child_process';
import { join } from 'node:path';
import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import { shorten } from '../../../shared/text/text.ts';
import { cannotRun, filesOf, firstFault, folderOf, type ModelFiles } from './model-files.ts';

/** The first message to the model's process. Each later one is a text, and each gets one answer. */
export type Start = ModelFiles;
export type Answer = { ready: true } | { vector: number[] } | { error: string };

export interface Patience {
  timeoutMs: number;
  signal?: AbortSignal | undefined;
}

interface Request {
  texts: readonly string[];
  vectors: number[][];
  timeoutMs: number;
  end(error?: unknown): void;
}

/** The build puts it beside every chunk. */
const PROGRAM = join(import.meta.dirname, 'model-process.js');
/** A process that has said nothing for this long is idle or stuck, and is ended either way. */
const SILENCE_MS = 60_000;

/** Nothing is wrong: the model goes on loading, and a later request will find it ready. */
export class StillLoading extends MemdeskError {
  constructor() {
    super('unavailable', 'The built-in model is still loading.');
  }
}

/** The model's files are at fault, and not the process that read them. */
export class UnfitModel extends MemdeskError {
  constructor(
    model: string,
    readonly why: string,
  ) {
    super('unavailable', cannotRun(model, why));
  }
}

function stopped(how: string): MemdeskError {
  return new MemdeskError(
    'unavailable',
    `The built-in model's process ${how}. It starts again when it is next needed. If this repeats, check that 300 MB of memory are free.`,
  );
}

/** By the model's folder. */
const running = new Map<string, Runner>();

/** One process, and the requests that wait for it. Only a request's deadline keeps this process alive. */
class Runner {
  private readonly child: ChildProcess;
  private readonly silence = setTimeout(() => this.end(stopped('stopped answering')), SILENCE_MS).unref();
  private readonly waiting = new Set<Request>();
  private state: 'loading' | 'free' | Request = 'loading';

  constructor(
    private readonly model: string,
    private readonly folder: string,
  ) {
    this.child = fork(PROGRAM, { execArgv: [], stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
    this.child.on('message', (answer: Answer) => this.receive(answer));
    this.child.on('error', (error) => this.end(stopped(`failed (${messageOf(error)})`)));
    this.child.on('exit', (code, signal) => this.end(stopped(`ended (${signal ?? `exit code ${code}`})`)));
    this.child.unref();
    this.child.channel?.unref();
    this.send(filesOf(model, folder));
  }

  ask(texts: readonly string[], { timeoutMs, signal }: Patience): Promise<number[][]> {
    return new Promise((resolve, reject) => {
      const end: Request['end'] = (error) => {
        clearTimeout(deadline);
        signal?.removeEventListener('abort', abort);
        this.waiting.delete(request);
        if (error) reject(error);
        else resolve(request.vectors);
      };
      const request: Request = { texts, vectors: [], timeoutMs, end };
      const abort = (): void => end(signal?.reason);
      const deadline = setTimeout(() => end(this.tooLate(timeoutMs)), timeoutMs);
      signal?.addEventListener('abort', abort);
      this.waiting.add(request);
      this.sendNext();
    });
  }

  private tooLate(timeoutMs: number): MemdeskError {
    if (this.state === 'loading') return new StillLoading();
    const late = `The built-in model did not answer within ${timeoutMs / 1000} s. This machine may be busy.`;
    return new MemdeskError('unavailable', late);
  }

  private send(message: Start | string): void {
    this.silence.refresh();
    // A process that cannot be reached has ended, and its exit says how.
    if (this.child.connected) this.child.send(message, () => {});
  }

  /** The least patient request goes first, so a query waits behind one text of a batch at most. */
  private sendNext(): void {
    const [next] = [...this.waiting].sort((a, b) => a.timeoutMs - b.timeoutMs);
    if (!next || this.state !== 'free') return;
    this.state = next;
    this.send(next.texts[next.vectors.length] ?? '');
  }

  private receive(answer: Answer): void {
    if ('error' in answer) return this.end(new UnfitModel(this.model, shorten(answer.error, 300)));
    if ('vector' in answer && typeof this.state === 'object') {
      const request = this.state;
      if (request.vectors.push(answer.vector) === request.texts.length) request.end();
    }
    this.state = 'free';
    this.sendNext();
  }

  private end(error: MemdeskError): void {
    if (running.get(this.folder) === this) running.delete(this.folder);
    clearTimeout(this.silence);
    this.child.kill('SIGKILL');
    for (const request of this.waiting) request.end(error);
  }
}

/** One vector for each text. The model's process is started if there is none. Nothing is ever downloaded here. */
export async function runModel(model: string, texts: readonly string[], patience: Patience): Promise<number[][]> {
  patience.signal?.throwIfAborted();
  if (texts.length === 0) return [];
  const folder = folderOf(model);
  const fault = running.has(folder) ? null : firstFault(model, 'glance');
  if (fault) throw new UnfitModel(model, fault);
  const runner = running.get(folder) ?? new Runner(model, folder);
  running.set(folder, runner);
  return runner.ask(texts, patience);
}
