const STORAGE_KEY = 'memdesk.token';

// Holds the token for this page when the browser refuses storage.
let unstored: string | null = null;

/** Moves a token from the address into storage, so that it is not bookmarked or shared. True if there was one. */
export function takeTokenFromAddress(): boolean {
  const token = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token');
  if (!token) return false;
  try {
    localStorage.setItem(STORAGE_KEY, token);
  } catch {
    unstored = token;
  }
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
