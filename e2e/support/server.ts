import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { type RouteInput, type RouteName, type RouteReply, routes } from '../../shared/routes/table.ts';
import type { Sandbox } from './sandbox.ts';

export interface Server {
  /** As printed, with the token in the fragment. */
  url: string;
  origin: string;
  token: string;
  /** The address of one of the app's pages, with the token. */
  urlOf(path: string): string;
  /** A plain request that carries the token. */
  fetch(path: string, init?: RequestInit): Promise<Response>;
  /** Calls a route by name, and throws on an error reply. */
  api<Name extends RouteName>(name: Name, input?: Partial<RouteInput<Name>>): Promise<RouteReply<Name>>;
  stop(): Promise<void>;
}

const PRINTED_URL = /http:\/\/127\.0\.0\.1:\d+\/#token=\S+/;

/** Starts Node with `args`, as a server. */
export function startServer(sandbox: Sandbox, args: string[]): Promise<Server> {
  return awaitServer(spawn(process.execPath, args, { cwd: sandbox.folder, env: sandbox.env, stdio: 'pipe' }));
}

/** Waits for the URL that Memdesk prints once it listens. */
export async function awaitServer(child: ChildProcessWithoutNullStreams): Promise<Server> {
  const closed = once(child, 'close');
  const stderr = text(child.stderr);
  const stop = async () => {
    child.kill();
    await closed;
  };

  const deadline = setTimeout(() => child.kill('SIGKILL'), 60_000);
  try {
    for await (const line of createInterface(child.stdout)) {
      const url = PRINTED_URL.exec(line)?.[0];
      if (url) return { ...clientFor(url), stop };
    }
    throw new Error(`${child.spawnargs.join(' ')} ended without printing its URL:\n${await stderr}`);
  } finally {
    clearTimeout(deadline);
    child.stdout.resume();
  }
}

interface AnyInput {
  params?: Record<string, string>;
  query?: Record<string, string | number>;
  body?: unknown;
}

function clientFor(url: string): Omit<Server, 'stop'> {
  const { origin, hash } = new URL(url);
  const token = new URLSearchParams(hash.slice(1)).get('token') ?? '';

  const send: Server['fetch'] = (path, init) => {
    const headers = new Headers(init?.headers);
    if (!headers.has('authorization')) headers.set('authorization', `Bearer ${token}`);
    return fetch(origin + path, { ...init, headers });
  };

  async function api<Name extends RouteName>(name: Name, input = {}): Promise<RouteReply<Name>> {
    const { params = {}, query = {}, body }: AnyInput = input;
    const { method, path } = routes[name];
    const filled = path.replace(/:(\w+)/g, (_, key: string) => encodeURIComponent(params[key] ?? ''));
    const search = new URLSearchParams(Object.entries(query).map(([key, value]) => [key, String(value)]));
    const payload = body !== undefined && {
      body: JSON.stringify(body),
      headers: { 'content-type': 'application/json' },
    };
    const response = await send(`${filled}?${search.toString()}`, { method, ...payload });
    if (!response.ok) throw new Error(`${method} ${filled} replied ${response.status}: ${await response.text()}`);
    return (await response.json()) as RouteReply<Name>;
  }

  return { url, origin, token, urlOf: (path) => origin + path + hash, fetch: send, api };
}
