import { once } from 'node:events';
import { rmSync, statSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { parseStored } from '../../../../shared/text/parse-stored.ts';
import type { Outcome } from './answer.ts';
import type { HookEvent } from './event.ts';
import { makeFolderFor, stateFile, stateFiles } from './state-folder.ts';

// A host keeps `memdesk mcp` running beside its hooks, with the store open and the code warm, so a hook asks it first.
// The server speaks first. A hook that hears nothing has sent nothing, and can safely do the work itself.

const ENDING = '.sock';
/** A longer path would be cut short without a word. */
const LONGEST_PATH = 100;
const GREETING_MS = 200;

/** A server may outlive an upgrade, and is then left to itself. */
function greeting(): string {
  return `${statSync(process.argv[1] ?? '').mtimeMs}\n`;
}

/** Unlike `buffer` of node:stream/consumers, it leaves a socket open for the answer. */
export async function bytesFrom(stream: NodeJS.ReadableStream): Promise<Buffer> {
  const pieces: Buffer[] = [];
  stream.on('data', (piece: Buffer) => pieces.push(piece));
  await once(stream, 'end');
  return Buffer.concat(pieces);
}

async function messageFrom(socket: Socket): Promise<unknown> {
  return parseStored((await bytesFrom(socket)).toString());
}

/** Answers the store's hooks until the process ends, which it does not delay. Where it cannot, they do without. */
export function serveHooks(db: string, answer: (event: HookEvent) => Promise<Outcome>): void {
  const [path, hello] = [stateFile(db, `${process.pid}${ENDING}`), greeting()];
  if (Buffer.byteLength(path) > LONGEST_PATH) return;
  async function serve(socket: Socket): Promise<void> {
    socket.on('error', () => {}).write(hello);
    const event = (await messageFrom(socket)) as HookEvent | undefined;
    socket.end(event ? JSON.stringify(await answer(event)) : '');
  }
  try {
    makeFolderFor(path);
    rmSync(path, { force: true });
  } catch {
    return;
  }
  createServer({ allowHalfOpen: true }, (socket) => void serve(socket.unref()).catch(() => socket.destroy()))
    .on('error', () => {})
    .listen(path, () => process.once('exit', () => rmSync(path, { force: true })))
    .unref();
}

/** Of the store's servers, the first that is ready. One may be busy, suspended with its host, or killed. */
async function readyServer(db: string): Promise<Socket | undefined> {
  const sockets = stateFiles(db, ENDING).map((path) =>
    connect(path).on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'ECONNREFUSED') rmSync(path, { force: true });
    }),
  );
  if (sockets.length === 0) return undefined;
  const signal = AbortSignal.timeout(GREETING_MS);
  const greeted = async (socket: Socket): Promise<Socket> => {
    if (String(await once(socket, 'data', { signal })) !== greeting()) throw new Error('Another build');
    return socket;
  };
  const ready = await Promise.any(sockets.map(greeted)).catch(() => undefined);
  for (const socket of sockets) if (socket !== ready) socket.destroy();
  return ready;
}

/** `undefined` if no server answers. One that ends midway has stored all of the event or none. */
export async function askServer(db: string, event: HookEvent): Promise<Outcome | undefined> {
  const server = await readyServer(db);
  return (
    server && ((await messageFrom(server.end(JSON.stringify(event))).catch(() => undefined)) as Outcome | undefined)
  );
}
