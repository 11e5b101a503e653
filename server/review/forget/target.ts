import { MemdeskError } from '../../../shared/errors.ts';
import type { ForgetTarget } from '../../../shared/schemas/forget.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { shareOf } from '../../../shared/schemas/sharing.ts';
import { quoted } from '../../../shared/text/text.ts';
import { importedCardsOf, sessionsAloneWith, summariesObservedBy } from '../../store/ledger/provenance.ts';
import type { Store } from '../../store/store.ts';
import { getMessage } from '../../store/tables/messages.ts';
import { allPeers } from '../../store/tables/peers.ts';
import { allTeams } from '../../store/tables/teams.ts';
import { requireFact, requirePeer, requireSession } from '../../store/tables/unknown-names.ts';
import { leftoverWarnings } from './leftovers.ts';
import { type Lineage, lineageOf } from './lineage.ts';
import { declensionOf, mentionOf, namesOfPeer, passageOf, type TextTest } from './needles.ts';

/** What was named, and how its traces are known. */
export interface Target {
  kind: 'person' | 'session' | 'message' | 'fact';
  title: string;
  peerId?: string;
  /** Every id and alias that has stood for the peer. */
  peerIds: string[];
  /** For a peer, their conversations with nobody but agents. */
  sessionIds: Set<string>;
  summaryIds: string[];
  importedCardIds?: string[];
  messageId?: number;
  messageSessionId?: string;
  fact?: Fact & Lineage;
  /** The ids of other peers and of teams, which are no mention however they read. */
  otherIds: Set<string>;
  isMention: TextTest;
  /** It has a name that may as well be another peer's, or another word. */
  mayBeMention: TextTest;
  warnings: string[];
}

const NOTHING = {
  otherIds: new Set<string>(),
  peerIds: [],
  summaryIds: [],
  warnings: [],
  isMention: () => false,
  mayBeMention: () => false,
};

function person(store: Store, name: string): Target {
  const peer = requirePeer(store, name);
  const { ids, sure, shared, everyday } = namesOfPeer(store, peer);
  const namesakes = `Another peer is also called ${shared.map(quoted).join(' and ')}, so those mentions are not ticked. If the two are one person, merge them first.`;
  const words = `${everyday.map(quoted).join(' and ')} may also be an everyday word, so those mentions are not ticked.`;
  const doubts = [mentionOf([...shared, ...everyday]), declensionOf([...sure, ...shared])];
  const isMention = mentionOf(sure);
  const otherIds = new Set([
    ...allPeers(store).flatMap(({ id }) => (id === peer.id ? [] : [id, shareOf('agent', id)])),
    ...allTeams(store).flatMap(({ share, team_id }) => [share, team_id ?? share]),
  ]);
  otherIds.delete(peer.id);
  return {
    kind: 'person',
    title: `${peer.display_name} (${peer.id})`,
    peerId: peer.id,
    peerIds: ids.filter((id) => !otherIds.has(id)),
    otherIds,
    sessionIds: new Set(peer.kind === 'ai' ? [] : sessionsAloneWith(store, peer.id)),
    summaryIds: summariesObservedBy(store, peer.id),
    importedCardIds: importedCardsOf(store, [peer.id, ...ids]),
    isMention,
    mayBeMention: (text) => doubts.some((test) => test(text)),
    warnings: [
      ...(shared.length > 0 ? [namesakes] : []),
      ...(everyday.length > 0 ? [words] : []),
      ...leftoverWarnings(store, peer.id, isMention),
    ],
  };
}

export function resolveTarget(store: Store, { peer, session, message, fact }: ForgetTarget): Target {
  if ([peer, session, message, fact].filter((name) => name !== undefined).length !== 1)
    throw new MemdeskError('invalid', 'Name exactly one thing to forget: a peer, a session, a message or a fact.');
  if (peer !== undefined) return person(store, peer);
  const sessionIds = new Set<string>();
  if (session !== undefined) {
    const { id, title } = requireSession(store, session);
    return { ...NOTHING, kind: 'session', title: `the session ${quoted(title ?? id)}`, sessionIds: new Set([id]) };
  }
  if (fact !== undefined) {
    const row = requireFact(store, fact);
    const lineage = lineageOf(store, row);
    const isMention = mentionOf(lineage.wordings.flatMap(passageOf));
    return {
      ...NOTHING,
      kind: 'fact',
      title: `the fact ${quoted(row.content)}`,
      sessionIds,
      fact: { ...row, ...lineage },
      isMention,
      mayBeMention: mentionOf(lineage.revivedWordings.flatMap(passageOf)),
    };
  }
  const row = getMessage(store, message ?? 0);
  if (!row) throw new MemdeskError('not_found', `There is no message ${message}. "memdesk messages" lists them.`);
  const content = String(row.content);
  const isMention = mentionOf(passageOf(content));
  return {
    ...NOTHING,
    kind: 'message',
    title: `the message ${quoted(content)}`,
    sessionIds,
    messageId: row.id,
    messageSessionId: row.session_id,
    isMention,
  };
}
