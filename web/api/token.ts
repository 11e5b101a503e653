import { keep, recalled } from './browser-storage.ts';

const STORAGE_KEY = 'memdesk.token';

/** Moves a token from the address into storage, so that it is not bookmarked or shared. True if there was one. */
export function takeTokenFromAddress(): boolean {
  const token = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token');
  if (!token) return false;
  keep(STORAGE_KEY, token);
  history.replaceState(history.state, '', location.pathname + location.search);
  return true;
}

export function currentToken(): string | null {
  return recalled(STORAGE_KEY);
}
