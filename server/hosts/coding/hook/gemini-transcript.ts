import { createReadStream, statSync } from 'node:fs';

// Gemini CLI has no event for a finished compression, but writes the summary to its transcript.

const SUMMARY_TAG = '<state_snapshot>';

export interface TranscriptNews {
  bytes: number;
  isCompressed: boolean;
}

/** What has been added since it had `seenBytes`. Nothing counts as added at the first look. */
export async function transcriptNews(path: string, seenBytes: number | undefined): Promise<TranscriptNews> {
  const stats = statSync(path, { throwIfNoEntry: false });
  const bytes = stats?.isFile() ? stats.size : 0;
  if (seenBytes === undefined || bytes === 0 || bytes === seenBytes) return { bytes, isCompressed: false };
  let tail = '';
  for await (const piece of createReadStream(path, { start: bytes < seenBytes ? 0 : seenBytes, encoding: 'latin1' })) {
    tail = tail.slice(-SUMMARY_TAG.length) + String(piece);
    if (tail.includes(SUMMARY_TAG)) return { bytes, isCompressed: true };
  }
  return { bytes, isCompressed: false };
}
