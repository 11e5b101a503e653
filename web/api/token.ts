const STORAGE_KEY = 'memdesk.token';

// Holds the token for this page when the browser refuses storage.
let unstored: string | null = null;

export function keepToken(token: string): void {
  try {
    localStorage.setItem(STORAGE_KEY, token);
  } catch {
    unstored = token;
  }
}

export function tokenIn(link: string): string | null {
  const [, fragment = ''] = /#(.*)/.exec(link.trim()) ?? [];
  return new URLSearchParams(fragment.replaceAll('+', '%2B')).get('token');
}

/** A browser never sends the fragment, so no proxy's log gets the token. */
export function signInLink(address: string): string {
  return `${address}/#token=${encodeURIComponent(currentToken() ?? '')}`;
}

/** Moves a token from the address into storage, so that it is not bookmarked or shared. True if there was one. */
export function takeTokenFromAddress(): boolean {
  const token = tokenIn(location.hash);
  if (!token) return false;
  keepToken(token);
  history.replaceState(history.state, '', location.pathname + location.search);
  return true;
}

export function currentToken(): string | null {
  try {
    return unstored ?? localStorage.getItem(STORAGE_KEY);
  } catch {
    return null;
  }
}
