import type { GivenFile } from '../importers/importer.ts';
import { type Peers, pairOf, peerRows } from '../importers/peers.ts';
import type { ImportSource } from '../importers/source.ts';
import { digest } from '../store/ids.ts';

/** A text file with a fact on each line. */
export function notesSource({ file, ...peers }: Peers & { file: GivenFile }): ImportSource {
  const pair = pairOf(peers);
  return {
    description: { kind: 'notes', file: file.name },
    title: `Import from the notes in ${file.name}`,
    async *read(report, store) {
      const lines = (await file.text()).split('\n').map((line) => line.trim());
      const notes = [...new Set(lines)].filter(Boolean);
      if (notes.length === 0) report.warn(`${file.name} holds no notes.`);
      yield {
        peers: peerRows(peers, 'notes', store),
        facts: notes.map((content) => ({
          id: `notes-${digest(pair.subject_peer_id, pair.observer_peer_id, content)}`,
          ...pair,
          kind: 'note',
          content,
          confidence: 1,
          status: 'active',
          source: 'notes',
          evidence_message_ids: [],
          metadata: {},
        })),
      };
    },
  };
}
