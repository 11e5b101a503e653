import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import { waitAskedFor } from '../../../shared/http-replies.ts';
import { describeIssues, plainWords } from '../../../shared/text/issues.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import { isObject } from '../../../shared/text/read-json.ts';
import { quoted, shorten } from '../../../shared/text/text.ts';
import type { Report } from '../source.ts';

/** Every call that Memdesk can make. Many of Honcho's others create what they are asked for, and differ only by a suffix. */
const READ_ONLY_CALLS = {
  workspaces: ['POST', 'list'],
  peers: ['POST', '{workspace}/peers/list'],
  sessions: ['POST', '{workspace}/sessions/list'],
  members: ['GET', '{workspace}/sessions/{name}/peers'],
  messages: ['POST', '{workspace}/sessions/{name}/messages/list'],
  summaries: ['GET', '{workspace}/sessions/{name}/summaries'],
  conclusions: ['POST', '{workspace}/conclusions/list'],
  card: ['GET', '{workspace}/peers/{name}/card'],
  backlog: ['GET', '{workspace}/queue/status'],
} as const;

export interface Call {
  route: keyof typeof READ_ONLY_CALLS;
  /** The session or peer in the path. */
  name?: string;
  query?: Record<string, string>;
  filters?: object;
}

const TIMEOUT_MS = 60_000;
const RETRIES = 4;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 300_000;
const PASSING_STATUSES = [429, 500, 502, 503, 504];
const RERUN = 'Run the import again later; it continues where it stopped.';

function failure(message: string): MemdeskError {
  return new MemdeskError('invalid', message);
}

/** No message repeats the text, which may hold a password. */
export function parseBaseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url || !/^https?:$/.test(url.protocol))
    throw failure('The Honcho URL must begin with http:// or https://, as in http://localhost:8000/v3.');
  if (url.username || url.password || url.search || url.hash)
    throw failure('The Honcho URL must not hold a user name, password or query. Put the key in HONCHO_API_KEY.');
  url.pathname = url.pathname.replace(/(?<!\/)\/+$/, '') || '/v3';
  return url;
}

export class HonchoClient {
  readonly baseUrl: string;
  private hasAnswered = false;

  constructor(
    baseUrl: URL,
    readonly workspace: string,
    private readonly apiKey: string | undefined,
  ) {
    this.baseUrl = baseUrl.href;
    // fetch would refuse such a header with a message that quotes it.
    if (apiKey && /[^!-~]/.test(apiKey))
      throw failure('The Honcho key holds a space or a character that no key has. Copy it again.');
  }

  /** The reply, or `undefined` for a 404. */
  async ask<Reply>(call: Call, schema: z.ZodType<Reply>, report: Report): Promise<Reply | undefined> {
    const { status, text } = await this.send(call, report);
    if (status === 404) return undefined;
    const json = parseStored(text);
    if (status !== 200) throw failure(this.explain(call, status, json));
    if (!isObject(json)) throw this.notHoncho('its reply is not a JSON object');
    const reply = schema.safeParse(json, { error: plainWords });
    if (reply.success) return reply.data;
    throw this.notHoncho(this.withoutKey(describeIssues(reply.error, call.route)[0] ?? ''));
  }

  notHoncho(sign: string): MemdeskError {
    return failure(
      `${this.baseUrl} does not answer like Honcho's API: ${sign}. Check the URL, which ends in the version, as in http://localhost:8000/v3.`,
    );
  }

  private urlOf({ route, name = '', query }: Call): string {
    const path = READ_ONLY_CALLS[route][1].replace(/\{(\w+)\}/g, (_, part) => {
      const value = part === 'name' ? name : this.workspace;
      // No encoding keeps dots from changing the path, and with it the route. Half a character has no encoding.
      if (/^\.{0,2}$/.test(value) || !value.isWellFormed())
        throw failure(`${quoted(value)} cannot be the name of anything in Honcho's API.`);
      return encodeURIComponent(value);
    });
    return `${this.baseUrl}/workspaces/${path}${query ? `?${new URLSearchParams(query).toString()}` : ''}`;
  }

  private async send(call: Call, report: Report): Promise<{ status: number; text: string }> {
    const url = this.urlOf(call);
    const [method] = READ_ONLY_CALLS[call.route];
    const body = method === 'POST' ? JSON.stringify({ filters: call.filters }) : undefined;
    const headers = {
      accept: 'application/json',
      ...(body && { 'content-type': 'application/json' }),
      ...(this.apiKey && { authorization: `Bearer ${this.apiKey}` }),
    };
    for (let attempt = 0; ; attempt += 1) {
      let wait = FIRST_WAIT_MS * 2 ** attempt;
      const timeout = new AbortController();
      const timer = setTimeout(() => timeout.abort(new Error('no answer within a minute')), TIMEOUT_MS);
      try {
        const response = await fetch(url, { method, headers, body, redirect: 'manual', signal: timeout.signal });
        const reply = { status: response.status, text: await response.text() };
        this.hasAnswered = true;
        wait = waitAskedFor(response) ?? wait;
        if (!PASSING_STATUSES.includes(reply.status) || attempt === RETRIES || wait > LONGEST_WAIT_MS) return reply;
      } catch (error) {
        // A server that has never answered is more likely a wrong URL than a passing fault.
        if (!this.hasAnswered || attempt === RETRIES) throw this.unreachable(error);
      } finally {
        clearTimeout(timer);
      }
      report.progress(`Honcho is not ready. Trying again in ${Math.ceil(wait / 1000)} s`);
      await sleep(wait);
    }
  }

  private unreachable(error: unknown): MemdeskError {
    const cause = error instanceof Error && error.cause ? error.cause : error;
    const reason = this.withoutKey(messageOf(cause).trim() || 'the connection failed');
    const next = this.hasAnswered ? RERUN : 'Check the URL, and that the server is running.';
    return failure(`Cannot reach Honcho at ${this.baseUrl} (${reason}). ${next}`);
  }

  private explain({ route }: Call, status: number, json: unknown): string {
    if (status === 401 || status === 403) {
      return this.apiKey
        ? `Honcho refused the key (${status}). It may be mistyped or expired, and it must cover the whole workspace ${quoted(this.workspace)}.`
        : `Honcho wants a key (${status}). Give one, or put it in HONCHO_API_KEY.`;
    }
    if (status >= 300 && status < 400)
      return `${this.baseUrl} redirects elsewhere (${status}), and the key is not sent on. Give the URL of the API itself; it may need https.`;
    if (status === 405) return this.notHoncho('it refuses the method (405)').message;
    const detail =
      isObject(json) && json.detail ? `: ${shorten(this.withoutKey(JSON.stringify(json.detail)), 200)}` : '';
    const next = PASSING_STATUSES.includes(status) ? RERUN : 'Check the URL and the workspace.';
    return `Honcho answered ${status} when asked for ${route}${detail}. ${next}`;
  }

  private withoutKey(text: string): string {
    return this.apiKey ? text.replaceAll(this.apiKey, '[key]') : text;
  }
}
