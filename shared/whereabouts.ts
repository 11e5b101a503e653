// Whether what is sent to a model's server stays on this machine.

export function isOnThisMachine(url: string): boolean {
  return URL.canParse(url) && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

/** Ollama relays requests for such a model to its maker's servers, from whatever address it listens on. */
export function isCloudModel(name: string): boolean {
  return /[:-]cloud(:latest)?$/i.test(name.trim());
}
