import type { InjectOptions, LightMyRequestResponse } from 'fastify';
import { onTestFinished } from 'vitest';
import { type AppOptions, buildApp } from '../http/app.ts';
import { fixedToken } from '../http/token.ts';
import type { Store } from '../store/store.ts';

export const TOKEN = 'test-token';

export type Call = (
  method: 'GET' | 'POST' | 'PUT' | 'PATCH',
  url: string,
  payload?: InjectOptions['payload'],
  headers?: Record<string, string>,
) => Promise<LightMyRequestResponse>;

/** The real app over a store, called as an authorised client unless the headers say otherwise. */
export async function apiOf(store: Store, options: Partial<AppOptions> = {}): Promise<Call> {
  const app = await buildApp({ served: () => ({ store, demo: false }), token: fixedToken(TOKEN), ...options });
  onTestFinished(() => app.close());
  return (method, url, payload, headers) =>
    app.inject({
      method,
      url,
      payload,
      headers: { host: '127.0.0.1:4747', authorization: `Bearer ${TOKEN}`, ...headers },
    });
}
