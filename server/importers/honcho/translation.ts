import type { ImportLists, ImportRow } from '../../../shared/schemas/imports.ts';
import { type Peer, peerKindSchema } from '../../../shared/schemas/rows.ts';
import { plural, quoted } from '../../../shared/text/text.ts';
import { parseTimestamp, toTimestamp } from '../../../shared/time.ts';
import { isSharedChat } from '../../review/identity/whose-turn.ts';
import { emptyLists } from '../../review/import/lists.ts';
import { digest } from '../../store/ids.ts';
import type { Store } from '../../store/store.ts';
import { resolvePeer } from '../../store/tables/peers.ts';
import { isMachineText, speechIn, withoutRecalledContext, withoutScaffolding } from '../conversation-text.ts';
import type { Report } from '../source.ts';
import { aliasFor, type IdentityMap } from './identity-map.ts';
import { localIds } from './local-ids.ts';
import { type HonchoMessage, type HonchoSummary, type Named, UNKNOWN } from './records.ts';

/** Honcho does not say who is an agent. hermes-local-memory goes by these names. */
const AGENT_NAMES = ['ai', 'assistant', 'hermes', 'ambrogio'];

export interface Origin {
  /** Begins each message's source id, and is the `source` in all metadata. */
  source: 'honcho-api' | 'honcho';
  workspace: string;
  identities: IdentityMap;
  /** The name under which Hermes writes to this workspace, if that is known. */
  agentName?: string;
}

type Statement = Pick<ImportRow<'facts'>, 'id' | 'kind' | 'source' | 'metadata'> & {
  observer: string;
  observed: string;
  content: string | null | undefined;
  session: string | null | undefined;
  created_at: string | null | undefined;
};

function isUploadedFile({ content, metadata }: HonchoMessage): boolean {
  return (
    (metadata.source === 'local_memory' && 'original_file' in metadata) || /^\s*<prior_memory_file>/.test(content ?? '')
  );
}

const IDENTITY_SEED = /^\s*<ai_identity_seed>/;
/** Hermes sends a long message in parts, and begins each later part with this. */
const CONTINUED = '[continued] ';
const OPENING_LENGTH = 500;

/** A gateway names a session `agent-<profile>-<platform>-<chat type>-…`, and a profile's name may hold hyphens. */
function scopeOf(name: string): 'group' | 'private' {
  const [, chatType = 'dm'] =
    /^agent-main-\w+-([a-z_]+)(?:-|$)/.exec(name) ??
    /^agent-.+?-\w+-(dm|group|channel|thread|forum)-/.exec(name.slice(0, 200)) ??
    [];
  return isSharedChat(chatType) ? 'group' : 'private';
}

function textOf(value: unknown): string | undefined {
  return value && (typeof value === 'string' || typeof value === 'number') ? String(value) : undefined;
}

/** Turns Honcho's objects into the store's rows, which gather until they are taken. */
export class Translation {
  private rows = emptyLists();
  private readonly peerIds = new Map<string, string>();
  private readonly kinds = new Map<string, Peer['kind']>();
  private readonly sessionIds = new Map<string, string>();
  private readonly cards = new Map<string, ImportRow<'cards'>>();
  private readonly newPeerId: (name: string) => string;
  private readonly newSessionId: (name: string) => string;
  private readonly provenance: Record<string, string>;
  private readonly oddities = { files: 0, recalled: 0, machine: 0, blank: 0, undated: 0 };
  /** By session, how the last message opened, if it was all Hermes' own. Its later parts do not show that. */
  private readonly notices = new Map<string, string>();

  constructor(
    private readonly origin: Origin,
    private readonly report: Report,
    private readonly store: Store | null,
  ) {
    this.newPeerId = localIds('peers', store);
    this.newSessionId = localIds('sessions', store);
    this.provenance = { source: origin.source, honcho_workspace: origin.workspace };
  }

  take(): ImportLists {
    const { rows } = this;
    this.rows = emptyLists();
    return rows;
  }

  /** The last rows. Cards wait until now, because several may land on one pair. */
  finish(): ImportLists {
    const { files, recalled, machine, blank, undated } = this.oddities;
    const warnings = [
      files > 0 &&
        `Left out ${plural(files, 'message')} holding a memory file that Hermes uploaded. "memdesk import hermes-markdown" imports those files.`,
      recalled > 0 && `Removed recalled context from ${plural(recalled, 'message')}.`,
      machine > 0 &&
        `Left out ${plural(machine, 'message')} that Hermes wrote itself, such as notices and identity seeds.`,
      blank > 0 && `Left out ${plural(blank, 'conclusion')} with no text.`,
      undated > 0 && `Could not read ${plural(undated, 'date')}; the time of the import stands in.`,
      ...this.origin.identities.idleEntries(this.peerIds),
    ];
    for (const warning of warnings) if (warning) this.report.warn(warning);
    return { ...this.take(), cards: [...this.cards.values()] };
  }

  isAgent(name: string): boolean {
    return this.kinds.get(this.peerId(name)) === 'ai';
  }

  peer({ id: name, metadata, created_at }: Named, moreMetadata: object = {}): string {
    const { identities, agentName } = this.origin;
    const mapped = identities.peerIdFor(name);
    const id = mapped ?? this.newPeerId(name);
    const alias = aliasFor(name);
    this.peerIds.set(name, id);
    this.rows.aliases.push({ alias, peer_id: id, source: 'honcho-import', confidence: 1, verified: false });

    const [byId, byAlias] = [id, alias].map((key) => this.store && resolvePeer(this.store, key));
    if (mapped && byAlias && byAlias.id !== byId?.id) {
      this.report.warn(
        `${quoted(name)} is already stored as ${byAlias.id}, and the identity map does not move what is there to ${id}. Merge the two on the Identity screen, or undo the earlier import first.`,
      );
    }
    if (this.kinds.has(id)) return id;

    const guess = name === agentName || AGENT_NAMES.includes(name.toLowerCase()) ? 'ai' : 'human';
    const kind =
      (byId ?? byAlias)?.kind ?? identities.kinds.get(id) ?? peerKindSchema.catch(guess).parse(metadata.kind);
    this.kinds.set(id, kind);
    this.rows.peers.push({
      id,
      source_name: name,
      display_name: identities.displayNames.get(id) ?? name,
      kind,
      metadata: { ...this.provenance, honcho_peer_name: name, honcho_metadata: metadata, ...moreMetadata },
      created_at: this.time(created_at),
      known_as: alias,
    });
    return id;
  }

  session({ id: name, metadata, created_at }: Named, lastMessageAt?: string | null): string {
    const id = this.newSessionId(name);
    this.sessionIds.set(name, id);
    this.rows.sessions.push({
      id,
      source_name: name,
      profile_id: this.origin.workspace,
      platform: textOf(metadata.platform) ?? (name.includes('telegram') ? 'telegram' : null),
      external_id: textOf(metadata.external_id) ?? /telegram-(?:dm|group)-(-?\d+)/.exec(name)?.[1] ?? null,
      title: textOf(metadata.title) ?? null,
      scope: scopeOf(name),
      metadata: { ...this.provenance, honcho_session_name: name, honcho_metadata: metadata },
      created_at: this.time(created_at),
      updated_at: this.time(lastMessageAt),
    });
    return id;
  }

  member(session: string, name: string, leftAt?: string | null): void {
    this.rows.session_peers.push({
      session_id: this.sessionId(session),
      peer_id: this.peerId(name),
      role: this.isAgent(name) ? 'assistant' : 'participant',
      left_at: this.time(leftAt) ?? null,
    });
  }

  message(session: string, message: HonchoMessage): void {
    const author = message.peer_id || message.peer_name || UNKNOWN;
    const content = this.speechOf(session, message, this.isAgent(author) ? withoutScaffolding : speechIn);
    if (content === null) return;
    const { source, workspace } = this.origin;
    this.rows.messages.push({
      session_id: this.sessionId(session),
      peer_id: this.peerId(author),
      role: this.isAgent(author) ? 'assistant' : 'user',
      content,
      source_message_id: `${source}:${message.id}`,
      created_at: this.time(message.created_at) ?? null,
      metadata: {
        source,
        honcho_workspace: workspace,
        honcho_message_id: message.id,
        honcho_session_name: session,
        honcho_peer_name: author,
        honcho_metadata: message.metadata,
      },
    });
  }

  summary(session: string, { content, message_id, summary_type, created_at }: HonchoSummary): void {
    if (content.trim() === '') return;
    const { source, workspace } = this.origin;
    this.rows.summaries.push({
      id: `${source}-summary-${digest(workspace, session, summary_type ?? '', content)}`,
      session_id: this.sessionId(session),
      content,
      covered_to_source_message_id: message_id ? `${source}:${message_id}` : null,
      model: summary_type ?? null,
      created_at: this.time(created_at),
    });
  }

  candidate({ observer, observed, content, session, created_at, metadata, ...fact }: Statement): void {
    if (!content?.trim()) {
      this.oddities.blank += 1;
      return;
    }
    const place = session && { honcho_session_name: session, session_id: this.sessionIds.get(session) };
    this.rows.facts.push({
      ...fact,
      subject_peer_id: this.peerId(observed),
      observer_peer_id: this.peerId(observer),
      content,
      confidence: 0.7,
      status: 'candidate',
      evidence_message_ids: [],
      metadata: { ...this.provenance, ...metadata, ...place },
      created_at: this.time(created_at),
    });
  }

  card(observer: string, target: string, lines: string[], source: string): void {
    if (lines.length === 0) return;
    const pair = { subject_peer_id: this.peerId(target), observer_peer_id: this.peerId(observer) };
    const key = JSON.stringify(pair);
    const earlier = this.cards.get(key);
    if (earlier) earlier.items.push(...new Set(lines.filter((line) => !earlier.items.includes(line))));
    else this.cards.set(key, { ...pair, scope: 'global', scope_id: '', items: [...lines], source });
  }

  /** What the speaker said, or `null` if the message is to be left out. */
  private speechOf(session: string, message: HonchoMessage, clean: (text: string) => string): string | null {
    if (isUploadedFile(message)) {
      this.oddities.files += 1;
      return null;
    }
    const sent = message.content ?? '';
    const own = withoutRecalledContext(sent);
    if (own !== sent) this.oddities.recalled += 1;
    if (own.trim() === '') return own === sent ? sent : null;

    const opening = own.startsWith(CONTINUED) ? this.notices.get(session) : undefined;
    const speech = IDENTITY_SEED.test(own) ? '' : clean(opening ? `${opening}\n${own.slice(CONTINUED.length)}` : own);
    if (speech === '' && isMachineText(own)) this.notices.set(session, own.slice(0, OPENING_LENGTH));
    else if (speech !== '' || !opening) this.notices.delete(session);
    if (speech !== '') return speech === own.trim() ? own : speech;
    this.oddities.machine += 1;
    return null;
  }

  private peerId(name: string): string {
    return this.peerIds.get(name) ?? this.peer(this.unlisted('peer', name));
  }

  private sessionId(name: string): string {
    return this.sessionIds.get(name) ?? this.session(this.unlisted('session', name));
  }

  private unlisted(what: string, name: string): Named {
    this.report.warn(`Honcho refers to the ${what} ${quoted(name)} but does not list it, so it was added.`);
    return { id: name, metadata: {} };
  }

  private time(text: string | null | undefined): string | undefined {
    if (!text) return undefined;
    // Postgres writes a whole-hour offset as +00.
    const date = parseTimestamp(text.replace(/(:\d\d(?:\.\d+)?[+-]\d\d)$/, '$1:00'));
    if (!Number.isNaN(date.getTime())) return toTimestamp(date);
    this.oddities.undated += 1;
    return undefined;
  }
}
