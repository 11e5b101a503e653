import swagger from '@fastify/swagger';
import type { FastifyInstance, FastifyRequest, FastifySchemaCompiler } from 'fastify';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import { z } from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import { MemdeskError } from '../../shared/errors.ts';
import { startImportSchema } from '../../shared/routes/imports.ts';
import { bodyEncodingSchema, type Route } from '../../shared/routes/route.ts';
import { type RouteName, routes } from '../../shared/routes/table.ts';
import { errorReplySchema } from '../../shared/schemas/errors.ts';
import { flagCodeSchema } from '../../shared/schemas/proposals.ts';
import { decodeText } from '../../shared/text/decode-text.ts';
import { describeIssues, plainWords } from '../../shared/text/issues.ts';
import { readJson } from '../../shared/text/read-json.ts';
import { importForms } from '../importers/forms.ts';
import { FLAG_CODES } from '../review/checks/report.ts';
import { checked, invalid } from '../review/validation.ts';
import { namingStore } from '../store/connection/advice.ts';
import { explainFailure } from '../store/connection/failures.ts';
import { readOnlyRefusal } from '../store/store.ts';
import { lastMessageId } from '../store/tables/messages.ts';
import { checkToken } from './guards.ts';
import { browseHandlers } from './handlers/browse.ts';
import { connectionHandlers } from './handlers/connections.ts';
import { editHandlers } from './handlers/edit.ts';
import { findingHandlers } from './handlers/findings.ts';
import { forgetHandlers } from './handlers/forget.ts';
import { goldenHandlers } from './handlers/golden.ts';
import type { Door, Handlers, Served } from './handlers/handler.ts';
import { importHandlers } from './handlers/imports.ts';
import { remoteHandlers } from './handlers/remote.ts';
import { reviewHandlers } from './handlers/review.ts';
import { setUpHandlers } from './handlers/set-up.ts';
import { settingsHandlers } from './handlers/settings.ts';
import { sharingHandlers } from './handlers/sharing.ts';
import { keepReceipts } from './receipts.ts';

z.globalRegistry.add(flagCodeSchema, { enum: FLAG_CODES });

const handlers: Handlers<typeof routes> = {
  ...reviewHandlers,
  ...findingHandlers,
  ...browseHandlers,
  ...editHandlers,
  ...settingsHandlers,
  ...remoteHandlers,
  ...connectionHandlers,
  ...importHandlers,
  ...setUpHandlers,
  ...goldenHandlers,
  ...sharingHandlers,
  ...forgetHandlers,
};

const servedRoutes: Record<RouteName, Route> = {
  ...routes,
  startImport: { ...routes.startImport, body: startImportSchema(importForms()) },
};

/** These count messages for every row, which takes many seconds without the indexes that preparing a store adds. */
const COUNTING_ROUTES: RouteName[] = ['listSessions', 'listPeers'];
const MOST_MESSAGES_TO_SCAN = 50_000;

function wouldHoldUpOthers(name: RouteName, { store, preparation }: Served): boolean {
  return preparation?.error === null && COUNTING_ROUTES.includes(name) && lastMessageId(store) > MOST_MESSAGES_TO_SCAN;
}

const validate: FastifySchemaCompiler<z.ZodType> =
  ({ schema, httpPart = 'request' }) =>
  (input) => {
    const result = schema.safeParse(input ?? {}, { error: plainWords });
    if (result.success) return { value: result.data };
    return { error: invalid('The request is not valid', describeIssues(result.error, httpPart.replace('string', ''))) };
  };

function bodyOf({ query }: FastifyRequest, bytes: Buffer): unknown {
  if (bytes.length === 0) return undefined;
  const { encoding } = checked(bodyEncodingSchema, 'query', query);
  return readJson(decodeText(bytes, { file: 'The file', encoding, option: '?encoding=' }));
}

export interface ApiOptions extends Door {
  /** Asked on each request, since the connection changes when the store has been migrated. */
  served: () => Served;
  /** What a write waits for while the store is being prepared. */
  whenPrepared?: () => Promise<unknown>;
}

/** Every `/api` route, behind the token. */
export async function registerApi(api: FastifyInstance, options: ApiOptions): Promise<void> {
  const { served, token } = options;
  api.addHook('onRequest', async (request, reply) => {
    reply.header('cache-control', 'no-store');
    checkToken(request.headers, token.current());
    const { store, preparation } = served();
    if (store.readOnly && !preparation && !['GET', 'HEAD'].includes(request.method)) throw readOnlyRefusal();
  });

  keepReceipts(api);

  // Whatever its content type, a body is read as a patch file is.
  api.removeAllContentTypeParsers();
  api.addContentTypeParser<Buffer>('*', { parseAs: 'buffer' }, async (request: FastifyRequest, bytes: Buffer) =>
    bodyOf(request, bytes),
  );
  api.setValidatorCompiler(validate);
  // Replies are checked by the compiler. Checking them again here would turn one damaged row into a failed page.
  api.setSerializerCompiler(() => JSON.stringify);

  await api.register(swagger, {
    transform: jsonSchemaTransform,
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Memdesk', description: manifest.description, version: manifest.version },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: [{ token: [] }],
    },
  });
  for (const name of Object.keys(routes) as RouteName[]) addRoute(api, name, options);
  api.get('/api/openapi.json', { schema: { hide: true } }, () => api.swagger());
  api.all('/api/*', { schema: { hide: true } }, ({ method, url }) => {
    throw new MemdeskError(
      'not_found',
      `There is no route ${method} ${url.split('?')[0]}. GET /api/openapi.json lists them.`,
    );
  });
}

function addRoute(api: FastifyInstance, name: RouteName, { served, whenPrepared, token, publicUrl }: ApiOptions): void {
  const { method, path, summary, params, query, body, reply: replySchema } = servedRoutes[name];
  const handle = handlers[name] as (served: Served, request: object) => unknown;
  const response = {
    200: replySchema,
    ...((name === 'propose' || name === 'proposeFixes') && { 201: replySchema }),
    default: errorReplySchema,
  };
  api.route({
    method,
    url: path,
    schema: {
      operationId: name,
      summary,
      response,
      ...(params && { params }),
      ...(query && { querystring: query }),
      ...(body && { body }),
    },
    async handler(request, reply) {
      if (method !== 'GET' || wouldHoldUpOthers(name, served())) await whenPrepared?.();
      const current = served();
      try {
        if (method !== 'GET') await current.store.whenUnlocked();
        return await handle(current, {
          params: request.params,
          query: request.query,
          body: request.body,
          created: () => reply.status(201),
          door: { token, publicUrl },
        });
      } catch (failure) {
        const error = explainFailure(failure, current.store.path);
        // The demo's advice is about the person's own store.
        if (!(error instanceof MemdeskError) || current.demo) throw error;
        throw new MemdeskError(error.code, namingStore(error.message, current.store.path), error.details);
      }
    },
  });
}
