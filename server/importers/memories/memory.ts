import type { CodingHost } from '../../../shared/coding-hosts.ts';
import type { ImportRow } from '../../../shared/schemas/imports.ts';
import type { Repo } from '../../store/tables/repos.ts';
import type { Encodings } from '../encodings.ts';
import type { GivenFile } from '../importer.ts';

/** What a person asks of any importer of memories. */
export interface Asked {
  userPeer?: string | undefined;
  assistantPeer?: string | undefined;
  encoding?: Encodings;
}

export interface AskedOfFile extends Asked {
  file: GivenFile;
}

type FactFields = 'kind' | 'status' | 'confidence' | 'created_at' | 'updated_at' | 'valid_until' | 'pinned' | 'shares';

/** One thing that another program remembers, in its own names. By default it is an active, private note. */
export interface Memory extends Partial<Pick<ImportRow<'facts'>, FactFields>> {
  content: string;
  /** What the source knows it by, even once it is reworded. Without one, it is known by its words. */
  key?: string | undefined;
  /** Its file or record, for a person to read. */
  origin: string;
  /** Whom it is about, if the source says. */
  person?: string | undefined;
  /** Who remembers it, if the source says. */
  agent?: string | undefined;
  isAboutAgent?: boolean;
  /** It is that repository's note. */
  repo?: Repo | undefined;
  /** More to keep beside the fact. */
  details?: Record<string, unknown>;
}

/** All that a source holds. */
export interface Collection {
  memories: Memory[];
  /** The origins that were read whole, or were deleted. What an earlier import had from them and is not here has gone. */
  origins: string[];
  /** Those of its names that may be the user's. Anyone else is a peer of their own. */
  people?: string[];
  /** Those of its agents that may be the user's own under another name. */
  agents?: string[];
  /** The coding agent whose files these are. */
  host?: CodingHost | undefined;
  teams?: ImportRow<'teams'>[];
  sessions?: ImportRow<'sessions'>[];
}

/** Kept beside an imported fact, to tell a change at the source from a local edit. */
export interface AsImported {
  /** Digests: of its origin, of that with the flags of the import, and of its words. */
  origin: string;
  batch: string;
  wording: string;
  person?: string | undefined;
  /** As the source wrote them, each with what it became here. */
  shares?: Record<string, string[]> | undefined;
  was_superseded?: true | undefined;
}

export type FactRow = ImportRow<'facts'> & { metadata: { as_imported: AsImported } };
