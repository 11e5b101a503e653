import { randomUUID } from 'node:crypto';
import { MemdeskError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import { parseStored } from '../../shared/text/parse-stored.ts';
import { isCloudModel, isOnThisMachine } from '../../shared/whereabouts.ts';
import { type NoAnswer, openStream } from '../net/request.ts';
import type { Api, ListedModel, ModelRequest, Piece, ToolCall } from './chat-api.ts';
import { brokenStream, noModel, noServer, notAChatServer, onlyCloudModels, refused } from './chat-failures.ts';
import type { ModelSettings } from './chat-server.ts';
import { errorIn } from './error-body.ts';
import { OLLAMA } from './ollama.ts';
import { OPENAI } from './openai.ts';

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

/** The patterns that read a server's complaint are slow on a long one. */
const COMPLAINT_LENGTH = 2_000;
const LISTING_MS = 10_000;

const namesOf = (models: ListedModel[]): string[] => models.map(({ name }) => name);
const tagged = (name: string): string => (name.includes(':') ? name : `${name}:latest`).toLowerCase();
const soon = (signal: AbortSignal): AbortSignal => AbortSignal.any([signal, AbortSignal.timeout(LISTING_MS)]);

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
  private isChosen = false;

  constructor(
    readonly settings: ModelSettings,
    private readonly warn: (text: string) => void,
  ) {
    this.name = settings.model;
    this.api = { ollama: OLLAMA, openai: OPENAI }[settings.api];
  }

  /** Streams a reply's text to `onText`. A server's failure is a `MemdeskError`. */
  async ask(request: ModelRequest, signal: AbortSignal, onText: (text: string) => void = () => {}): Promise<Reply> {
    if (!this.isChosen || !this.name) this.name = await this.choose(signal);
    const possible: ModelRequest = { ...request, parameters: { ...request.parameters, num_ctx: this.settings.window } };
    for (const feature of this.lacks) possible[feature] = undefined;
    const response = await this.send(
      this.settings.baseUrl + this.api.chatPath,
      signal,
      this.api.body(this.name, possible),
    );
    // Not sooner: a server that was down could not say where the model runs.
    this.isChosen = true;
    if (response.ok) return this.read(response, onText);

    const said = (errorIn(parseStored(await response.text().catch(() => ''))) ?? '').slice(0, COMPLAINT_LENGTH);
    const lacking = FEATURES.find(({ feature, complaint }) => possible[feature] && complaint.test(said));
    if (lacking) {
      this.lacks.add(lacking.feature);
      return this.ask(request, signal, onText);
    }
    if (response.status < 500 && /model.*(not found|not exist)|(unknown|invalid|no such) model/i.test(said))
      throw noModel(
        this.settings,
        this.name,
        namesOf(await this.chatModels(signal).catch(() => [])).filter((name) => !isCloudModel(name)),
      );
    throw refused(this.settings, response, said);
  }

  /** Before anything is sent: takes the first model that is not relayed, or says so if the named one is. */
  private async choose(signal: AbortSignal): Promise<string> {
    const named = this.settings.model;
    if (named === undefined) {
      const models = await this.chatModels(signal);
      const own = models.find(({ isRelayed }) => !isRelayed);
      if (own) return own.name;
      throw models.length > 0 ? onlyCloudModels(this.settings, namesOf(models)) : noModel(this.settings, undefined, []);
    }
    // The person has been told already of a server that is elsewhere, and not every server lists its models.
    const needsList = isOnThisMachine(this.settings.baseUrl) && !isCloudModel(named);
    const models = needsList ? await this.chatModels(soon(signal)).catch(() => []) : [];
    if (isCloudModel(named) || models.some(({ name, isRelayed }) => isRelayed && tagged(name) === tagged(named)))
      this.warn(`${named} is a cloud model: your messages and what is remembered about you will leave this machine.`);
    return named;
  }

  private async chatModels(signal: AbortSignal): Promise<ListedModel[]> {
    const listed = await this.list(this.api, this.settings.baseUrl, signal);
    // Ollama's names have tags. Only its own API tells a cloud model that has been copied to another name.
    const isOllama = this.api !== OLLAMA && listed.some(({ name }) => name.includes(':'));
    const root = this.settings.baseUrl.replace(/\/v1$/, '');
    const tags = isOllama && isOnThisMachine(root) ? await this.list(OLLAMA, root, soon(signal)).catch(() => []) : [];
    const relayed = namesOf([...listed, ...tags].filter(({ isRelayed }) => isRelayed));
    return listed
      .filter(({ name }) => !EMBEDDING_MODEL.test(name))
      .map(({ name }) => ({ name, isRelayed: isCloudModel(name) || relayed.includes(name) }));
  }

  private async list(api: Api, baseUrl: string, signal: AbortSignal): Promise<ListedModel[]> {
    const response = await this.send(baseUrl + api.modelsPath, signal);
    const body = await response.text().catch(() => '');
    if (!response.ok) throw refused(this.settings, response, errorIn(parseStored(body)) ?? '');
    const models = api.models.safeParse(parseStored(body)).data;
    if (!models) throw notAChatServer(this.settings);
    return models;
  }

  private send(url: string, signal: AbortSignal, body?: object): Promise<Response> {
    return openStream({ url, body, key: this.settings.key, signal }).catch((error: NoAnswer) => {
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
