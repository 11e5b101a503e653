import { type AddressInfo, createServer } from 'node:net';
import type { FastifyInstance } from 'fastify';
import { MemdeskError } from '../../shared/errors.ts';
import { codeOf } from '../store/connection/failures.ts';

const HOST = '127.0.0.1';
const USUAL_PORT = 4747;

function refusal(error: unknown, port: number): unknown {
  const why = { EADDRINUSE: 'is in use, perhaps by another Memdesk', EACCES: 'is closed to this user' }[codeOf(error)];
  if (!why) return error;
  return new MemdeskError(
    'unavailable',
    `Port ${port} ${why}. Choose another with --port, or use --port 0 for any free one.`,
  );
}

function tryPort(port: number): Promise<number> {
  return new Promise((resolve, reject) => {
    const probe = createServer().once('error', reject);
    probe.listen(port, HOST, () => probe.close(() => resolve(port)));
  });
}

/** Checked before the store is opened, so that a port in use leaves it untouched. With none named, any will do. */
export async function choosePort(named: number | undefined): Promise<number> {
  return tryPort(named ?? USUAL_PORT).catch((error: unknown) => {
    if (named === undefined) return 0;
    throw refusal(error, named);
  });
}

/** Returns the server's origin. */
export async function listen(app: FastifyInstance, port: number): Promise<string> {
  await app.listen({ host: HOST, port }).catch((error: unknown) => {
    throw refusal(error, port);
  });
  return `http://${HOST}:${(app.server.address() as AddressInfo).port}`;
}
