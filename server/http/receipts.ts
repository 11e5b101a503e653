import type { FastifyInstance, FastifyRequest } from 'fastify';
import { NOT_RECEIVED, type Receipt, WRITE_ID_HEADER } from '../../shared/routes/receipts.ts';
import { routes } from '../../shared/routes/table.ts';
import type { ErrorReply } from '../../shared/schemas/errors.ts';

// A page that hears nothing cannot tell a lost request from a lost reply. So the replies to named writes are kept.

const MOST_KEPT = 1_000;
const MOST_CHARACTERS = 16_000_000;
const NOT_KNOWN = 'Memdesk no longer knows whether this arrived. If the page does not show it as done, try again.';
/** After these, an earlier reply may quote what is gone, or tell of a write that is. */
const ERASING: string[] = [routes.forget.path, routes.restoreBackup.path];

const kept = new Map<string, { receipt: Promise<Receipt>; characters: number; at: number }>();
/** Each write that has arrived since then is in `kept`. */
let completeSince = Date.now();

function keep(id: string, receipt: Promise<Receipt>, characters: number): void {
  kept.delete(id);
  kept.set(id, { receipt, characters, at: Date.now() });
  let total = [...kept.values()].reduce((sum, one) => sum + one.characters, 0);
  for (const [oldest, one] of kept) {
    if (oldest === id || (kept.size <= MOST_KEPT && total <= MOST_CHARACTERS)) return;
    kept.delete(oldest);
    total -= one.characters;
    completeSince = one.at;
  }
}

/** The answer is final: a write that is only late gets this same refusal when it comes. */
export function receiptFor(id: string, ageMs: number): Promise<Receipt> {
  const known = kept.get(id);
  if (known) return known.receipt;
  const message = Date.now() - ageMs < completeSince ? NOT_KNOWN : NOT_RECEIVED;
  const refusal: ErrorReply = { error: { code: 'unavailable', message } };
  const receipt = Promise.resolve({ status: 503, body: JSON.stringify(refusal) });
  keep(id, receipt, id.length);
  return receipt;
}

/** Makes each named write once. A browser or a proxy may repeat one by itself, and gets the first reply. */
export function keepReceipts(app: FastifyInstance): void {
  const running = new WeakMap<FastifyRequest, (receipt: Receipt) => void>();
  app.addHook('preHandler', async (request, reply) => {
    const id = request.headers[WRITE_ID_HEADER];
    if (typeof id !== 'string' || request.method === 'GET') return undefined;
    const first = kept.get(id);
    if (first) {
      const { status, body } = await first.receipt;
      return reply.status(status).type('application/json').send(body);
    }
    const receipt = new Promise<Receipt>((resolve) => {
      running.set(request, (sent) => {
        if (sent.status < 400 && ERASING.includes(request.routeOptions.url ?? '')) {
          kept.clear();
          completeSince = Date.now();
        }
        keep(id, receipt, id.length + sent.body.length);
        resolve(sent);
      });
    });
    keep(id, receipt, id.length);
    return undefined;
  });
  app.addHook('onSend', async (request, reply, body) => {
    running.get(request)?.({ status: reply.statusCode, body: String(body) });
  });
}
