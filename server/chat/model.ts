import { randomUUID } from 'node:crypto';
import { MemdeskError } from '../../shared/errors.ts';
import { errorIn } from '../../shared/http-replies.ts';
import { LIMITS } from '../../shared/limits.ts';
import { parseStored } from '../store/query.ts';
import type { Api, ModelRequest, Piece, ToolCall } from './api.ts';
import { brokenStream, noModel, noServer, notAChatServer, refused } from './failures.ts';
import { OLLAMA } from './ollama.ts';
import { OPENAI } from './openai.ts';
import type { ChatSettings } from './settings.ts';

export interface Reply {
  text: string;
  calls: ToolCall[];
  /** Whether it ended because it ran out of tokens. */
  isCutShort: boolean;
}

/** What a server may lack, and how it says so. The request then goes again without it. */
const FEATURES = [
  { feature: 'tools', complaint: /support.*tools|tools?\b.*(support|requires)|(unknown|unrecognized).*tools/i },
  { feature: 'format', complaint: /format|schema|grammar/i },
] as const;

const EMBEDDING_MODEL = /embed|minilm|\bbge\b|rerank/i;

async function* linesOf(body: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let rest = '';
  for await (const bytes of body) {
    const lines = (rest + decoder.decode(bytes, { stream: true })).split('\n');
    rest = lines.pop() ?? '';
    if (rest.length > LIMITS.bodyBytes) return;
    yield* lines;
  }
  yield rest;
}

function addCalls(calls: ToolCall[], parts: Piece['calls'] = []): void {
  for (const { index = calls.length, id, name = '', args = '' } of parts) {
    const earlier = calls[index] && (!id || id === calls[index].id) ? calls[index] : undefined;
    if (earlier) Object.assign(earlier, { name: earlier.name || name, args: earlier.args + args });
    else calls.push({ id: id || `call_${randomUUID().slice(0, 8)}`, name, args });
  }
}

/** One model on one server. It remembers what the server has said that it cannot do. */
export class Model {
  name: string | undefined;
  readonly lacks = new Set<(typeof FEATURES)[number]['feature']>();
  private readonly api: Api;

  constructor(readonly settings: ChatSettings) {
    this.name = settings.model;
    this.api = { ollama: OLLAMA, openai: OPENAI }[settings.api];
  }

  /** Streams a reply's text to `onText`. A server's failure is a `MemdeskError`. */
  async ask(request: ModelRequest, signal: AbortSignal, onText: (text: string) => void = () => {}): Promise<Reply> {
    this.name ??= (await this.chatModels(signal))[0];
    if (!this.name) throw noModel(this.settings, undefined, []);
    const possible: ModelRequest = { ...request, parameters: { ...request.parameters, num_ctx: this.settings.window } };
    for (const feature of this.lacks) possible[feature] = undefined;
    const response = await this.send(this.api.chatPath, signal, this.api.body(this.name, possible));
    if (response.ok) return this.read(response, onText);

    const said = errorIn(parseStored(await response.text().catch(() => ''))) ?? '';
    const lacking = FEATURES.find(({ feature, complaint }) => possible[feature] && complaint.test(said));
    if (lacking) {
      this.lacks.add(lacking.feature);
      return this.ask(request, signal, onText);
    }
    if (response.status < 500 && /model.*(not found|not exist)|(unknown|invalid|no such) model/i.test(said))
      throw noModel(this.settings, this.name, await this.chatModels(signal).catch(() => []));
    throw refused(this.settings, response, said);
  }

  private async chatModels(signal: AbortSignal): Promise<string[]> {
    const response = await this.send(this.api.modelsPath, signal);
    const body = await response.text().catch(() => '');
    if (!response.ok) throw refused(this.settings, response, errorIn(parseStored(body)) ?? '');
    const names = this.api.models.safeParse(parseStored(body)).data;
    if (!names) throw notAChatServer(this.settings);
    return names.filter((name) => !EMBEDDING_MODEL.test(name));
  }

  private send(path: string, signal: AbortSignal, body?: object): Promise<Response> {
    const { baseUrl, key } = this.settings;
    return fetch(baseUrl + path, {
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
      headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
      // Memory goes to the address that the person named, and to no other.
      redirect: 'manual',
      signal,
    }).catch((error: unknown) => {
      throw noServer(this.settings, error);
    });
  }

  private async *piecesOf({ body }: Response): AsyncGenerator<Piece> {
    let count = 0;
    try {
      for await (const line of body ? linesOf(body) : []) {
        const payload = this.api.payloadOf(line);
        if (payload === undefined) continue;
        const error = errorIn(parseStored(payload));
        if (error !== undefined) throw brokenStream(this.settings, error);
        const piece = this.api.piece.safeParse(parseStored(payload)).data;
        if (!piece) break;
        count += 1;
        yield piece;
      }
    } catch (error) {
      throw error instanceof MemdeskError ? error : brokenStream(this.settings);
    }
    if (count === 0) throw notAChatServer(this.settings);
  }

  private async read(response: Response, onText: (text: string) => void): Promise<Reply> {
    const reply = { text: '', calls: [] };
    for await (const { text, calls, end } of this.piecesOf(response)) {
      if (text) onText(text);
      reply.text += text ?? '';
      addCalls(reply.calls, calls);
      if (end || reply.text.length > LIMITS.messageCharacters) return { ...reply, isCutShort: end !== 'done' };
    }
    throw brokenStream(this.settings);
  }
}
