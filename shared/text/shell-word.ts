export function shellWord(word: string, isWindows: boolean): string {
  if (/^[\w./:-]+$/.test(word)) return word;
  return isWindows ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}
