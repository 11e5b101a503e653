import { LIMITS } from '../../../shared/limits.ts';
import type { Omission } from '../../../shared/schemas/context.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { statementForm } from '../../../shared/text/text.ts';
import { cached } from '../../store/cached.ts';
import type { Store } from '../../store/store.ts';
import { lastingFacts, latestFacts, pinnedFacts } from '../../store/tables/prompt-facts.ts';
import { zoneOf } from '../../store/tables/validity.ts';
import type { VisibleFacts } from '../visibility.ts';
import { factTexts, type Wording } from './context-lines.ts';
import type { Section, Style } from './layout.ts';
import { costOf, type Room } from './room.ts';

/** Kinds of fact that stay true for years, as agents and importers name them. */
const LASTING_KINDS = 'identity personal preference relation relationship health constraint user_profile'.split(' ');
/** The background is read to this depth, and further only while that is less than the budget holds. */
const DEPTH = { first: 80, last: 2_000 };
/** After this many facts that did not fit, the room is full. One or two may only have been long. */
const MOST_MISSES = 8;

/** A fact as it would be told. */
interface Telling {
  fact: Fact;
  text: string;
  /** Equal for facts that say the same of one subject. */
  statement: string;
}

function tellingsOf(store: Store, facts: readonly Fact[], wording: Wording): Telling[] {
  return factTexts(store, facts, wording).map(({ fact, text }) => ({
    fact,
    text,
    statement: `${fact.subject_peer_id} ${statementForm(fact.content.slice(0, LIMITS.lineCharacters))}`,
  }));
}

const pinsFor = cached('memory changes', (store, visible: VisibleFacts, wording: Wording) =>
  tellingsOf(store, pinnedFacts(store, visible), wording),
);

const newestFor = cached('memory changes', (store, visible: VisibleFacts, wording: Wording, depth: number) =>
  tellingsOf(store, latestFacts(store, visible, depth), wording),
);

/** The most lasting and the most recent facts, by turns. */
const backgroundFor = cached('memory changes', (store, visible: VisibleFacts, wording: Wording, depth: number) => {
  const recent = newestFor(store, visible, wording, depth);
  const lasting = tellingsOf(store, lastingFacts(store, visible, LASTING_KINDS, depth), wording);
  const byTurns = new Map(recent.flatMap((one, at) => [lasting[at] ?? one, one]).map((one) => [one.fact.id, one]));
  return { tellings: [...byTurns.values()], isAll: recent.length < depth };
});

/** Puts facts into one context, each statement once, and keeps the reason for each that it turns away. */
export class FactChooser {
  readonly omitted = new Map<string, Omission['reason']>();
  /** The tokens that facts other than pins have taken. */
  spent = 0;
  private readonly wording: Wording;
  private readonly toldBy = new Map<string, string>();

  constructor(
    private readonly store: Store,
    private readonly visible: VisibleFacts,
    private readonly room: Room,
    style: Style,
    private readonly objection: (fact: Fact) => Omission['reason'] | false,
  ) {
    this.wording = { reader: visible.reader, style, zone: zoneOf(store) };
  }

  /** Without those that have been told. */
  worded(facts: readonly Fact[]): Telling[] {
    const told = new Set(this.toldBy.values());
    return tellingsOf(
      this.store,
      facts.filter(({ id }) => !told.has(id)),
      this.wording,
    );
  }

  pins(): Telling[] {
    return pinsFor(this.store, this.visible, this.wording);
  }

  /** The newest that say different things. */
  newest(count: number): Telling[] {
    const all = newestFor(this.store, this.visible, this.wording, DEPTH.first);
    return all.filter((one) => one === all.find(({ statement }) => statement === one.statement)).slice(0, count);
  }

  /** What is told whatever the topic, without the pins that overflowed. `fits` if that is every fact, and has room. */
  background(depth = DEPTH.first): { tellings: Telling[]; fits: boolean } {
    const { tellings, isAll } = backgroundFor(this.store, this.visible, this.wording, depth);
    const unpinned = tellings.filter(({ fact }) => this.omitted.get(fact.id) !== 'pins_overflow');
    const fits = this.hasRoomFor(unpinned);
    return fits && !isAll && depth < DEPTH.last ? this.background(depth * 5) : { tellings: unpinned, fits };
  }

  /** Tells them in order, within `allowance` tokens. Those that do not fit are omitted for `reason`. */
  tell(
    tellings: readonly Telling[],
    section: Section,
    allowance: number,
    reason: Omission['reason'] = 'over_budget',
  ): void {
    const before = this.room.left;
    let misses = 0;
    for (const { fact, text, statement } of tellings) {
      if (misses === MOST_MISSES && section !== 'pinned') break;
      const teller = this.toldBy.get(statement);
      if (teller === fact.id) continue;
      const why = this.objection(fact) || (teller !== undefined && 'duplicate');
      const left = Math.min(allowance - (before - this.room.left), this.room.left);
      if (why) this.omitted.set(fact.id, why);
      else if (this.room.take({ text, section, fact_id: fact.id }, left)) {
        this.toldBy.set(statement, fact.id);
        this.omitted.delete(fact.id);
      } else {
        misses += 1;
        if (this.omitted.get(fact.id) !== 'pins_overflow') this.omitted.set(fact.id, reason);
      }
    }
    if (section !== 'pinned') this.spent += before - this.room.left;
  }

  private hasRoomFor(tellings: readonly Telling[]): boolean {
    const counted = new Set(this.toldBy.keys());
    let left = this.room.left;
    for (const { fact, text, statement } of tellings) {
      if (!counted.has(statement) && !this.objection(fact)) left -= costOf(text);
      if (left < 0) return false;
      counted.add(statement);
    }
    return true;
  }
}
