import { z } from 'zod';
import { isOnThisMachine } from './whereabouts.ts';

const EXAMPLE = 'such as https://memdesk.example.org';

function faultIn(text: string): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : null;
  // URL lets through a host with quotes or a star in it, which no browser would send.
  if (!url || !/^https?:$/.test(url.protocol) || !/^([\w.-]{1,253}|\[[\da-f:]+\])$/.test(url.hostname)) {
    return `must be the whole address of your proxy, ${EXAMPLE}`;
  }
  if (url.protocol === 'http:' && !isOnThisMachine(text)) {
    return 'must begin with https://, since plain http would show the token to the network';
  }
  if (url.username || url.password) return `must hold no user name or password, ${EXAMPLE}`;
  if (url.search || url.hash) return `must have nothing after the host and port, ${EXAMPLE}`;
  if (url.pathname !== '/') return `must have no path. Give Memdesk a host name or a port of its own, ${EXAMPLE}`;
  return undefined;
}

/** The address of the person's own proxy, spelt as a browser spells its Origin header. Empty is none. */
export const publicAddressSchema = z
  .string()
  .trim()
  .superRefine((text, context) => {
    const message = text === '' ? undefined : faultIn(text);
    if (message) context.addIssue({ code: 'custom', message });
  })
  .overwrite((text) => (text === '' || faultIn(text) ? text : new URL(text).origin));
