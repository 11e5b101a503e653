// Whether what is sent to a model's server stays on this machine.

/** A password or a query would be repeated in messages and on the page. */
export function isEndpoint(text: string): boolean {
  const url = URL.canParse(text) ? new URL(text) : null;
  return url !== null && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search;
}

export function isOnThisMachine(url: string): boolean {
  return URL.canParse(url) && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

/** Ollama relays requests for such a model to its maker's servers, from whatever address it listens on. */
export function isCloudModel(name: string): boolean {
  return /[:-]cloud(:latest)?$/i.test(name.trim());
}
