import type { ChangeOf } from '../../../shared/changes/changes.ts';
import { type Fact, pairOf, samePair } from '../../../shared/schemas/rows.ts';
import { quoted, statementForm } from '../../../shared/text/text.ts';
import { stateOf } from '../../review/ops/facts.ts';
import { wasWithdrawn } from '../../review/ops/receive.ts';
import { forgottenTest } from '../../store/ledger/forgotten.ts';
import { editsOfFact } from '../../store/ledger/journal.ts';
import type { Store } from '../../store/store.ts';
import {
  factsEverIn,
  type Receipt,
  receiptOf,
  receiptsOf,
  type Wording,
  wordingDigest,
} from '../../store/tables/bundles.ts';
import { getFact } from '../../store/tables/facts.ts';
import { grantsOf } from '../../store/tables/grants.ts';
import { resolvePeer } from '../../store/tables/peers.ts';
import type { FactLine, Header, WithdrawalLine } from './format.ts';
import { originOf } from './origin.ts';
import { datingOfNew, isProlonged, type Origins, redatingOf } from './redating.ts';

export type Received = ChangeOf<'receive_fact'>;

/** Works out, line by line, what a bundle asks of this store. It only reads. */
export class Comparison {
  readonly warnings: string[] = [];
  forgotten = 0;
  private readonly isForgotten: ReturnType<typeof forgottenTest>;
  private readonly everShared: Set<string>;
  private readonly origins: Origins;

  constructor(
    private readonly store: Store,
    private readonly header: Header,
  ) {
    this.isForgotten = forgottenTest(store);
    this.everShared = factsEverIn(store, 'desk_grants', header.share);
    this.origins = { here: originOf(store), there: header.origin };
  }

  changeFor(line: FactLine | WithdrawalLine): Received | null {
    const fact = getFact(this.store, line.id);
    if (line.type !== 'fact') return fact ? this.withdrawal(line, fact) : null;
    const local = (id: string): string => resolvePeer(this.store, id)?.id ?? id;
    const sent = {
      ...line,
      subject_peer_id: local(line.subject_peer_id),
      observer_peer_id: local(line.observer_peer_id),
    };
    if (this.bringsBackForgotten(sent)) {
      this.forgotten += 1;
      return null;
    }
    if (fact) return this.update(sent, fact);
    const dating = { ...datingOfNew(line, this.origins), learned_at: line.learned_at };
    return this.change(sent, { event: 'shared', base: null, rewords: true, ...dating });
  }

  private bringsBackForgotten({ id, subject_peer_id, observer_peer_id, content }: FactLine): boolean {
    const { isForgotten, store } = this;
    if (!isForgotten) return false;
    const isGone = (peerId: string): boolean => isForgotten('peer', peerId) && !resolvePeer(store, peerId);
    return (
      isForgotten('fact', id) ||
      isForgotten('claim', subject_peer_id, statementForm(content)) ||
      [subject_peer_id, observer_peer_id].some(isGone)
    );
  }

  private change(
    fact: FactLine | Fact,
    what: Pick<Received, 'event' | 'base' | 'rewords'> & Partial<Received>,
  ): Received {
    const { id: fact_id, kind, content, confidence } = fact;
    const { share, origin, exported_at } = this.header;
    return {
      op: 'receive_fact',
      fact_id,
      ...pairOf(fact),
      kind,
      content,
      confidence,
      share,
      origin,
      exported_at,
      ...what,
    };
  }

  private receipt(factId: string): Receipt | undefined {
    return receiptOf(this.store, factId, this.header.share);
  }

  /** Second-hand word may be an old echo of this store's own, so it counts only from where the copy came. */
  private isHeeded({ id, relayed }: FactLine | WithdrawalLine): boolean {
    return !relayed || this.receipt(id)?.origin === this.header.origin;
  }

  private isShared(factId: string): boolean {
    return grantsOf(this.store, factId).includes(this.header.share);
  }

  private withdrawal(line: WithdrawalLine, fact: Fact): Received | null {
    const receipt = this.receipt(fact.id);
    if (!this.isHeeded(line) || !(this.isShared(fact.id) || receipt?.origin)) return null;
    const base = { content: (line.type !== 'revoked' && receipt ? receipt : fact).content, status: 'active' as const };
    const valid_until = line.type === 'superseded' ? line.valid_until : undefined;
    return this.change(fact, { event: line.type, base, rewords: false, valid_until });
  }

  private update(line: FactLine, fact: Fact): Received | null {
    const [agreed] = receiptsOf(this.store, fact.id);
    const isStranger = !agreed && !this.everShared.has(fact.id) && !this.isShared(fact.id);
    if (isStranger && !(samePair(line, fact) && line.content === fact.content)) {
      this.warnings.push(`${quoted(line.content)} was left out: another fact here has the id ${quoted(line.id)}.`);
      return null;
    }
    const isBack = wasWithdrawn(this.store, fact.id) || Boolean(this.receipt(fact.id)?.withdrawn);
    const isNewShare = !this.isShared(fact.id) && !this.everShared.has(fact.id);
    const gainsShare = isBack
      ? this.isHeeded(line) || isNewShare
      : isNewShare && fact.status === 'active' && (!line.relayed || Boolean(agreed?.origin));
    const before = this.wordingBeforeEdit(line, fact, agreed);
    const dating = redatingOf(this.store, line, fact, this.origins, isBack);
    const goesOn = isProlonged(this.store, fact, dating);
    const isRedated = goesOn || (dating.base_validity && fact.status === 'active');
    if (!gainsShare && !((before || isRedated) && this.isShared(fact.id) && !isBack)) return null;
    const base = before
      ? { content: before.content, status: isBack || goesOn ? fact.status : 'active' }
      : stateOf(fact);
    return this.change(
      { ...line, ...pairOf(fact) },
      { event: 'shared', base, rewords: before !== null, ...dating, ...(gainsShare && isRedated && { widens: true }) },
    );
  }

  /** The wording that the sender edited, or `null` if it has made no edit that is new here. */
  private wordingBeforeEdit(line: FactLine, fact: Fact, agreed: Wording | undefined): Wording | null {
    const [theirs, ours] = [wordingDigest(line), wordingDigest(fact)];
    if (theirs === ours) return null;
    if (line.base === ours) return fact;
    const earlier = editsOfFact(this.store, fact.id).flatMap(({ before }) =>
      typeof before?.content === 'string' ? { kind: String(before.kind), content: before.content } : [],
    );
    const find = (wanted: string | undefined): Wording | undefined =>
      earlier.find((wording) => wordingDigest(wording) === wanted);
    const isEcho = (theirs === line.base || !agreed) && find(theirs) !== undefined;
    if (isEcho || (agreed && theirs === wordingDigest(agreed))) return null;
    return agreed ?? find(line.base) ?? earlier[0] ?? fact;
  }
}
