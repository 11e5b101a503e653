// A phone discards a tab without asking, so what the server has not confirmed is kept with the tab until it has.

/** Undefined removes it. */
export function keepInTab(name: string, value: unknown): void {
  try {
    if (value === undefined) sessionStorage.removeItem(`memdesk.${name}`);
    else sessionStorage.setItem(`memdesk.${name}`, JSON.stringify(value));
  } catch {
    // Without storage, the warning on leaving the page is all that guards it.
  }
}

export function keptInTab(name: string): unknown {
  try {
    return JSON.parse(sessionStorage.getItem(`memdesk.${name}`) ?? '');
  } catch {
    return undefined;
  }
}
