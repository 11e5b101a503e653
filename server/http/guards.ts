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

const NAME_THE_PROXY =
  'If that is your own proxy, enter its address under Settings, or start "memdesk serve" with --public-url.';

/** A proxy may drop the port, as nginx's $host does, or spell out the default one. */
function namesHostOf(address: string | null, host: string): boolean {
  if (!address) return false;
  const { hostname, port, protocol } = new URL(address);
  return [hostname, `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`].includes(host.toLowerCase());
}

/**
 * Caddy and Tailscale pass on the browser's Host, and nginx sends the loopback one with the browser's Origin.
 * X-Forwarded-* is never read, since anyone can send it.
 */
export function checkOrigin({ host = '', origin }: IncomingHttpHeaders, publicAddress: () => string | null): void {
  const isLoopback = LOOPBACK_HOST.test(host);
  if (!isLoopback && !namesHostOf(publicAddress(), host)) {
    throw new MemdeskError(
      'forbidden',
      `The Host header is ${quoted(host)}. Memdesk answers only at 127.0.0.1, localhost and its public address. ${NAME_THE_PROXY}`,
    );
  }
  if (origin === undefined || (isLoopback && origin === `http://${host}`)) return;
  if (origin.toLowerCase() !== publicAddress()) {
    throw new MemdeskError(
      'forbidden',
      `The Origin header is ${quoted(origin)}. Only Memdesk's own page may call it from a browser. ${NAME_THE_PROXY}`,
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
