// A stand-in for an OpenAI-compatible embeddings endpoint, on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

/** Texts are near each other if they have words of the same topics. */
const TOPICS = [
  /programming|python|javascript|cod(e|ing)/i,
  /pet|cat|dog|newt/i,
  /food|eat|fig|soup|vegan/i,
  /boat|row|sail|kayak/i,
];

export interface EmbeddingsRequest {
  model: string;
  input: string[];
  authorization: string | undefined;
}

/** `hang` never answers, and `cut` ends the connection in the middle of the reply. */
export type Fault =
  { status: number; body?: unknown; headers?: Record<string, string> } | { size: number } | 'hang' | 'cut';

export interface EmbeddingsServer {
  url: string;
  requests: EmbeddingsRequest[];
  /** Each request takes the first of these, and `null` lets it through. */
  faults: (Fault | null)[];
  /** The status with which a request is refused if it holds this text, if any. */
  refuses: (text: string) => number | false;
  close(): void;
}

function vectorOf(text: string, model: string, size = 40): number[] {
  const topics = TOPICS.map((topic) => Number(topic.test(text)));
  // A text with no topic is near nothing but itself.
  const own = TOPICS.length + (text.length % (size - TOPICS.length));
  const vector = Array.from({ length: size }, (_, index) => topics[index] ?? (index === own ? 0.3 : 0));
  return model === 'reversed' ? vector.reverse() : vector;
}

export async function startEmbeddingsServer(embed = vectorOf): Promise<EmbeddingsServer> {
  const requests: EmbeddingsRequest[] = [];
  const faults: EmbeddingsServer['faults'] = [];
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      const { model, input } = body as EmbeddingsRequest;
      requests.push({ model, input, authorization: request.headers.authorization });
      const fault = request.url === '/v1/embeddings' ? faults.shift() : { status: 404 };
      if (fault === 'hang') return;
      if (fault === 'cut') return void response.write('{"data": [', () => response.destroy());
      if (fault && 'status' in fault)
        return void response.writeHead(fault.status, fault.headers).end(JSON.stringify(fault.body ?? {}));
      const refusal = input.map(endpoint.refuses).find(Boolean);
      if (refusal) return void response.writeHead(refusal).end(JSON.stringify({ error: 'the input is too large' }));
      // The API promises no order but that of `index`.
      const data = input.map((text, index) => ({ index, embedding: embed(text, model, fault?.size) })).reverse();
      response.end(JSON.stringify({ data }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = (): void => server.close().closeAllConnections();
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const endpoint: EmbeddingsServer = { url, requests, faults, refuses: () => false, close };
  return endpoint;
}
