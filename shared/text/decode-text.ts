/** UTF-16 with no byte order mark gives itself away by the zero byte beside each ASCII character. */
function encodingOf(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  if (first === 0xfe && second === 0xff) return 'utf-16be';
  const start = bytes.subarray(0, 400);
  const zerosAt = (parity: number): number => start.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  if (zerosAt(1) > start.length / 8) return 'utf-16le';
  return zerosAt(0) > start.length / 8 ? 'utf-16be' : 'utf-8';
}

/** A text file's contents however it was saved: UTF-8, UTF-16 or Windows-1252, with any line endings. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: encoding === 'utf-8' }).decode(bytes);
  } catch {
    // Streaming avoids a shortcut in some versions of Node that reads this encoding as Latin-1.
    text = new TextDecoder('windows-1252').decode(bytes, { stream: true });
  }
  return text.replace(/^\ufeff+/, '').replace(/(?<!\r)\r+\n|\r/g, '\n');
}
