import { LIMITS } from '../../../shared/limits.ts';
import type { ContextLine, Omission } from '../../../shared/schemas/context.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { statementForm } from '../../../shared/text/text.ts';
import { cached } from '../../store/cached.ts';
import type { Store } from '../../store/store.ts';
import { latestFacts, pinnedFacts } from '../../store/tables/prompt-facts.ts';
import { zoneOf } from '../../store/tables/validity.ts';
import type { VisibleFacts } from '../visibility.ts';
import { factText, type Wording } from './context-lines.ts';
import type { Section, Style } from './layout.ts';
import { costOf, type Room } from './room.ts';

/** Kinds of fact that stay true for years, as agents and importers name them. */
const LASTING_KINDS = 'identity personal preference relation relationship health constraint user_profile'.split(' ');
/** The background is read in pages of these sizes, until it is more than the budget holds. */
const PAGES = [80, 400, 2_000];
/** After this many facts that did not fit, the room is full. One or two may only have been long. */
const MOST_MISSES = 8;

/** A fact as it would be told. */
export interface Telling {
  fact: Fact;
  text: string;
  /** Equal for facts that say the same of one subject. */
  statement: string;
}

function tellingOf(store: Store, fact: Fact, wording: Wording): Telling {
  const statement = `${fact.subject_peer_id} ${statementForm(fact.content.slice(0, LIMITS.lineCharacters))}`;
  return { fact, text: factText(store, fact, wording), statement };
}

const pinsFor = cached('memory changes', (store, visible: VisibleFacts, wording: Wording) =>
  pinnedFacts(store, visible).map((fact) => tellingOf(store, fact, wording)),
);

/** The most lasting and the most recent facts by turns, each with its place among them by age, newest first. */
const backgroundFor = cached('memory changes', (store, visible: VisibleFacts, wording: Wording, limit: number) => {
  const [recent, lasting] = [latestFacts(store, visible, limit), latestFacts(store, visible, limit, LASTING_KINDS)];
  const byAge = [...new Set([...recent, ...lasting].map(({ id }) => id))];
  const byTurns = new Map(recent.flatMap((fact, at) => [lasting[at] ?? fact, fact]).map((fact) => [fact.id, fact]));
  return {
    tellings: [...byTurns.values()].map((fact) => tellingOf(store, fact, wording)),
    ages: new Map(byAge.map((id, age) => [id, age])),
    isAll: recent.length < limit,
  };
});

export type Background = ReturnType<typeof backgroundFor>;

/** Puts facts into one context, each statement once, and keeps the reason for each that it turns away. */
export class FactChooser {
  readonly omitted = new Map<string, Omission['reason']>();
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

  pins(): Telling[] {
    return pinsFor(this.store, this.visible, this.wording);
  }

  background(): Background {
    const fills = ({ tellings }: Background): boolean => this.costOfNew(tellings) > this.room.left;
    let background = backgroundFor(this.store, this.visible, this.wording, PAGES[0] ?? 0);
    for (const limit of PAGES.slice(1))
      if (!background.isAll && !fills(background))
        background = backgroundFor(this.store, this.visible, this.wording, limit);
    return background;
  }

  /** What it would take to tell those that have not been told or turned away. It stops counting past the budget. */
  costOfNew(tellings: readonly Telling[]): number {
    const statements = new Set(this.toldBy.keys());
    let cost = 0;
    for (const { fact, text, statement } of tellings) {
      if (cost > this.room.budget) break;
      if (!statements.has(statement) && !this.objection(fact)) cost += costOf({ text });
      statements.add(statement);
    }
    return cost;
  }

  /** Tells them in order, within `allowance` tokens. Those that do not fit are omitted for `reason`. */
  tell(facts: readonly (Fact | Telling)[], section: Section, allowance: number, reason: Omission['reason']): void {
    const floor = this.room.left - Math.min(allowance, this.room.left);
    let misses = 0;
    for (const item of facts) {
      if (misses >= MOST_MISSES && section !== 'pinned') return;
      const { fact, text, statement } = 'fact' in item ? item : tellingOf(this.store, item, this.wording);
      const teller = this.toldBy.get(statement);
      if (teller === fact.id) continue;
      const line: ContextLine = { text, section, fact_id: fact.id };
      const why = this.objection(fact) || (teller !== undefined && 'duplicate');
      if (why) this.omitted.set(fact.id, why);
      else if (this.room.admit([line], this.room.left - floor).length > 0) {
        misses += 1;
        if (this.omitted.get(fact.id) !== 'pins_overflow') this.omitted.set(fact.id, reason);
      } else {
        this.toldBy.set(statement, fact.id);
        this.omitted.delete(fact.id);
      }
    }
  }
}
