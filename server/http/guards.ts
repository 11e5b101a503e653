import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { MemdeskError } from '../../shared/errors.ts';
import { quoted } from '../../shared/text/text.ts';

// Any web page can send requests to a loopback port, and with DNS rebinding can read the replies.
// The Host check stops the second, the Origin check the first, and the token other users of the machine.

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export const SECURITY_HEADERS = {
  'content-security-policy':
    "default-src 'self'; base-uri 'none'; object-src 'none'; form-action 'none'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

export function checkOrigin({ host = '', origin }: IncomingHttpHeaders): void {
  if (!LOOPBACK_HOST.test(host)) {
    throw new MemdeskError(
      'forbidden',
      `The Host header is ${quoted(host)}. Memdesk answers only at 127.0.0.1 or localhost.`,
    );
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new MemdeskError(
      'forbidden',
      `The Origin header is ${quoted(origin)}. Only Memdesk's own page may call it from a browser.`,
    );
  }
}

export function checkToken({ authorization = '' }: IncomingHttpHeaders, token: string): void {
  const hash = (text: string): Buffer => createHash('sha256').update(text).digest();
  const [, given = ''] = /^Bearer +(.+)$/i.exec(authorization) ?? [];
  if (timingSafeEqual(hash(given), hash(token))) return;
  throw new MemdeskError(
    'unauthorized',
    `The token is ${given ? 'wrong' : 'missing'}. Open the link that "memdesk serve" printed, or send its token as "Authorization: Bearer TOKEN".`,
  );
}
