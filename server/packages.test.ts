import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import Fastify from 'fastify';
import { subset } from 'semver';
import { expect, test } from 'vitest';
import manifest from '../package.json' with { type: 'json' };
import lock from '../package-lock.json' with { type: 'json' };
import { scratchFolder } from './testing/desk.ts';

const packages = Object.entries<{ version: string; engines?: { node?: string }; resolved?: string }>(lock.packages);

test('every locked package accepts the oldest Node that Memdesk does', () => {
  const oldest = manifest.engines.node.replace('>=', '~');
  const refusing = packages.filter(([, { engines }]) => engines?.node && !subset(oldest, engines.node));
  expect(refusing.map(([path, { engines }]) => `${path} wants Node ${engines?.node}`)).toEqual([]);
});

test('the lock file names no registry', () => {
  expect(packages.filter(([, { resolved }]) => resolved)).toEqual([]);
});

test('Fastify works with the older content-disposition and cookie that package.json holds it to', async () => {
  const root = scratchFolder();
  writeFileSync(join(root, 'a.txt'), 'clay');
  const app = Fastify().register(fastifyStatic, { root });
  app.get('/file', (request, reply) =>
    reply.header('x-sent', request.headers.cookie).download('a.txt', 'my notes.txt'),
  );
  const { body, headers } = await app.inject({ url: '/file', cookies: { kiln: 'is hot' } });
  expect(body).toBe('clay');
  expect(headers).toMatchObject({
    'content-disposition': 'attachment; filename="my notes.txt"',
    'x-sent': 'kiln=is%20hot',
  });
});
