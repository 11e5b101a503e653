import fastifyStatic from '@fastify/static';
import Fastify, { type FastifyInstance } from 'fastify';
import { MemdeskError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import { type ApiOptions, registerApi } from './api.ts';
import { sendError } from './error-replies.ts';
import { checkOrigin, SECURITY_HEADERS } from './guards.ts';
import { followPublicAddress } from './public-address.ts';

export interface AppOptions extends ApiOptions {
  /** The built dashboard. Without it, only the API is served. */
  webRoot?: string;
}

export async function buildApp({ webRoot, ...options }: AppOptions): Promise<FastifyInstance> {
  const app = Fastify({
    bodyLimit: LIMITS.bodyBytes,
    forceCloseConnections: true,
    frameworkErrors: sendError,
    routerOptions: { maxParamLength: 4_000 },
    // A query may be a pasted page.
    http: { maxHeaderSize: 1024 * 1024 },
  });
  app.setErrorHandler(sendError);
  const publicAddress = followPublicAddress(() => options.served().store, options.publicUrl);
  app.addHook('onRequest', async (request, reply) => {
    reply.headers(SECURITY_HEADERS);
    // Scripts are asked for with an Origin. Refused, they would leave a blank page that cannot say what is wrong.
    const isAsset = request.method === 'GET' && request.url.startsWith('/assets/');
    checkOrigin(isAsset ? { host: request.headers.host } : request.headers, publicAddress);
  });

  await app.register((api) => registerApi(api, options));
  if (webRoot) await app.register(fastifyStatic, { root: webRoot });
  app.setNotFoundHandler((request, reply) => {
    const isScreen = webRoot && request.method === 'GET' && !request.url.startsWith('/assets/');
    if (!isScreen) throw new MemdeskError('not_found', 'There is nothing at this address. Reload the dashboard.');
    return reply.sendFile('index.html');
  });
  return app;
}
