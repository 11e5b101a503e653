/** Reads a JSON column that any program may have written; `undefined` means that it is damaged. */
export function parseStored(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
