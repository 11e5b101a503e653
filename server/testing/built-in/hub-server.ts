// A stand-in for the model hub, on loopback. It gives the real model's files under any name, through a redirect.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { realModelFolder } from '../real-model.ts';

/** `hold` sends half and waits for `release`. `other` is a file that is no model, but has the checksum that is named. */
export type HubFault = 'cut' | 'hold' | 'corrupt' | 'longer' | 'other' | 'loop' | number;

export interface HubServer {
  url: string;
  /** Each file that was asked for, as `owner/model/file`. */
  requests: string[];
  /** It strikes the weights, which come last. */
  fault: HubFault | null;
  release(): void;
  close(): void;
}

const OTHER = Buffer.from('not a model');

export async function startHubServer(): Promise<HubServer> {
  const folder = await realModelFolder();
  const held: (() => void)[] = [];

  function send(response: ServerResponse, bytes: Buffer, fault: HubFault | null): void {
    if (fault === 'longer') return void response.writeHead(200).end(Buffer.concat([bytes, OTHER]));
    const half = bytes.length >> 1;
    if (fault === 'corrupt') bytes.fill(7, half, half + 8);
    const finish = (): void => void response.end(bytes.subarray(half));
    // As the hub compresses small files, their size is not known ahead.
    response.writeHead(200, bytes.length > 1e6 ? { 'content-length': bytes.length } : {});
    response.write(bytes.subarray(0, half), () => fault === 'cut' && response.destroy());
    if (fault === 'hold') held.push(finish);
    else if (fault !== 'cut') finish();
  }

  const server = createServer(({ url = '' }, response) => {
    const [, model, file] = /^\/(?:(.+)\/resolve\/main|files)\/(tokenizer\w*\.json|onnx\/\w+\.onnx)$/.exec(url) ?? [];
    if (!file) return void response.writeHead(404).end();
    if (model) hub.requests.push(`${model}/${file}`);
    const fault = file.endsWith('.onnx') ? hub.fault : null;
    if (typeof fault === 'number') return void response.writeHead(fault).end();
    const bytes = fault === 'other' ? OTHER : readFileSync(join(folder, file));
    if (!model && fault !== 'loop') return send(response, bytes, fault);
    const checksum = createHash('sha256').update(bytes).digest('hex');
    response.writeHead(302, { location: `/files/${file}`, 'x-linked-etag': `"${checksum}"` }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const hub: HubServer = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [],
    fault: null,
    release() {
      for (const finish of held.splice(0)) finish();
    },
    close: () => server.close().closeAllConnections(),
  };
  return hub;
}
