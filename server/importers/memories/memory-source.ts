import type { Change } from '../../../shared/changes/changes.ts';
import { MemdeskError } from '../../../shared/errors.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { shareOf } from '../../../shared/schemas/sharing.ts';
import { formatNumber, plural, quoted } from '../../../shared/text/text.ts';
import { blankStore } from '../../store/connection/open.ts';
import { digest } from '../../store/ids.ts';
import { getFact } from '../../store/tables/facts.ts';
import type { ImportSource, Report } from '../source.ts';
import { redacted } from '../without-secrets.ts';
import { Cast } from './cast.ts';
import { type Circles, circlesOf } from './circles.ts';
import { changesSince, earlierFacts, withEarlierIds } from './earlier.ts';
import type { Asked, Collection, FactRow, Memory } from './memory.ts';
import { distinctBy, withoutRepeats } from './repeats.ts';

const BATCH = 500;
const MOST = LIMITS.lineCharacters;
/** The rest, or as far as the last sentence that fits, or the last word, or the last whole character. */
const PART = new RegExp(
  String.raw`[^]{1,${MOST}}$|[^]{${MOST / 2},${MOST - 1}}(?:[.!?](?=\s)|[。\n])|[^]{1,${MOST}}(?=\s)|[^]{1,${MOST - 1}}[^\ud800-\udbff]`,
  'g',
);

export interface Reader {
  /** The importer's name, which is also its facts' `source`. */
  kind: string;
  /** Such as "Mem0". */
  program: string;
  place: string;
  /** Every memory has a key, so two in the same words are two, each with its own dates and readers. */
  hasKeys?: true;
  /** What to try if there is nothing there. */
  advice: string;
  collect(report: Report): Promise<Collection>;
}

export class NothingThere extends MemdeskError {
  constructor({ program, place, advice }: Reader) {
    super('invalid', `There are no ${program} memories in ${place}. ${advice}`);
  }
}

function partsOf({ content }: Memory, report: Report): string[] {
  const text = redacted(content, report).trim();
  if (text.length > MOST)
    report.warn(`${quoted(text)} is longer than ${formatNumber(MOST)} characters, so it is imported in parts.`);
  return (text.match(PART) ?? []).map((part) => part.trim()).filter(Boolean);
}

interface Making {
  source: string;
  cast: Cast;
  circles: Circles;
  report: Report;
  /** It takes the flags as they were given, since their defaults follow the store, and peers get merged. */
  idOf: (...parts: string[]) => string;
}

function rowsOf(memory: Memory, { source, cast, circles, report, idOf }: Making): FactRow[] {
  const { content: _, key, origin, person, agent, isAboutAgent, repo, details, shares = [], ...fields } = memory;
  const sharing = Object.fromEntries(shares.map((share) => [share, circles.sharesFor(share)]));
  const whose = [isAboutAgent ? 'agent' : 'person', person ?? '', agent ?? '', repo?.id ?? ''];
  return partsOf(memory, report).map((content, part) => ({
    id: `${source}-${key === undefined ? idOf(...whose, content) : idOf(key, String(part))}`,
    subject_peer_id: isAboutAgent ? cast.agent(agent) : cast.person(person),
    observer_peer_id: cast.agent(agent),
    kind: 'note',
    content,
    confidence: 1,
    status: 'active',
    source,
    evidence_message_ids: [],
    ...fields,
    shares: [...new Set([...Object.values(sharing).flat(), ...(repo ? [shareOf('repo', repo.id)] : [])])],
    ...(repo && { repo_name: repo.name }),
    metadata: {
      ...details,
      imported_from: origin,
      as_imported: {
        origin: digest(origin),
        batch: idOf(origin),
        wording: digest(content),
        person,
        shares: shares.length > 0 ? sharing : undefined,
        was_superseded: fields.status === 'superseded' || undefined,
      },
    },
  }));
}

/** An importer, from a function that reads all of another program's memories. So nothing is written unless all are sound. */
export function memorySource(reader: Reader, asked: Asked): ImportSource {
  const { kind: source, program, place } = reader;
  const idOf = (...parts: string[]): string => digest(asked.userPeer ?? '', asked.assistantPeer ?? '', ...parts);
  let changes: Change[] = [];
  return {
    description: { kind: source, path: place },
    title: `Import from ${program} in ${place}`,
    async *read(report, existing) {
      const store = existing ?? blankStore();
      const collection = await reader.collect(report);
      const earlier = earlierFacts(store, source);
      const goesByAnother = (peerId: string, name: string): boolean =>
        earlier.some(({ fact, was }) => fact.subject_peer_id === peerId && (was.person ?? name) !== name);
      const cast = new Cast({ ...asked, source, store, report, goesByAnother }, collection);
      const circles = circlesOf(store, collection.teams ?? [], cast, report);
      const making = { source, cast, circles, report, idOf };
      const read = withEarlierIds(
        earlier,
        collection.memories.flatMap((memory) => rowsOf(memory, making)),
      );
      changes = changesSince(store, earlier, read, new Set(collection.origins.map((origin) => idOf(origin))));
      if (read.length + changes.length === 0) throw new NothingThere(reader);

      const rows = reader.hasKeys ? distinctBy(read, ({ id }) => id) : withoutRepeats(store, read);
      const fresh = rows.filter(({ id }) => !getFact(store, id));
      warnOf(fresh, changes, report);
      // On a rerun, a team that was deleted here comes back only for a new memory that is shared with it.
      const teams = fresh.length === rows.length ? circles.teams : circles.neededBy(fresh);
      yield { ...cast.rows(), teams, sessions: collection.sessions ?? [] };
      for (let start = 0; start < rows.length; start += BATCH) yield { facts: rows.slice(start, start + BATCH) };
    },
    leftToReview: () =>
      changes.length > 0 ? [{ type: 'consolidation', changes, reason: `Changed in ${program} since its import` }] : [],
  };
}

function warnOf(fresh: FactRow[], changes: Change[], report: Report): void {
  const candidates = fresh.filter(({ status }) => status === 'candidate').length;
  if (candidates > 0)
    report.warn(
      `Instructions and daily notes stay out of the prompt until you promote them: ${plural(candidates, 'candidate')}.`,
    );
  if (changes.length > 0)
    report.warn(
      `The source has changed since an earlier import. Its facts stay as they are until you approve ${plural(changes.length, 'change')} in Review.`,
    );
}
